//! The flags of the commands that write a suite.

use crate::{
    suite::Destination,
    support::{
        error::{Error, Result},
        staging::clean_up_on_signals,
    },
};
use std::path::PathBuf;

// Flatten this into a command's `Args`.
#[derive(clap::Args)]
pub struct Out {
    /// Write a suite in this folder, which must be absent or empty
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the suite in that folder; nothing else is ever replaced
    #[arg(long, requires = "out")]
    force: bool,
    /// Leave out the broken graphs, which `misshape apply SUITE --case ID` rebuilds
    #[arg(long, requires = "out")]
    no_graphs: bool,
}

impl Out {
    /// `graphs` are the files that the run reads its graphs from.
    pub fn destination(self, graphs: &[PathBuf]) -> Result<Option<Destination>> {
        let Some(folder) = self.out else { return Ok(None) };
        if self.force
            && let Ok(real) = folder.canonicalize()
            && let Some(input) = graphs.iter().find(|file| file.canonicalize().is_ok_and(|it| it.starts_with(&real)))
        {
            let error = Error::input(format!("--force would replace {}, which is an input", input.display()));
            return Err(error.hint("give --out another folder"));
        }
        clean_up_on_signals()?;
        Ok(Some(Destination { force: self.force, no_graphs: self.no_graphs, ..Destination::new(folder) }))
    }
}
