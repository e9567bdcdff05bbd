//! The finder as a source of examples.

use super::{stock::Stock, text::Maker};
use crate::{
    find::{Draft, Finder, Premises, Standings},
    populate,
    rdf::{Terms, Triple},
    support::Set,
};
use std::collections::BTreeSet;

pub struct Source<'s, 'a, 'f> {
    pub maker: &'a Maker<'a>,
    pub terms: &'a Terms<'a>,
    pub finder: &'s Finder<'f>,
    /// All the shapes.
    pub premises: &'s Premises<'s>,
    pub standings: &'s Standings<'s>,
    pub variant: u64,
    pub stock: &'s mut Stock<'a>,
}

impl<'f> Source<'_, '_, 'f> {
    pub fn specimens(&self) -> populate::Maker<'_, 'f> {
        populate::Maker { finder: self.finder, premises: self.premises, variant: self.variant, start: None }
    }

    /// The draft's triples, sorted. A query or a rule may read more of the background than the finder knows of. So the
    /// later versions add the superclasses, and then the types, for a validator that reads only the file.
    pub fn versions(&self, draft: &Draft) -> Vec<Vec<Triple>> {
        let vocab = self.terms.vocab();
        let mut versions = vec![draft.sorted()];
        for predicates in [&[vocab.sub_class_of][..], &[vocab.sub_class_of, vocab.rdf_type]] {
            let mut triples: BTreeSet<Triple> = draft.triples.iter().copied().collect();
            let (mut pending, mut seen) = (Vec::from_iter(draft.triples.iter().map(|triple| triple.o)), Set::default());
            while let Some(node) = pending.pop() {
                if !seen.insert(node) {
                    continue;
                }
                for &predicate in predicates {
                    for above in
                        self.maker.world.background.objects(node, predicate).filter(|&own| !self.terms.is_blank(own))
                    {
                        triples.insert(Triple::new(node, predicate, above));
                        pending.push(above);
                    }
                }
            }
            versions.push(triples.into_iter().collect());
        }
        versions.dedup();
        versions
    }
}
