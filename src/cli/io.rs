//! Standard input and output.

use super::console::erase_progress;
use crate::support::{
    error::{Error, Result},
    input::Source,
    text,
};
use bstr::ByteSlice;
use std::{
    borrow::Cow,
    io::{self, BufWriter, IsTerminal, Write},
    path::PathBuf,
    sync::atomic::{AtomicBool, Ordering},
};

const BUFFER_BYTES: usize = 64 << 10;

/// Standard input, unless nothing is piped in. `expected` says what the command reads, and how else to give it.
pub fn stdin(expected: &str) -> Result<Source> {
    if io::stdin().is_terminal() {
        return Err(Error::input(format!("stdin is a terminal; expected {expected}")));
    }
    source("-".into())
}

/// A file, or standard input for `-`.
pub fn source(path: PathBuf) -> Result<Source> {
    static TAKEN: AtomicBool = AtomicBool::new(false);
    if path.as_os_str() != "-" {
        Ok(Source::File(path))
    } else if TAKEN.swap(true, Ordering::Relaxed) {
        Err(Error::input("two inputs would both be read from stdin; name a file for one of them"))
    } else {
        Ok(Source::stream("stdin", io::stdin()))
    }
}

pub fn sources(paths: Vec<PathBuf>) -> Result<Vec<Source>> {
    paths.into_iter().map(source).collect()
}

/// The names of some inputs, for a report to say what it is about.
pub fn names(paths: &[PathBuf]) -> String {
    let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    if names.is_empty() { "stdin".to_owned() } else { names.join(", ") }
}

/// Gives `work` a buffered stdout, and flushes it even if the work fails. A failed flush is an error.
pub fn stdout<T>(work: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    with_stdout(false, work)
}

/// As [`stdout`], for work that ends in a verdict or a folder. It goes on to that end if the reader goes away.
pub fn stdout_to_the_end<T>(work: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    with_stdout(true, work)
}

fn with_stdout<T>(outlives_reader: bool, work: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let stdout = Stdout { is_terminal: io::stdout().is_terminal(), outlives_reader };
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, stdout);
    let result = work(&mut out);
    let flushed = out.flush();
    let value = result?;
    flushed?;
    Ok(value)
}

/// What stdout can show.
pub fn style() -> crate::view::Style {
    let is_wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let is_capable = io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    let columns = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
    crate::view::Style { colour: is_wanted && is_capable, columns }
}

struct Stdout {
    is_terminal: bool,
    outlives_reader: bool,
}

impl Stdout {
    fn judge(&self, outcome: io::Result<()>) -> io::Result<()> {
        match outcome {
            Err(error) if self.outlives_reader && error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => other.map_err(|error| io::Error::new(error.kind(), format!("stdout: {error}"))),
        }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_terminal {
            erase_progress();
        }
        let shown: Cow<[u8]> = if self.is_terminal { escaped(bytes).into() } else { bytes.into() };
        self.judge(io::stdout().write_all(&shown)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.judge(io::stdout().flush())
    }
}

/// JSON and N-Quads leave as they are some characters beyond ASCII that a terminal obeys. Both read this escape.
fn escaped(bytes: &[u8]) -> Vec<u8> {
    let mut shown = Vec::new();
    for (start, end, c) in bytes.char_indices() {
        match c > '~' && text::is_unprintable(c) {
            true => shown.extend(text::printable(&c.to_string()).bytes()),
            false => shown.extend(&bytes[start..end]),
        }
    }
    shown
}
