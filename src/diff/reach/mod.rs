//! The triples of a background that validation can come to read, whatever the data is.
//!
//! This walks the shapes as validation does, from their targets along their paths and through their queries. It stands at
//! [`Spot`]s and not at nodes, since the data is not known. It may take in too much, and never too little.

mod queries;

use super::{
    individuals::{Individuals, is_built_in},
    version::Version,
};
use crate::{
    engine::Program,
    query::{Automaton, Step},
    rdf::{GO, Id, Index, Pattern, Triple},
    shapes::{Check, Expression, Head, Path, QueryId, ShapeId, Target},
    support::{Map, Set, closure},
};
use queries::Search;
use std::collections::{BTreeMap, BTreeSet};

/// Where validation may stand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Spot {
    /// An individual that the data describes. A proof takes both versions to say the same of it.
    Subject,
    /// Any individual.
    Value,
    /// Any node that is not blank, less its typings as a shape, a class or a property.
    Named,
    Anywhere,
    Node(Id),
}

type Spots = BTreeSet<Spot>;

/// How much of a triple matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sight {
    /// Only that its subject has some value of its predicate.
    Presence,
    Whole,
}

/// What the shapes of `version` can read of a background, which may be the other version's.
pub fn triples(version: &Version, background: &Index, individuals: &Individuals) -> BTreeMap<Triple, Sight> {
    let (program, shapes) = (&*version.schema.program, version.shapes);
    let mut walk = Walk {
        program,
        background,
        individuals,
        pending: Vec::new(),
        queries: shapes.functions.values().map(|&function| (function, Spots::from([Spot::Anywhere]))).collect(),
        steps: Map::default(),
        searches: Map::default(),
        read: BTreeMap::new(),
    };
    for shape in shapes.shape_ids() {
        let foci = walk.foci(shape);
        walk.pending.extend(foci.into_iter().map(|focus| (focus, shape)));
    }
    for rule in &shapes.rules {
        let foci = walk.foci(rule.shape);
        walk.hold(&foci, &rule.conditions);
        match &rule.head {
            Head::Triple(parts) => parts.iter().for_each(|part| _ = walk.evaluate(part, &foci)),
            Head::Construct(query) => walk.ask(*query, &foci),
        }
    }
    let mut visited = Set::default();
    while let Some((spot, shape)) = walk.pending.pop() {
        if visited.insert((spot, shape)) {
            walk.visit(spot, shape);
        }
    }
    for (query, arguments) in std::mem::take(&mut walk.queries) {
        walk.query(program.library.plan(query), &arguments);
    }
    walk.read
}

struct Walk<'w> {
    program: &'w Program,
    background: &'w Index,
    individuals: &'w Individuals<'w>,
    pending: Vec<(Spot, ShapeId)>,
    /// Those that are run, with what their arguments may be.
    queries: BTreeMap<QueryId, Spots>,
    /// Where each step that was taken leads.
    steps: Map<(Spot, Step, Sight), Spots>,
    /// The same for the patterns of queries, which repeat a lot.
    searches: Map<Search, Spots>,
    read: BTreeMap<Triple, Sight>,
}

impl Walk<'_> {
    /// Reads the triples that a step can take from a spot, and gives the spots at their other ends.
    fn step(&mut self, from: Spot, step: Step, sight: Sight) -> Spots {
        let (individuals, terms) = (self.individuals, self.individuals.terms);
        // Every typed node leads into the hierarchy of classes.
        let from = if from == Spot::Value && step.predicate == terms.vocab().sub_class_of { Spot::Named } else { from };
        let take = || {
            let any_start = Pattern { p: step.predicate.some(), ..Pattern::ANY };
            let pattern = if let Spot::Node(node) = from { step.pattern(node) } else { any_start };
            // The data may have the step too.
            let mut ends = Spots::from([Spot::Value]);
            let _ = self.background.scan(pattern, &mut |triple| {
                let (start, end) = step.ends(triple);
                let is_declaration = || triple.p == terms.vocab().rdf_type && is_built_in(terms, triple.o);
                // Or else `?s ?p ?value` would read every label, and the `1` of each `sh:maxCount 1`.
                let is_wording =
                    || step.predicate == Id::NONE && terms.is_literal(start) && individuals.is_vocabulary(end);
                let is_taken = match from {
                    Spot::Subject | Spot::Value => individuals.contains(start) && !is_wording(),
                    Spot::Named => individuals.contains(start) || !terms.is_blank(start) && !is_declaration(),
                    Spot::Anywhere | Spot::Node(_) => true,
                };
                if is_taken && (from != Spot::Subject || step.is_inverse) {
                    let known = self.read.entry(triple).or_insert(sight);
                    *known = sight.max(*known);
                }
                if is_taken && !individuals.contains(end) {
                    ends.insert(Spot::Node(end));
                }
                GO
            });
            ends
        };
        self.steps.entry((from, step, sight)).or_insert_with(take).clone()
    }

    fn follow(&mut self, path: &Automaton, from: &Spots) -> Spots {
        path.explore(from.iter().copied(), false, |spot, step| self.step(spot, step, Sight::Whole))
    }

    fn hold(&mut self, spots: &Spots, shapes: &[ShapeId]) {
        self.pending.extend(shapes.iter().flat_map(|&shape| spots.iter().map(move |&spot| (spot, shape))));
    }

    fn ask(&mut self, query: QueryId, arguments: &Spots) {
        self.queries.entry(query).or_default().extend(arguments);
    }

    fn foci(&mut self, shape: ShapeId) -> Spots {
        let mut foci = Spots::new();
        for &target in &self.program.shapes[shape].targets {
            foci.insert(match target {
                Target::Node(node) => Spot::Node(node),
                Target::Class(class) if self.has_instances(class) => Spot::Value,
                Target::Class(_) | Target::SubjectsOf(_) | Target::Subjects => Spot::Subject,
                Target::ObjectsOf(_) | Target::Query(_) | Target::Where(_) => Spot::Value,
            });
            match target {
                Target::Query(query) => self.ask(query, &Spots::new()),
                Target::Where(selector) => self.pending.push((Spot::Value, selector)),
                _ => {}
            }
        }
        foci
    }

    fn has_instances(&self, class: Id) -> bool {
        let (background, vocab) = (self.background, self.individuals.terms.vocab());
        let below = closure([class], |own| background.subjects(vocab.sub_class_of, own));
        below.into_iter().any(|own| background.subjects(vocab.rdf_type, own).next().is_some())
    }

    fn visit(&mut self, focus: Spot, shape: ShapeId) {
        let (program, vocab, foci) = (self.program, self.individuals.terms.vocab(), Spots::from([focus]));
        let values = program.path(shape).map_or_else(|| foci.clone(), |path| self.follow(path, &foci));
        for &constraint in &program.shapes[shape].constraints {
            let check = &program.shapes[constraint].check;
            self.hold(&values, check.shapes());
            match check {
                Check::Pair(_, other) => _ = self.step(focus, Step::forward(*other), Sight::Whole),
                Check::Select(own) | Check::Ask(own) => self.ask(own.query, &(&foci | &values)),
                Check::Expression { expression, .. } => _ = self.evaluate(expression, &(&foci | &values)),
                Check::Closed(_) | Check::ClosedByTypes { .. } => {
                    values.iter().for_each(|&value| _ = self.step(value, Step::forward(Id::NONE), Sight::Whole));
                }
                Check::Members(_) | Check::ListLength(_) | Check::UniqueMembers => {
                    let cells = Path::ZeroOrMore(Path::Predicate(vocab.rest).into());
                    self.follow(&Automaton::new(&Path::Sequence(vec![cells, Path::Predicate(vocab.first)])), &values);
                }
                // The classes of individuals are judged apart, since to gain one is as a rule harmless.
                Check::Class(_) | Check::AnyClass(_) => {
                    for &value in &values {
                        if matches!(value, Spot::Node(node) if !self.individuals.contains(node)) {
                            self.step(value, Step::forward(vocab.rdf_type), Sight::Whole);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn evaluate(&mut self, expression: &Expression, this: &Spots) -> Spots {
        match expression {
            Expression::This => this.clone(),
            Expression::Constant(term) => Spots::from([Spot::Node(*term)]),
            Expression::Path(path, from) => {
                let from = self.evaluate(from, this);
                self.follow(&self.program.automata[path.index()], &from)
            }
            Expression::Filter(shape, from) => {
                let from = self.evaluate(from, this);
                self.hold(&from, &[*shape]);
                from
            }
            Expression::Intersection(parts) | Expression::Union(parts) => {
                parts.iter().flat_map(|part| self.evaluate(part, this)).collect()
            }
            Expression::Call(_, arguments) => {
                arguments.iter().for_each(|argument| _ = self.evaluate(argument, this));
                Spots::from([Spot::Anywhere])
            }
        }
    }
}
