//! The one error type.

use std::{fmt::Display, io};

/// The result of anything that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done, in words for the user.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", self.lines().collect::<Vec<_>>().join("\n  "))]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// The faults that the message counts.
    items: Vec<String>,
}

/// What sort of [`Error`] it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A check said no: a case's claim is false, or there is nothing to draw.
    Check,
    /// An input or an option is wrong.
    Input,
    /// An input is past a stated limit.
    Limit,
    /// Reading or writing failed.
    Io,
    /// The reader of the output went away.
    ClosedPipe,
}

impl Error {
    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn check(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Check, message: message.into(), items: Vec::new() }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into(), items: Vec::new() }
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Limit, message: message.into(), items: Vec::new() }
    }

    pub(crate) fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn hint(self, hint: impl Display) -> Self {
        Self { message: format!("{}; {hint}", self.message), ..self }
    }

    pub(crate) fn listing(self, items: &[String]) -> Self {
        Self { items: items.to_vec(), ..self }
    }

    /// The message, and then each item.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        [&self.message].into_iter().chain(&self.items).map(String::as_str)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // Ours come back this way after a trip through a library that only knows `Read`.
        error.downcast::<Self>().unwrap_or_else(|error| {
            let kind = if error.kind() == io::ErrorKind::BrokenPipe { ErrorKind::ClosedPipe } else { ErrorKind::Io };
            Self { kind, message: error.to_string(), items: Vec::new() }
        })
    }
}

/// `None` if the work passed a limit. A search drops such a try, and goes on.
pub fn within_limits<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind == ErrorKind::Limit => Ok(None),
        result => result.map(Some),
    }
}

/// Names the place where an error happened.
pub trait At<T> {
    fn at(self, place: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, place: impl Display) -> Result<T> {
        self.map_err(|error| error.into().at(place))
    }
}
