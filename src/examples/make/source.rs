//! The finder as a source of examples.

use super::{stock::Stock, text::Maker};
use crate::{
    find::{Draft, Finder, Premises, Standings},
    populate,
    rdf::{Id, Terms, Triple},
    support::closure,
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
        let (vocab, background) = (self.terms.vocab(), &self.maker.world.background);
        let mut versions = vec![draft.sorted()];
        for predicates in [&[vocab.sub_class_of][..], &[vocab.sub_class_of, vocab.rdf_type]] {
            let links = |node: Id| {
                let own = background.properties(node).iter();
                own.filter(|(p, above)| predicates.contains(p) && !self.terms.is_blank(*above)).copied()
            };
            let mut triples: BTreeSet<Triple> = draft.triples.iter().copied().collect();
            for node in closure(draft.triples.iter().map(|triple| triple.o), |node| links(node).map(|link| link.1)) {
                triples.extend(links(node).map(|(predicate, above)| Triple::new(node, predicate, above)));
            }
            versions.push(triples.into_iter().collect());
        }
        versions.dedup();
        versions
    }
}
