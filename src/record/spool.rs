//! Batches set aside to be read later.

use super::{Batch, batch::Origin};
use crate::support::{
    error::{At, Result},
    input::Block,
};
use std::{
    collections::VecDeque,
    io::{self, Read, Seek, SeekFrom, Write},
};
use tempfile::SpooledTempFile;

/// Past this, the batches go to a temporary file.
const MEMORY_BYTES: usize = 4 << 20;
const NAME: &str = "a temporary file (see TMPDIR)";

/// A queue of batches, which takes little memory however long it is.
pub struct Spool {
    file: SpooledTempFile,
    read: u64,
    /// The origin, first line and length of each.
    waiting: VecDeque<(Origin, u64, usize)>,
}

impl Default for Spool {
    fn default() -> Self {
        Self { file: SpooledTempFile::new(MEMORY_BYTES), read: 0, waiting: VecDeque::new() }
    }
}

impl Spool {
    pub fn push(&mut self, batch: Batch) -> Result<()> {
        self.file.seek(SeekFrom::End(0)).and_then(|_| self.file.write_all(batch.text.as_bytes())).at(NAME)?;
        self.waiting.push_back((batch.origin, batch.first_line, batch.text.len()));
        Ok(())
    }

    fn bytes(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.file.seek(SeekFrom::Start(self.read))?;
        self.file.read_exact(&mut bytes)?;
        self.read += length as u64;
        Ok(bytes)
    }
}

impl Iterator for Spool {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Self::Item> {
        let (origin, line, length) = self.waiting.pop_front()?;
        Some(self.bytes(length).at(NAME).and_then(|bytes| Batch::new(origin, Block { bytes, line })))
    }
}
