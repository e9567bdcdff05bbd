//! The graph files of a suite. A broken graph has nearly all the lines of the reference, and copies them from its file.

use super::layout::file;
use crate::{
    rdf::{Delta, Quad, Terms},
    support::{Set, error::Result, staging::Staging},
    world::World,
};
use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
};

/// Writes the reference, and returns its quads in the order of its lines.
pub fn write_reference<'w>(staging: &Staging, world: &'w World) -> Result<Cow<'w, [Quad]>> {
    let (terms, mut quads) = (world.terms(), Cow::from(world.reference.quads()));
    if !quads.is_sorted_by(|a, b| terms.order_all(&a.ids(), &b.ids()).is_le()) {
        terms.sort_quads(quads.to_mut());
    }
    let name = file::reference(world.reference.has_named_graphs());
    staging.write(name, |out| Ok(terms.write_lines(out, quads.iter().copied())?))?;
    Ok(quads)
}

/// The reference's file, once it is written.
pub struct Original {
    name: &'static str,
    /// In the order of the lines.
    quads: Vec<Quad>,
    /// Where each line starts, and where the last one ends.
    starts: Vec<u64>,
}

impl Original {
    pub fn write(staging: &Staging, world: &World) -> Result<Self> {
        let quads = write_reference(staging, world)?.into_owned();
        let (terms, mut line, mut starts) = (world.terms(), String::new(), vec![0]);
        for (at, &quad) in quads.iter().enumerate() {
            line.clear();
            terms.write_quad(&mut line, quad);
            starts.push(starts[at] + line.len() as u64 + 1);
        }
        Ok(Self { name: file::reference(world.reference.has_named_graphs()), quads, starts })
    }

    /// Writes the reference as it is after a delta.
    pub fn write_edited(&self, staging: &Staging, path: &str, terms: &Terms, delta: &Delta<Quad>) -> Result<()> {
        let added: Set<Quad> = delta.add.iter().copied().collect();
        let mut edited: Vec<Quad> = delta.iter().copied().collect();
        terms.sort_quads(&mut edited);
        edited.dedup();
        staging.write(path, |out| {
            let (original, mut next) = (File::open(staging.folder().join(self.name))?, 0);
            for quad in edited {
                let found = self.quads.binary_search_by(|own| terms.order_all(&own.ids(), &quad.ids()));
                let (Ok(at) | Err(at)) = found;
                io::copy(&mut self.lines(&original, next..at)?, out)?;
                terms.write_lines(out, added.get(&quad).copied())?;
                next = at + usize::from(found.is_ok());
            }
            io::copy(&mut self.lines(&original, next..self.quads.len())?, out)?;
            Ok(())
        })
    }

    fn lines<'f>(&self, mut original: &'f File, lines: Range<usize>) -> io::Result<io::Take<&'f File>> {
        original.seek(SeekFrom::Start(self.starts[lines.start]))?;
        Ok(original.take(self.starts[lines.end] - self.starts[lines.start]))
    }
}
