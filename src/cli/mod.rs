//! The command line. Only this module touches stdin, stdout, stderr and the exit status.
//!
//! A command is a file with `Args` and `run(args, &Console) -> Result<()>`, and a line in `commands!` below.

mod apply;
mod canon;
mod choices;
mod completions;
mod console;
mod diff;
mod draw;
mod examples;
mod expand;
mod filter;
mod flags;
mod generate;
mod help;
mod infer;
mod inputs;
mod io;
mod lint;
#[cfg(test)]
mod man;
mod out;
mod populate;
mod probe;
mod prompt;
mod records;
mod reports;
mod score;
mod show;
mod stats;
mod test;
mod validate;
mod verify;
mod weight;

use crate::support::{
    error::{ErrorKind, Result},
    limits,
    run::{available_jobs, on_deep_stack},
};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, builder::RangedU64ValueParser};
use console::Console;
use std::process::ExitCode;

/// Declares the commands, in the order of `--help`. Each takes its help from the doc comment of its `Args`.
macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($variant(Box<$module::Args>),)*
        }

        impl Command {
            fn name(&self) -> &'static str {
                match *self {
                    $(Self::$variant(_) => stringify!($module),)*
                }
            }

            fn run(self, console: &Console) -> Result<()> {
                match self {
                    $(Self::$variant(args) => $module::run(*args, console),)*
                }
            }
        }
    };
}

commands! {
    Lint => lint,
    Examples => examples,
    Test => test,
    Diff => diff,
    Validate => validate,
    Generate => generate,
    Prompt => prompt,
    Score => score,
    Stats => stats,
    Show => show,
    Populate => populate,
    Expand => expand,
    Filter => filter,
    Weight => weight,
    Probe => probe,
    Draw => draw,
    Apply => apply,
    Verify => verify,
    Infer => infer,
    Canon => canon,
    Completions => completions,
}

/// Break RDF graphs on purpose, and prove which SHACL constraints each break violates
///
/// To test shapes, `lint` finds bugs in them, `examples` writes small valid and invalid files, and `test` runs them. To benchmark a repair tool,
/// `generate` makes a verified suite of broken graphs, `prompt` turns it into tasks, and `score` grades the answers.
/// Results go to stdout, and everything else to stderr.
#[derive(Parser)]
#[command(name = "misshape", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads; the output is the same for any number [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", help_heading = "General", display_order = 100)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=limits::JOBS as u64))]
    jobs: Option<usize>,
    /// Print only errors on stderr: no progress, summary or warning
    #[arg(short, long, global = true, help_heading = "General", display_order = 101)]
    quiet: bool,
}

/// The exit statuses.
#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    /// A check said no.
    No = 1,
    /// Bad usage, bad input, a limit, or failed I/O.
    Trouble = 2,
}

fn command() -> clap::Command {
    help::grouped(help::extended(Cli::command()))
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let matches = command().get_matches();
    let Cli { command, jobs, quiet } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let console = Console::new(command.name(), jobs.unwrap_or_else(available_jobs), quiet);
    let status = match on_deep_stack(|| command.run(&console)) {
        Ok(()) => Status::Done,
        Err(error) if error.kind() == ErrorKind::ClosedPipe => Status::Done,
        Err(error) => {
            console.error(&error);
            if error.kind() == ErrorKind::Check { Status::No } else { Status::Trouble }
        }
    };
    ExitCode::from(status as u8)
}
