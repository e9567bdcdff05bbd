//! The class hierarchy of a view. A question about it costs no more in a deep hierarchy than in a flat one.

use crate::{
    query::{Nodes, Step},
    rdf::{Flow, GO, Id, Pattern, STOP, View},
    support::{Map, Set},
};
use smallvec::SmallVec;
use std::sync::{PoisonError, RwLock};

/// Past this many superclasses, it is cheaper to look down from the class in question, once.
const NEAR: usize = if cfg!(test) { 2 } else { 48 };

/// The subclasses of the classes that were asked about. The views that share it have one hierarchy.
#[derive(Default)]
pub struct Descendants(RwLock<Map<Id, Set<Id>>>);

#[derive(Clone, Copy)]
pub struct Classes<'a> {
    pub view: View<'a>,
    pub descendants: Option<&'a Descendants>,
}

impl<'a> Classes<'a> {
    pub fn of(view: View<'a>) -> Self {
        Self { view, descendants: None }
    }

    fn up(&self) -> Step {
        Step::forward(self.view.terms.vocab().sub_class_of)
    }

    /// Visits a class and those above it. Gives up, with `Err`, where the descendants can answer instead.
    #[inline]
    fn climb(&self, class: Id, visit: &mut dyn FnMut(Id) -> Flow) -> Result<Flow, &'a Descendants> {
        let Some(descendants) = self.descendants else { return Ok(self.up().repeat(self.view, class, false, visit)) };
        let mut climbed = 0;
        let flow = self.up().repeat(self.view, class, false, &mut |above| {
            climbed += 1;
            if climbed > NEAR { STOP } else { visit(above) }
        });
        if climbed > NEAR { Err(descendants) } else { Ok(flow) }
    }

    fn is_descendant(&self, Descendants(known): &Descendants, own: Id, class: Id) -> bool {
        if let Some(below) = known.read().unwrap_or_else(PoisonError::into_inner).get(&class) {
            return below.contains(&own);
        }
        let below = self.up().reversed().closure(self.view, class).into_iter().collect();
        known.write().unwrap_or_else(PoisonError::into_inner).entry(class).or_insert(below).contains(&own)
    }

    /// A class is a subclass of itself.
    pub fn is_subclass(&self, own: Id, class: Id) -> bool {
        let mut stop_there = |above| if above == class { STOP } else { GO };
        match self.view.known_ancestors(own, stop_there).map_or_else(|| self.climb(own, &mut stop_there), Ok) {
            Ok(flow) => flow.is_break(),
            Err(descendants) => self.is_descendant(descendants, own, class),
        }
    }

    /// What is filed under a class or one above it, in no order.
    pub fn above<'m, T>(&self, own: Id, filed: &'m Map<Id, Vec<T>>) -> SmallVec<[&'m T; 8]> {
        let mut found = SmallVec::new();
        if filed.is_empty() {
            return found;
        }
        let climbed = self.climb(own, &mut |above| {
            found.extend(filed.get(&above).into_iter().flatten());
            GO
        });
        let Err(descendants) = climbed else { return found };
        let above = filed.iter().filter(|(class, _)| self.is_descendant(descendants, own, **class));
        above.flat_map(|(_, entries)| entries).collect()
    }

    /// What is filed under the classes of a node. An entry may come more than once.
    pub fn of_node<'m, T>(&self, node: Id, filed: &'m Map<Id, Vec<T>>) -> SmallVec<[&'m T; 8]> {
        let own = if filed.is_empty() { Nodes::new() } else { self.types(node) };
        own.into_iter().flat_map(|class| self.above(class, filed)).collect()
    }

    fn types(&self, node: Id) -> Nodes {
        self.view.objects(node, self.view.terms.vocab().rdf_type)
    }

    /// Visits the SHACL instances of a class, some more than once.
    pub fn instances(&self, class: Id, visit: &mut dyn FnMut(Id) -> Flow) -> Flow {
        let (view, rdf_type) = (self.view, self.view.terms.vocab().rdf_type);
        self.up().reversed().repeat(view, class, false, &mut |class| {
            view.scan(Pattern::subjects(rdf_type, class), &mut |triple| visit(triple.s))
        })
    }
}
