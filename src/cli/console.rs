//! Everything that goes to stderr: errors, warnings, summaries and progress.
//!
//! The stages of a pipeline share one terminal and know nothing of each other. So each has its own columns of the
//! bottom line for its progress, leaves the cursor at the start of that line, and says everything in one write.

use crate::support::{
    error::Error,
    run::{Observer, Run},
    text::printable,
};
use std::{
    io::{self, IsTerminal, Write},
    sync::Mutex,
    time::{Duration, Instant},
};

/// The stages that show progress side by side. Any other command has the whole line.
const STAGES: [&str; 5] = ["expand", "probe", "draw", "apply", "verify"];
const STAGE_COLUMNS: usize = 15;
/// Work that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

pub struct Console {
    command: &'static str,
    jobs: usize,
    quiet: bool,
    /// Whether stderr is a terminal that can move its cursor.
    live: bool,
    meter: Mutex<Meter>,
    warnings: Mutex<Vec<String>>,
}

struct Meter {
    due: Instant,
    shown: bool,
}

impl Console {
    pub fn new(command: &'static str, jobs: usize, quiet: bool) -> Self {
        let meter = Mutex::new(Meter { due: Instant::now() + PATIENCE, shown: false });
        Self { command, jobs, quiet, live: is_live(), meter, warnings: Mutex::default() }
    }

    pub fn run(&self) -> Run<'_> {
        Run { jobs: self.jobs, observer: self }
    }

    /// Those so far, printed or not, for a report to repeat.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().map(|warnings| warnings.clone()).unwrap_or_default()
    }

    /// One line on what the command did.
    pub fn note(&self, message: impl AsRef<str>) {
        if !self.quiet {
            self.say("", message.as_ref());
        }
    }

    /// Text that is already laid out and safe to print, such as a table.
    pub fn show(&self, text: &str) {
        if !self.quiet {
            self.put(text);
        }
    }

    pub fn error(&self, error: &Error) {
        let lines: Vec<_> = error.lines().map(printable).collect();
        self.put(&format!("misshape {}: error: {}\n", self.command, lines.join("\n  ")));
    }

    fn say(&self, label: &str, message: &str) {
        self.put(&format!("misshape {}: {label}{}\n", self.command, printable(message)));
    }

    fn put(&self, text: &str) {
        to_stderr(&[if self.live { ERASE_LINE } else { "" }, text].concat());
    }

    fn stage(&self) -> Option<usize> {
        STAGES.iter().position(|stage| *stage == self.command)
    }

    fn draw(&self, text: &str) {
        to_stderr(&match self.stage() {
            Some(stage) => format!("\x1b[{}G{text:STAGE_COLUMNS$.STAGE_COLUMNS$}\r", stage * STAGE_COLUMNS + 1),
            None => format!("{ERASE_LINE}{text}\r"),
        });
    }
}

impl Observer for Console {
    fn warn(&self, message: &str) {
        self.warnings.warn(message);
        if !self.quiet {
            self.say("warning: ", message);
        }
    }

    fn progress(&self, done: u64, total: Option<u64>, unit: &'static str) {
        if self.quiet || !self.live {
            return;
        }
        let Some(mut meter) = self.meter.try_lock().ok().filter(|meter| meter.due <= Instant::now()) else { return };
        *meter = Meter { due: Instant::now() + REDRAW, shown: true };
        let amount = match (self.stage(), total) {
            (Some(_), Some(total)) => format!("{}%", done.saturating_mul(100) / total.max(1)),
            (Some(_), None) if done >= 1_000_000 => format!("{}k", done / 1000),
            (Some(_), None) => done.to_string(),
            (None, Some(total)) => format!("{done}/{total} {unit}"),
            (None, None) => format!("{done} {unit}"),
        };
        self.draw(&format!("{} {amount}", self.command));
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        if self.meter.get_mut().is_ok_and(|meter| meter.shown) {
            self.draw("");
        }
    }
}

fn is_live() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Makes room for output on the terminal where some stage may be showing progress.
pub fn erase_progress() {
    if is_live() {
        to_stderr(ERASE_LINE);
    }
}

fn to_stderr(text: &str) {
    // There is nowhere to report a failure of stderr.
    let _ = io::stderr().write_all(text.as_bytes());
}
