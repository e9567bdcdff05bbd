//! Opening inputs and cutting them into lines.

use super::{
    error::{At, Error, Result},
    limits,
};
use bstr::ByteSlice;
use flate2::read::MultiGzDecoder;
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What a folder holds, sorted. Editors and macOS leave hidden files with the extension of the real ones.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.at(folder.display())?;
    paths.retain(|path| !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")));
    paths.sort();
    Ok(paths)
}

pub type Reader = Box<dyn Read + Send>;

/// Somewhere to read from.
pub enum Source {
    File(PathBuf),
    Stream { name: String, reader: Reader },
}

impl Source {
    pub fn stream(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self::Stream { name: name.into(), reader: Box::new(reader) }
    }

    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Stream { name, .. } => name.clone(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Stream { .. } => None,
        }
    }

    /// The path, if another process could read the same from it.
    pub fn lasting_path(&self) -> Option<&Path> {
        let is_descriptor = |path: &Path| ["/dev/fd", "/dev/stdin", "/proc"].iter().any(|root| path.starts_with(root));
        self.path().filter(|path| (path.is_file() || path.is_dir()) && !is_descriptor(path))
    }

    fn open(self) -> Result<Reader> {
        match self {
            Self::Stream { reader, .. } => Ok(reader),
            Self::File(path) => {
                let file = File::open(&path).at(path.display())?;
                Ok(if is_gzip(&path) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
            }
        }
    }

    /// Everything in it, less a byte-order mark.
    pub fn bytes(self) -> Result<Vec<u8>> {
        let name = self.name();
        let mut bytes = self.raw_bytes()?;
        start_text(&mut bytes).at(format_args!("{name}:1"))?;
        Ok(bytes)
    }

    /// Everything in it, in whatever encoding.
    pub fn raw_bytes(self) -> Result<Vec<u8>> {
        let name = self.name();
        let mut bytes = Vec::new();
        self.open()?.take(limits::DOCUMENT_BYTES as u64 + 1).read_to_end(&mut bytes).at(&name)?;
        if bytes.len() > limits::DOCUMENT_BYTES {
            let limit = limits::DOCUMENT_BYTES >> 20;
            return Err(Error::limit(format!("{name}: larger than the limit of {limit} MiB for this format")));
        }
        Ok(bytes)
    }

    /// Whole lines, about `size` bytes at a time.
    pub fn blocks(self, size: usize) -> Result<Blocks> {
        Ok(Blocks { name: self.name(), reader: Some(self.open()?), size, is_eager: false, rest: Vec::new(), line: 1 })
    }

    /// As [`Self::blocks`], but a block holds the lines that have come, and waits for no more.
    pub fn arrivals(self, size: usize) -> Result<Blocks> {
        Ok(Blocks { is_eager: true, ..self.blocks(size)? })
    }
}

pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

pub fn refuse_gzip(bytes: &[u8]) -> Result<()> {
    match bytes {
        [0x1f, 0x8b, ..] => Err(Error::input("this is gzip data; name the file *.gz, or pipe it through `gzip -dc`")),
        _ => Ok(()),
    }
}

/// Drops a byte-order mark, and names what the bytes are if they are plainly not UTF-8 text.
fn start_text(bytes: &mut Vec<u8>) -> Result<()> {
    refuse_gzip(bytes)?;
    match bytes.as_slice() {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => {
            Err(Error::input("this is UTF-16, and only UTF-8 is read; convert it with `iconv -f UTF-16 -t UTF-8`"))
        }
        _ => {
            bytes.drain(..if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 });
            Ok(())
        }
    }
}

pub struct Block {
    pub bytes: Vec<u8>,
    /// The number of its first line, from 1.
    pub line: u64,
}

impl Block {
    /// The numbered lines that are not blank, trimmed. A byte-order mark goes too: `cat` leaves them mid-stream.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let lines =
            ByteSlice::lines(&*self.bytes).map(|line| line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii());
        (self.line..).zip(lines).filter(|(_, line)| !line.is_empty())
    }
}

pub struct Blocks {
    name: String,
    reader: Option<Reader>,
    size: usize,
    is_eager: bool,
    rest: Vec<u8>,
    line: u64,
}

impl Blocks {
    fn read(&mut self) -> Result<Option<Block>> {
        let mut bytes = std::mem::take(&mut self.rest);
        while let Some(reader) = &mut self.reader {
            let seen = bytes.len();
            bytes.reserve(self.size);
            let count = match self.is_eager {
                true => read_once(reader, self.size, &mut bytes)?,
                false => reader.take(self.size as u64).read_to_end(&mut bytes)?,
            };
            if count == 0 {
                self.reader = None;
            } else if let Some(end) = bytes[seen..].rfind_byte(b'\n') {
                self.rest = bytes.split_off(seen + end + 1);
                break;
            } else if bytes.len() > limits::LINE_BYTES {
                let limit = limits::LINE_BYTES >> 20;
                return Err(Error::limit(format!("this line is longer than the limit of {limit} MiB")));
            }
        }
        if self.line == 1 {
            start_text(&mut bytes)?;
        }
        let block = Block { line: self.line, bytes };
        self.line += memchr::memchr_iter(b'\n', &block.bytes).count() as u64;
        Ok((!block.bytes.is_empty()).then_some(block))
    }
}

fn read_once(reader: &mut Reader, most: usize, bytes: &mut Vec<u8>) -> Result<usize> {
    let mut buffered = BufReader::with_capacity(most, reader);
    loop {
        match buffered.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            arrived => return Ok(bytes.write(arrived?)?),
        }
    }
}

impl Iterator for Blocks {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Self::Item> {
        let block = self.read().map_err(|error| error.at(format_args!("{}:{}", self.name, self.line)));
        if block.is_err() {
            self.reader = None;
        }
        block.transpose()
    }
}
