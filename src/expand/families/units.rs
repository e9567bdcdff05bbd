//! One unit in the place of another, for all the numbers of a predicate.

use super::{Slip, Spoiler, Spoiling, replacing, systematic::sample};
use crate::{
    expand::clue::Grounds,
    rdf::{Delta, Id, Triple, value::Value},
    record::{Clue, Family},
    support::{Map, error::Result},
};
use bigdecimal::BigDecimal;

/// Powers of ten: a share as a percentage, and watts for kilowatts. Each goes both ways.
const POWERS: [i64; 4] = [2, 3, -2, -3];

impl Spoiler<'_> {
    /// The right unit is the nearest in which the graph conforms, so the shapes tell it.
    pub(super) fn rescale(&mut self, triples: &[Triple]) -> Result<()> {
        // Nothing would tell how many zeros a number had at its end.
        if triples.iter().any(|triple| self.scaled(triple.o, 0) != Some(triple.o)) {
            return Ok(());
        }
        for power in POWERS {
            let (Some(edits), Some(nearest)) = (self.scale(triples, power), self.scale(triples, power.signum())) else {
                continue;
            };
            let Some(damage) = self.damage(&edits)? else { continue };
            if self.damage(&nearest)?.is_none() {
                continue;
            }
            let Some(shown) = sample(&edits.add, &damage, true) else { continue };
            let slip = Slip { node: triples[0].s, right: triples[0].o, wrong: self.scaled(triples[0].o, power) };
            // It takes the extremes to see how far off the unit is.
            let number = |triple: &&Triple| Value::of(self.terms, triple.o).and_then(|it| it.number()).unwrap_or(0.0);
            let by_size = |a: &&Triple, b: &&Triple| number(a).total_cmp(&number(b));
            let extremes = [edits.add.iter().min_by(by_size), edits.add.iter().max_by(by_size)];
            let evidence = extremes.into_iter().flatten().copied().chain([shown]).collect();
            let spoiling = Spoiling { edits, detail: "another unit throughout", slip };
            self.emit(Family::Systematic, spoiling, &damage, Grounds { clue: Clue::Value, evidence });
        }
        Ok(())
    }

    fn scale(&self, triples: &[Triple], power: i64) -> Option<Delta<Triple>> {
        let scaled = triples.iter().map(|triple| Some((triple.o, self.scaled(triple.o, power)?)));
        let scaled: Map<Id, Id> = scaled.collect::<Option<_>>()?;
        // Zero is the same in any unit.
        let changed: Vec<Triple> = triples.iter().copied().filter(|triple| scaled[&triple.o] != triple.o).collect();
        Some(replacing(&changed, |triple| Triple { o: scaled[&triple.o], ..triple }))
    }

    /// An integer or a decimal times a power of ten, in the fewest digits, if its datatype can hold that.
    fn scaled(&self, term: Id, power: i64) -> Option<Id> {
        let literal = self.terms.literal(term)?;
        let Value::Decimal(_) = Value::of(self.terms, term)? else { return None };
        let number = literal.lexical.parse::<BigDecimal>().ok()? * BigDecimal::new(1.into(), -power);
        let scaled = self.terms.intern(&literal.with_lexical(&number.normalized().to_plain_string()));
        Value::of(self.terms, scaled).map(|_| scaled)
    }
}
