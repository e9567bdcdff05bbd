//! The `weight` stage.

use super::pass;
use crate::{
    record::{self, Batch, Count, Facts, Injection, Input, Line, Reader, Spool, Stage, Type, counts},
    select::{Totals, Weigher, Weights},
    support::{
        error::{At, Result},
        run::Run,
    },
};
use std::io::{self, Write};

/// Passes on the injections, with their new weights.
pub fn weight(input: Input, weights: &Weights, run: Run, out: &mut dyn Write) -> Result<()> {
    let mut reader = Reader::new(input);
    let weigher = reader.resolving(|resolve| Weigher::new(weights, resolve))?;
    let (passed, upstream) = match weigher.needs_totals() {
        false => {
            let rewrite = |line: Line, out: &mut Vec<u8>| Weighed::new(line, &weigher)?.write(out);
            (pass::each_line(&mut reader, weigher.step()?, run, out, rewrite)?, reader.finish()?)
        }
        true => {
            let prefixes = reader.header()?.map(|header| header.prefixes.clone()).unwrap_or_default();
            let (spool, totals) = add_up(&mut reader, &weigher, run)?;
            let upstream = reader.finish_set()?;
            let shares = totals.shares(&weigher, &prefixes, run)?;
            let rewrite = |line: Line, out: &mut Vec<u8>| {
                let weighed = Weighed::new(line, &weigher)?;
                let weight = shares.of(&weighed.facts, weighed.weight).at(line.place)?;
                weight.map_or(Ok(false), |weight| Weighed { weight, is_balanced: true, ..weighed }.write(out))
            };
            (pass::each_line(spool, weigher.step()?, run, out, rewrite)?, upstream)
        }
    };
    weigher.warn_unmatched(run);
    let counts = counts([(Count::Injections, passed.kept)]);
    upstream.pass_ends(Stage::Weight, counts, out)
}

fn add_up(reader: &mut Reader, weigher: &Weigher, run: Run) -> Result<(Spool, Totals)> {
    let (mut spool, mut all) = (Spool::default(), Totals::default());
    let add = |batch: Batch| {
        let mut totals = Totals::default();
        for line in batch.lines() {
            let weighed = Weighed::new(line, weigher)?;
            totals.add(weigher, &weighed.facts, weighed.weight);
        }
        Ok((batch, totals))
    };
    pass::lean(run).ordered(reader, add, |(batch, totals)| {
        all.merge(totals);
        spool.push(batch)
    })?;
    Ok((spool, all))
}

struct Weighed<'a> {
    line: Line<'a>,
    facts: Facts<'a>,
    /// The old weight, as a part of the line.
    old: &'a str,
    weight: f64,
    /// Whether this stage has given it its part of a share.
    is_balanced: bool,
}

impl<'a> Weighed<'a> {
    fn new(line: Line<'a>, weigher: &Weigher) -> Result<Self> {
        if line.kind != Type::Injection {
            return Err(line.unexpected("weight", "injections"));
        }
        let facts: Facts = line.parse()?;
        let (weight, old) = facts.weight().at(line.place)?;
        let weight = weigher.weigh(&facts, weight).at(line.place)?;
        Ok(Self { line, facts, old, weight, is_balanced: false })
    }

    fn write(self, out: &mut Vec<u8>) -> Result<bool> {
        if self.line.is_ours() && !self.line.text.contains(r#""balanced":false"#) {
            let (text, start) = (self.line.text.as_bytes(), self.old.as_ptr().addr() - self.line.text.as_ptr().addr());
            out.extend_from_slice(&text[..start]);
            serde_json::to_writer(&mut *out, &self.weight).map_err(io::Error::from)?;
            if self.is_balanced && !self.facts.balanced {
                out.extend_from_slice(b",\"balanced\":true");
            }
            out.extend_from_slice(&text[start + self.old.len()..]);
            out.push(b'\n');
        } else {
            let balanced = self.is_balanced || self.facts.balanced;
            record::write(out, &Injection { weight: self.weight, balanced, ..self.line.parse()? })?;
        }
        Ok(true)
    }
}
