//! The flags of the commands that write a suite.

use crate::{
    suite::{Destination, clean_up_on_signals},
    support::error::Result,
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
    pub fn destination(self) -> Result<Option<Destination>> {
        let Some(folder) = self.out else { return Ok(None) };
        clean_up_on_signals()?;
        Ok(Some(Destination { force: self.force, no_graphs: self.no_graphs, ..Destination::new(folder) }))
    }
}
