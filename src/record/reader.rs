//! Reading a stream of records whose lines may come in any order.

use super::{Batch, Header, Quads, Role, Spool, Type, Upstream, batch::Origin, ledger::Ledger};
use crate::rdf::Prefixes;
use crate::support::{
    error::{Error, Result},
    input::{Block, Blocks, Source},
};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

const BATCH_BYTES: usize = 128 << 10;

/// Where a stage's records come from.
#[derive(Default)]
pub struct Input {
    pub sources: Vec<Source>,
    /// Another stream, to take the header and the embedded graphs from.
    pub header: Option<Source>,
    /// Whether a stream that was cut, or lacks shards, will do.
    pub partial: bool,
}

struct Open {
    blocks: Blocks,
    origin: Origin,
    is_empty: bool,
}

/// An iterator of [`Batch`]es. Call [`finish`](Self::finish) after the last, and before writing an `end`.
pub struct Reader {
    input: VecDeque<Source>,
    lender: Option<Source>,
    partial: bool,
    rdf: bool,
    open: Option<Open>,
    ledger: Ledger,
    /// Read ahead, and not yet handed out.
    ahead: Spool,
    started: bool,
}

impl Reader {
    pub fn new(input: Input) -> Self {
        Self {
            input: input.sources.into(),
            lender: input.header,
            partial: input.partial,
            rdf: false,
            open: None,
            ledger: Ledger::default(),
            ahead: Spool::default(),
            started: false,
        }
    }

    /// Also takes records in `#misshape` comments, and gives lines of N-Quads as [`Type::Rdf`].
    pub fn with_rdf(input: Input) -> Self {
        Self { rdf: true, ..Self::new(input) }
    }

    /// Runs `work` with a way to get the N-Triples form of a name in a flag.
    /// An error of the stream is given as it is, not as `work` would put it.
    pub fn resolving<T>(
        &mut self,
        work: impl FnOnce(&mut dyn FnMut(&str) -> Result<String>) -> Result<T>,
    ) -> Result<T> {
        let mut broken = None;
        let result = work(&mut |typed| self.resolve(typed).inspect_err(|error| broken = Some(error.clone()))?);
        broken.map_or(result, Err)
    }

    /// The outer error is the stream's. Only a prefix that is not known yet makes it wait for a late header.
    fn resolve(&mut self, typed: &str) -> Result<Result<String>> {
        if !self.started {
            self.read_ahead()?;
        }
        if let Some(header) = &self.ledger.header {
            return Ok(header.prefixes.resolve(typed));
        }
        Ok(match Prefixes::default().resolve(typed) {
            Ok(term) => Ok(term),
            Err(error) => match self.header()? {
                Some(header) => header.prefixes.resolve(typed),
                None => Err(error.hint("this stream has no header to give prefixes, but --header can lend one")),
            },
        })
    }

    /// The header, wherever it is. Lines before it are set aside, and handed out later.
    pub fn header(&mut self) -> Result<Option<&Header>> {
        while self.ledger.header.is_none() && self.read_ahead()? {}
        Ok(self.ledger.header.as_ref())
    }

    /// The N-Quads of embedded graphs, given how many parts each has. Call it before taking any batch.
    pub fn embedded(&mut self, wanted: &BTreeMap<Role, u32>) -> Result<BTreeMap<Role, String>> {
        let total: u64 = wanted.values().copied().map(u64::from).sum();
        let mut parts = BTreeMap::new();
        let mut earlier = std::mem::take(&mut self.ahead);
        while let Some(batch) = match earlier.next() {
            None if (parts.len() as u64) < total => self.read()?,
            batch => batch.transpose()?,
        } {
            for line in batch.all_lines().filter(|line| line.kind == Type::Quads) {
                let Quads { role, part, text } = line.parse()?;
                if wanted.get(&role).is_some_and(|&count| part < count) {
                    parts.entry((role, part)).or_insert(text);
                }
            }
            self.ahead.push(batch)?;
        }
        if (parts.len() as u64) < total {
            let error = Error::input(format!("the stream holds {} of its {total} `quads` records", parts.len()));
            return Err(error.hint("it was cut or filtered; name the graphs with --data and --shapes, or use --header"));
        }
        let mut graphs: BTreeMap<_, _> = wanted.keys().map(|&role| (role, String::new())).collect();
        parts.into_iter().for_each(|((role, _), text)| graphs.entry(role).or_default().push_str(&text));
        Ok(graphs)
    }

    /// Checks that the graphs at hand, whose digest this is, are those of the stream.
    pub fn require_world(&mut self, digest: &str) -> Result<()> {
        self.ledger.require_world(digest)
    }

    /// Checks that each header had its `end`.
    pub fn finish(self) -> Result<Upstream> {
        self.ledger.close(self.partial, false)
    }

    /// As [`finish`](Self::finish), and checks that every shard of a set came once.
    pub fn finish_set(self) -> Result<Upstream> {
        self.ledger.close(self.partial, true)
    }

    fn read_ahead(&mut self) -> Result<bool> {
        let Some(batch) = self.read()? else { return Ok(false) };
        self.ahead.push(batch).map(|()| true)
    }

    fn open(&self, source: Source, lent: bool) -> Result<Open> {
        let (rdf, partial) = (self.rdf || lent, self.partial);
        let origin = Origin { file: source.name().into(), shard: None, lent, rdf, partial };
        Ok(Open { blocks: source.blocks(BATCH_BYTES)?, origin, is_empty: true })
    }

    /// The header and the `quads` records of another stream, as one batch.
    fn borrow(&self, source: Source) -> Result<Batch> {
        let Open { blocks, origin, .. } = self.open(source, true)?;
        let (mut kept, mut parts, mut wanted) = (String::new(), BTreeSet::new(), None);
        for block in blocks {
            let batch = Batch::new(origin.clone(), block?)?;
            let count = |header: &Header| header.embedded.values().map(|&parts| parts as usize).sum::<usize>();
            wanted = wanted.or(batch.headers().first().map(count));
            for line in batch.all_lines() {
                if line.kind == Type::Header
                    || line.parse().map(|Quads { role, part, .. }| parts.insert((role, part)))?
                {
                    kept.extend([line.text, "\n"]);
                }
            }
            if wanted.is_some_and(|wanted| parts.len() >= wanted) {
                break;
            }
        }
        if wanted.is_none() {
            return Err(Error::input("--header found no header record here").at(&origin.file));
        }
        Batch::new(origin, Block { bytes: kept.into_bytes(), line: 1 })
    }

    fn read(&mut self) -> Result<Option<Batch>> {
        let batch = match self.lender.take() {
            Some(source) => Some(self.borrow(source)?),
            None => self.read_sources()?,
        };
        self.started = true;
        batch.iter().try_for_each(|batch| self.ledger.note(batch))?;
        Ok(batch)
    }

    fn read_sources(&mut self) -> Result<Option<Batch>> {
        loop {
            let Some(open) = &mut self.open else {
                let Some(source) = self.input.pop_front() else { return Ok(None) };
                self.open = Some(self.open(source, false)?);
                continue;
            };
            match open.blocks.next().transpose()? {
                Some(block) => {
                    open.is_empty &= block.lines().next().is_none();
                    let batch = Batch::new(open.origin.clone(), block)?;
                    open.origin.shard = batch.open_shard;
                    return Ok(Some(batch));
                }
                // A broken graph may be empty, if its records came from elsewhere.
                None if open.is_empty && !(self.rdf && self.ledger.header.is_some()) => {
                    let error = Error::input("the input is empty; did the stage before this one fail?");
                    return Err(error.at(&open.origin.file));
                }
                None => self.open = None,
            }
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Self::Item> {
        self.ahead.next().or_else(|| self.read().transpose())
    }
}
