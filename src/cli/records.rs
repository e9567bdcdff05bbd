//! The flags of every command that reads records.

use super::io;
use crate::{pipeline::open, record::Input, support::error::Result};
use std::path::PathBuf;

// Flatten this into a command's `Args`.
#[derive(clap::Args)]
pub struct Records {
    /// Files to read, or a suite folder where cases are read [default: stdin]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Take the header from another stream, where grep or jq dropped it
    #[arg(long, value_name = "FILE", help_heading = "Stream")]
    header: Option<PathBuf>,
    /// Accept a stream that was cut short or lacks shards
    #[arg(long, help_heading = "Stream")]
    partial: bool,
}

impl Records {
    /// `expected` is what the command reads, such as "injections from `misshape expand`".
    pub fn open(self, expected: &str) -> Result<Input> {
        let open = |path| open::records(io::source(path)?);
        let mut sources = self.files.into_iter().map(open).collect::<Result<Vec<_>>>()?;
        if sources.is_empty() {
            sources.push(io::stdin(&format!("{expected}, through a pipe or in files named as arguments"))?);
        }
        Ok(Input { sources, header: self.header.map(open).transpose()?, partial: self.partial })
    }
}
