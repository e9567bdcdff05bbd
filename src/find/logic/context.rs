//! What all the questions of one thread share.

use super::{formula::Formulas, paths::Paths};
use crate::{
    find::terms::{Pattern, TermSets, pattern_edits},
    rdf::Terms,
    support::Map,
};
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

/// Several shapes graphs can be translated with one of these, if they have one dictionary.
pub struct Logic<'a> {
    pub terms: &'a Terms<'a>,
    pub formulas: Formulas,
    pub sets: TermSets<'a>,
    pub(super) paths: Paths<'a>,
    translations: Cell<u32>,
    pattern_edits: RefCell<Map<Pattern, Rc<[Pattern]>>>,
}

impl<'a> Logic<'a> {
    pub fn new(terms: &'a Terms<'a>) -> Self {
        let (formulas, sets, paths) = (Formulas::new(), TermSets::new(terms), Paths::new(terms));
        Self { terms, formulas, sets, paths, translations: Cell::new(0), pattern_edits: RefCell::default() }
    }

    /// Compiling them is costly, so they are remembered.
    pub fn pattern_edits(&self, pattern: Pattern) -> Rc<[Pattern]> {
        self.pattern_edits.borrow_mut().entry(pattern).or_insert_with_key(|own| pattern_edits(own).into()).clone()
    }

    /// Keeps the recursive shapes of one translation apart from those of another.
    pub(super) fn next_translation(&self) -> u32 {
        self.translations.replace(self.translations.get() + 1)
    }
}
