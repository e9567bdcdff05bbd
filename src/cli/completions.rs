//! `misshape completions`

use super::{Console, io};
use crate::support::error::Result;

/// Write a shell's completion script
#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

pub fn run(args: Args, _: &Console) -> Result<()> {
    // Through memory, since the generator panics where a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::command(), "misshape", &mut script);
    io::stdout(|out| Ok(out.write_all(&script)?))
}
