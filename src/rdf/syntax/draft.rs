//! The terms of all graphs while they are being read, and the labelling and sorting that ends that.

use super::load::blank_label;
use crate::{
    rdf::{Dictionary, Id, Kind, Quad, canon},
    support::{Set, error::Result, hash},
};

/// Terms in the order that they were read. A blank node that awaits its label has no text.
#[derive(Default)]
pub(super) struct Draft {
    pub dictionary: Dictionary,
    /// The labels of the document that is being read, and the node that each names.
    labels: Dictionary,
    blanks: Vec<Id>,
    /// The blank nodes that have no text.
    unlabelled: Vec<Id>,
    /// Each of those, and its label.
    named: Vec<(Id, Id)>,
}

impl Draft {
    /// A label names a node within one document.
    pub fn end_document(&mut self) {
        (self.labels, self.blanks) = Default::default();
    }

    pub fn new_blank(&mut self) -> Id {
        let node = self.dictionary.push_unlisted("", 0);
        self.unlabelled.push(node);
        node
    }

    /// The id of each term of `piece`. Only the labels in `kept` stay.
    pub fn take_terms(&mut self, piece: &Dictionary, kept: &Set<Id>) -> Vec<Id> {
        let take = |id: Id| {
            let (text, hash) = (piece.text(id), piece.hash(id));
            if Kind::of(text) != Kind::Blank {
                return self.dictionary.intern_hashed(text, hash);
            }
            let label = self.labels.intern_hashed(text, hash).index();
            if label == self.blanks.len() {
                let node = kept.contains(&id).then(|| self.add_label(text)).flatten();
                let node = node.unwrap_or_else(|| self.new_blank());
                self.blanks.push(node);
            }
            self.blanks[label]
        };
        (0..piece.len() as u32).map(Id).map(take).collect()
    }

    /// `None` if the label is in use.
    fn add_label(&mut self, label: &str) -> Option<Id> {
        let count = self.dictionary.len();
        Some(self.dictionary.intern(label)).filter(|id| id.index() == count)
    }

    /// Names the blank nodes of one graph after their surroundings.
    pub fn label(&mut self, quads: &[Quad], letter: char) -> Result<()> {
        let mut unlabelled = vec![false; self.dictionary.len()];
        self.unlabelled.iter().for_each(|node| unlabelled[node.index()] = true);
        let is_unlabelled = |id: Id| unlabelled.get(id.index()) == Some(&true);
        let mut touched: Vec<Quad> =
            quads.iter().copied().filter(|quad| quad.ids().into_iter().any(is_unlabelled)).collect();
        touched.sort_unstable();
        touched.dedup();
        let mut labels = canon::labels(&touched, |id| (!is_unlabelled(id)).then(|| self.dictionary.hash(id)))?;
        labels.sort_unstable_by_key(|&(_, hash)| hash);
        for (node, mut hash) in labels {
            let label = loop {
                match self.add_label(&blank_label(letter, hash)) {
                    Some(label) => break label,
                    None => hash = hash::pair(1, hash),
                }
            };
            self.named.push((node, label));
        }
        Ok(())
    }

    /// The final dictionary, and each draft id's id in it.
    pub fn sort(self) -> (Dictionary, Vec<Id>) {
        let draft = self.dictionary;
        let mut order: Vec<(u64, Id)> =
            (0..draft.len() as u32).map(|id| (0, Id(id))).filter(|(_, id)| !draft.text(*id).is_empty()).collect();
        sort_by_text(&draft, &mut order, 0);
        let order: Vec<Id> = order.into_iter().map(|(_, id)| id).collect();
        let (dictionary, mut ids) = draft.sorted(&order);
        self.named.into_iter().for_each(|(node, label)| ids[node.index()] = ids[label.index()]);
        (dictionary, ids)
    }
}

/// Sorts eight bytes at a time, kept beside each id: IRIs share long prefixes, and comparing them where they
/// lie would miss the cache every time.
fn sort_by_text(dictionary: &Dictionary, order: &mut [(u64, Id)], depth: usize) {
    let rest = |id: Id| dictionary.text(id).as_bytes().get(depth..).unwrap_or_default();
    if order.len() < 8 || depth > 256 {
        return order.sort_unstable_by(|a, b| rest(a.1).cmp(rest(b.1)));
    }
    for (key, id) in order.iter_mut() {
        let rest = rest(*id);
        let padded = || std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
        *key = u64::from_be_bytes(rest.first_chunk().copied().unwrap_or_else(padded));
    }
    order.sort_unstable_by_key(|entry| entry.0);
    order
        .chunk_by_mut(|a, b| a.0 == b.0)
        .filter(|run| run.len() > 1)
        .for_each(|run| sort_by_text(dictionary, run, depth + 8));
}
