//! Which nodes a shape targets, and which shapes target a node.

use super::{Validator, classes::Classes};
use crate::{
    rdf::{Flow, GO, Id, Pattern, STOP, Triple},
    shapes::{Check, ConstraintId, ShapeId, Shapes, Target},
    support::{Map, Set},
};
use std::borrow::Cow;

/// Finding the shapes that a triple stirs costs about as much as finding the foci of this many. The property tests
/// have few shapes, and must take that way too.
const TRIPLE_COST: usize = if cfg!(test) { 0 } else { 2 };

/// Some shapes, by their targets.
#[derive(Default)]
pub struct Targets {
    shapes: Map<Target, Vec<ShapeId>>,
    by_class: Map<Id, Vec<ShapeId>>,
    pub all: Vec<ShapeId>,
    /// Those with a `sh:targetWhere`.
    pub selective: Vec<ShapeId>,
    /// Those with a target that needs no triple of the data.
    unconditional: Vec<ShapeId>,
}

impl Targets {
    pub fn new(shapes: &Shapes, chosen: impl Iterator<Item = ShapeId>) -> Self {
        let mut targets =
            Self { all: chosen.filter(|&shape| !shapes[shape].targets.is_empty()).collect(), ..Self::default() };
        for &shape in &targets.all {
            for &target in &shapes[shape].targets {
                match target {
                    Target::Class(class) => targets.by_class.entry(class).or_default().push(shape),
                    target => targets.shapes.entry(target).or_default().push(shape),
                }
            }
            if shapes[shape].targets.iter().any(|target| target.shape().is_some()) {
                targets.selective.push(shape);
            }
            if shapes[shape].targets.iter().any(|target| matches!(target, Target::Node(_) | Target::Query(_))) {
                targets.unconditional.push(shape);
            }
        }
        targets
    }

    pub fn with(&self, target: Target) -> &[ShapeId] {
        let shapes =
            if let Target::Class(class) = target { self.by_class.get(&class) } else { self.shapes.get(&target) };
        shapes.map_or(&[], Vec::as_slice)
    }

    /// Visits each node and shape that a new triple may bring together. `is_news` says whether a node
    /// may just have come into the data.
    pub fn stirred_by(
        &self,
        classes: Classes,
        triple: Triple,
        is_news: &mut dyn FnMut(Id) -> bool,
        visit: &mut dyn FnMut(Id, ShapeId),
    ) {
        let (view, vocab) = (classes.view, classes.view.terms.vocab());
        let above = |class| classes.above(class, &self.by_class).into_iter();
        self.with(Target::SubjectsOf(triple.p)).iter().for_each(|&shape| visit(triple.s, shape));
        self.with(Target::ObjectsOf(triple.p)).iter().for_each(|&shape| visit(triple.o, shape));
        self.with(Target::Subjects).iter().for_each(|&shape| visit(triple.s, shape));
        if triple.p == vocab.rdf_type {
            above(triple.o).for_each(|&shape| visit(triple.s, shape));
        } else if triple.p == vocab.sub_class_of {
            let shapes: Vec<ShapeId> = above(triple.o).copied().collect();
            let _ = classes.instances(triple.s, &mut |node| {
                shapes.iter().for_each(|&shape| visit(node, shape));
                if shapes.is_empty() { STOP } else { GO }
            });
        }
        // A node that the background gives a class is targeted as soon as the data mentions it. So is one that
        // conforms to a `sh:targetWhere`.
        for node in [triple.s, triple.o] {
            let mut classes = view.store.background.objects(node, vocab.rdf_type).peekable();
            if (classes.peek().is_some() || !self.selective.is_empty()) && is_news(node) {
                classes.flat_map(above).chain(&self.selective).for_each(|&shape| visit(node, shape));
            }
        }
    }
}

impl Validator<'_> {
    pub(super) fn classes(&self) -> Classes<'_> {
        Classes { view: self.view, descendants: self.descendants }
    }

    /// At least those of `targets` that have a focus, in order. A small graph tells them sooner than many shapes do.
    pub(super) fn in_play<'t>(&self, targets: &'t Targets) -> Cow<'t, [ShapeId]> {
        if self.view.is_recording() || self.view.most_triples() * TRIPLE_COST > targets.all.len() {
            return Cow::Borrowed(&targets.all);
        }
        self.stirred(targets, [Pattern::ANY]).into()
    }

    /// Those of `targets` that the matching triples of the data may give a focus, and those that need no triple. In order.
    fn stirred(&self, targets: &Targets, patterns: impl IntoIterator<Item = Pattern>) -> Vec<ShapeId> {
        let mut shapes = targets.unconditional.clone();
        for pattern in patterns {
            let _ = self.view.scan_data(pattern, &mut |triple| {
                targets.stirred_by(self.classes(), triple, &mut |_| true, &mut |_, shape| shapes.push(shape));
                GO
            });
        }
        shapes.sort_unstable();
        shapes.dedup();
        shapes
    }

    /// At least the shapes that have a focus, in order.
    pub fn targeted_shapes(&self) -> Cow<'_, [ShapeId]> {
        self.in_play(&self.program.targets)
    }

    /// At least the shapes that target one of some nodes of the data, in order.
    pub fn shapes_targeting(&self, nodes: &[Id]) -> Vec<ShapeId> {
        self.stirred(
            &self.program.targets,
            nodes.iter().flat_map(|&node| [Pattern::subject(node), Pattern::object(node)]),
        )
    }

    /// A class is a subclass of itself.
    pub fn is_subclass(&self, own: Id, class: Id) -> bool {
        own == class || self.classes().is_subclass(own, class)
    }

    pub fn is_instance(&self, node: Id, class: Id) -> bool {
        let typings = Pattern::objects(node, self.view.terms.vocab().rdf_type);
        self.view.scan(typings, &mut |triple| if self.is_subclass(triple.o, class) { STOP } else { GO }).is_break()
    }

    /// Whether a node that the graphs select may be a focus: the background alone makes none.
    pub(super) fn is_of_the_data(&self, node: Id) -> bool {
        let background = &self.view.store.background;
        background.properties(node).is_empty() && background.referrers(node).is_empty() || self.view.occurs(node)
    }

    pub fn is_focus(&self, node: Id, shape: ShapeId) -> bool {
        self.program.shapes[shape].targets_at(node).any(|target| self.is_target(target, node))
    }

    pub fn is_target(&self, target: Target, node: Id) -> bool {
        match target {
            Target::Node(targeted) => node == targeted,
            Target::Class(class) => self.is_instance(node, class) && self.is_of_the_data(node),
            Target::SubjectsOf(predicate) => self.view.data_has(Pattern::objects(node, predicate)),
            Target::ObjectsOf(predicate) => self.view.data_has(Pattern::subjects(predicate, node)),
            Target::Query(query) => self.selects(query, node),
            Target::Where(selector) => self.view.occurs(node) && self.surely_conforms(node, selector),
            Target::Subjects => self.view.data_has(Pattern::subject(node)),
        }
    }

    /// Visits a shape's focus nodes, some more than once.
    pub(super) fn scan_foci(&self, shape: ShapeId, visit: &mut dyn FnMut(Id) -> Flow) -> Flow {
        self.program.shapes[shape].targets.iter().try_for_each(|&target| match target {
            Target::Node(node) => visit(node),
            Target::Class(class) => {
                self.classes().instances(class, &mut |node| if self.is_of_the_data(node) { visit(node) } else { GO })
            }
            Target::SubjectsOf(predicate) => {
                self.view.scan_data(Pattern::predicate(predicate), &mut |triple| visit(triple.s))
            }
            Target::ObjectsOf(predicate) => {
                self.view.scan_data(Pattern::predicate(predicate), &mut |triple| visit(triple.o))
            }
            Target::Query(query) => self.selected(query).iter().try_for_each(|&node| visit(node)),
            Target::Where(selector) => self.scan_conforming(selector, visit),
            Target::Subjects => self.view.scan_data(Pattern::ANY, &mut |triple| visit(triple.s)),
        })
    }

    /// Visits the nodes of the data that conform to a shape. If that asks for a class, no others are tried.
    fn scan_conforming(&self, shape: ShapeId, visit: &mut dyn FnMut(Id) -> Flow) -> Flow {
        let (shapes, mut tried) = (&self.program.shapes, Set::default());
        let mut offer = |node| {
            if tried.insert(node) && self.view.occurs(node) && self.surely_conforms(node, shape) {
                visit(node)
            } else {
                GO
            }
        };
        let counts = |constraint: &&ConstraintId| !shapes[**constraint].is_advice && !self.without.contains(constraint);
        let class =
            shapes[shape].constraints.iter().filter(counts).find_map(|&constraint| match shapes[constraint].check {
                Check::Class(class) if shapes[shape].path.is_none() => Some(class),
                _ => None,
            });
        match class {
            Some(class) => self.classes().instances(class, &mut offer),
            None => self
                .view
                .scan_data(Pattern::ANY, &mut |triple| [triple.s, triple.o].into_iter().try_for_each(&mut offer)),
        }
    }

    pub fn has_focus(&self, shape: ShapeId) -> bool {
        self.scan_foci(shape, &mut |_| STOP).is_break()
    }

    /// As [`Self::has_focus`]. If there is a focus, only what makes it one counts as read.
    pub(super) fn has_witness(&self, shape: ShapeId) -> bool {
        let mut witness = None;
        let _ = Validator::new(self.program, self.view.unrecorded()).scan_foci(shape, &mut |node| {
            witness = Some(node);
            STOP
        });
        witness.map_or_else(|| self.has_focus(shape), |node| self.is_focus(node, shape))
    }

    /// Sorted.
    pub fn foci(&self, shape: ShapeId) -> Vec<Id> {
        let mut foci = Vec::new();
        let _ = self.scan_foci(shape, &mut |node| {
            foci.push(node);
            GO
        });
        foci.sort();
        foci.dedup();
        foci
    }

    /// The nearest targeted shape from which `sh:property` leads to `shape` at `node`.
    pub fn origin(&self, node: Id, shape: ShapeId) -> Option<ShapeId> {
        let shapes = &self.program.shapes;
        let mut level = smallvec::SmallVec::<[(Id, ShapeId); 4]>::from_slice(&[(node, shape)]);
        let mut seen: Option<Set<(Id, ShapeId)>> = None;
        while !level.is_empty() {
            let targeted = level.iter().filter(|&&(node, shape)| self.is_focus(node, shape)).map(|site| site.1);
            if let Some(origin) = targeted.min_by_key(|&shape| shapes[shape].node) {
                return Some(origin);
            }
            for (node, shape) in std::mem::take(&mut level) {
                for user in shapes[shape]
                    .users
                    .iter()
                    .map(|&user| &shapes[user])
                    .filter(|user| matches!(user.check, Check::Property(_)))
                {
                    let above = self
                        .program
                        .sources(self.view, node, user.shape)
                        .into_iter()
                        .map(|source| (source, user.shape));
                    let is_top = shapes[user.shape].users.is_empty();
                    level.extend(above.filter(|&site| is_top || seen.get_or_insert_default().insert(site)));
                }
            }
        }
        None
    }
}
