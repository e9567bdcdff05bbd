//! The triples of a background that validation can come to read, whatever the data is.
//!
//! This walks the shapes as validation does, from their targets along their paths and through their queries. It stands at
//! [`Spot`]s and not at nodes, since the data is not known. It may take in too much, and never too little.

use super::version::Version;
use crate::{
    engine::Program,
    query::{Automaton, Expr, Op, Place, Plan, Slot, Step},
    rdf::{
        GO, Id, Index, Pattern, Terms, Triple,
        vocab::{OWL, RDF, RDFS, SH},
    },
    shapes::{Check, Expression, Head, Path, QueryId, ShapeId, Target},
    support::{Map, Set, closure},
};
use std::collections::{BTreeMap, BTreeSet};

/// Tells the nodes that data is about from the shapes, classes, properties and ontologies.
pub struct Individuals<'a> {
    terms: &'a Terms<'a>,
    /// What either version declares or uses as one of those.
    others: Set<Id>,
}

impl<'a> Individuals<'a> {
    pub fn new(versions: [&Version<'a>; 2]) -> Self {
        let (terms, mut others) = (versions[0].terms, Set::default());
        let is_meta = |class: Id| is_built_in(terms, class) && !terms.text(class).ends_with("#NamedIndividual>");
        for version in versions {
            let background = &version.schema.background;
            others.extend(version.named.keys());
            others.extend(version.schema.program.automata.iter().flat_map(Automaton::steps).map(|it| it.1.predicate));
            for &predicate in background.predicates().iter().filter(|&&own| is_shacl(terms, own)) {
                others.extend(background.pairs(predicate).iter().map(|&(subject, _)| subject));
            }
            let typings = background.pairs(terms.vocab().rdf_type).iter();
            others.extend(typings.filter(|&&(_, class)| is_meta(class)).map(|&(subject, _)| subject));
        }
        Self { terms, others }
    }

    /// A blank node of the background is none, since no data can name it.
    pub fn contains(&self, node: Id) -> bool {
        !self.terms.is_blank(node) && !self.others.contains(&node) && !is_built_in(self.terms, node)
    }
}

pub fn is_shacl(terms: &Terms, term: Id) -> bool {
    terms.sh_name(term).is_some()
}

fn is_built_in(terms: &Terms, term: Id) -> bool {
    terms.iri(term).is_some_and(|iri| [RDF, RDFS, OWL, SH].iter().any(|namespace| iri.starts_with(namespace)))
}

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
/// Of the variables that are sure to be bound.
type Bindings = Map<Slot, Spots>;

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
        let plan = program.library.plan(query);
        let mut bound: Bindings = (0..plan.arguments).map(|slot| (slot, arguments.clone())).collect();
        walk.run(&Query::new(plan), &plan.root, &mut bound);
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

#[derive(PartialEq, Eq, Hash)]
struct Search {
    path: Automaton,
    start: Spots,
    is_backward: bool,
    sight: Sight,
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
                    || step.predicate == Id::NONE && terms.is_literal(start) && individuals.others.contains(&end);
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

    /// Each operator extends the solution that it is given, so it starts from what is bound by then.
    fn run(&mut self, query: &Query, op: &Op, bound: &mut Bindings) {
        let (inside, expressions) = op.parts();
        match op {
            Op::Triple([subject, predicate, object]) => {
                let path = Automaton::new(&self.predicates(query.spots(*predicate, bound)));
                let sight = if query.is_unused(*object) { Sight::Presence } else { Sight::Whole };
                self.join(query, [*subject, *object], &path, sight, bound);
                bind(bound, *predicate, Spots::from([Spot::Anywhere]));
            }
            Op::Path(ends, path) => self.join(query, *ends, path, Sight::Whole, bound),
            Op::All(ops) => ops.iter().for_each(|op| self.run(query, op, bound)),
            Op::Union(branches) => {
                let mut outcomes = vec![bound.clone(); branches.len()];
                branches.iter().zip(&mut outcomes).for_each(|(branch, own)| self.run(query, branch, own));
                for &slot in outcomes.first().into_iter().flat_map(Map::keys) {
                    let each: Option<Vec<&Spots>> = outcomes.iter().map(|own| own.get(&slot)).collect();
                    if let Some(each) = each.filter(|_| !bound.contains_key(&slot)) {
                        bound.insert(slot, each.into_iter().flatten().copied().collect());
                    }
                }
            }
            Op::Scoped(hidden, op) => {
                let mut seen = bound.clone();
                seen.retain(|slot, _| !hidden.contains(slot));
                self.run(query, op, &mut seen);
            }
            Op::Table(table) => {
                let mut seen = bound.clone();
                seen.retain(|slot, _| table.fixed.contains(slot));
                self.run(query, &table.input, &mut seen);
                return self.test(query, &expressions, &seen);
            }
            Op::Minus { right, .. } => self.run(query, right, &mut Bindings::default()),
            _ => inside.iter().for_each(|op| self.run(query, op, &mut bound.clone())),
        }
        self.test(query, &expressions, bound);
    }

    /// The predicates that a pattern may have, given what is known of its middle.
    fn predicates(&self, known: Option<Spots>) -> Path {
        let Some(spots) = known.filter(|spots| !spots.contains(&Spot::Anywhere)) else {
            return Path::Except(Vec::new());
        };
        let is_open = spots.contains(&Spot::Value) || spots.contains(&Spot::Subject);
        let undeclared = self.background.predicates().iter().filter(|&&own| is_open && self.individuals.contains(own));
        let named = spots.iter().filter_map(|spot| if let Spot::Node(own) = spot { Some(own) } else { None });
        Path::Alternative(named.chain(undeclared).copied().map(Path::Predicate).collect())
    }

    fn test(&mut self, query: &Query, expressions: &[&Expr], bound: &Bindings) {
        for expression in expressions {
            expression.each(&mut |part| {
                if let Expr::Exists(op, _) = part {
                    self.run(query, op, &mut bound.clone());
                }
            });
        }
    }

    /// Follows a pattern from the end of which most is known, and binds its variables.
    fn join(&mut self, query: &Query, ends: [Place; 2], path: &Automaton, sight: Sight, bound: &mut Bindings) {
        let known = ends.map(|end| query.spots(end, bound));
        let names_predicates = path.steps().all(|(_, step)| step.predicate != Id::NONE);
        let is_backward =
            known[1].is_some() && (known[0].is_none() || names_predicates && query.plan.constant(ends[1]).is_some());
        let start = known[usize::from(is_backward)].clone();
        if start.is_none() && !path.explore([()], false, |_, _| []).is_empty() {
            // A path that may stand still, with both ends open, lists every node.
            self.step(Spot::Anywhere, Step::forward(Id::NONE), Sight::Whole);
        }
        let start = start.unwrap_or(Spots::from([Spot::Anywhere]));
        let search = Search { path: path.clone(), start: start.clone(), is_backward, sight };
        let reached = self.searches.get(&search).cloned().unwrap_or_else(|| {
            let mut reached = path.explore(start.iter().copied(), is_backward, |spot, step| {
                // Queries are often written to go on from a class or a property that the data has.
                let is_widened = matches!(spot, Spot::Subject | Spot::Value) && step.predicate != Id::NONE;
                self.step(if is_widened { Spot::Named } else { spot }, step, sight)
            });
            reached.insert(Spot::Value);
            self.searches.insert(search, reached.clone());
            reached
        });
        bind(bound, ends[usize::from(is_backward)], start);
        bind(bound, ends[usize::from(!is_backward)], reached);
    }
}

/// A variable that is bound already keeps its spots.
fn bind(bound: &mut Bindings, place: Place, spots: Spots) {
    if let Place::Variable(slot) = place {
        bound.entry(slot).or_insert(spots);
    }
}

struct Query<'q> {
    plan: &'q Plan,
    /// The variables that only one pattern has, and whose values nothing counts.
    unused: Set<Slot>,
}

impl<'q> Query<'q> {
    fn new(plan: &'q Plan) -> Self {
        let mut elsewhere: Set<Slot> = plan.template.iter().flatten().filter_map(|place| place.slot()).collect();
        elsewhere.extend(plan.pre_bound().iter().chain(plan.columns()));
        let (mut unused, mut may_count) = (Set::default(), !plan.fresh.is_empty());
        plan.body().each(&mut |op| {
            may_count |= matches!(op, Op::Table(_));
            match op {
                Op::Triple(_) | Op::Path(..) | Op::Graph(..) => {
                    let slots = op.places().iter().filter_map(|place| place.slot());
                    elsewhere.extend(slots.filter(|&slot| !unused.insert(slot)));
                }
                Op::Values(slots, _) => elsewhere.extend(slots),
                Op::Bind(slot, _) => _ = elsewhere.insert(*slot),
                _ => {}
            }
        });
        plan.root.each(&mut |op| {
            for expression in op.parts().1 {
                expression.each(&mut |part| {
                    if !matches!(part, Expr::Exists(..) | Expr::Apply(..)) {
                        elsewhere.extend(part.mentions());
                    }
                });
            }
        });
        unused.retain(|slot| !may_count && !elsewhere.contains(slot));
        Self { plan, unused }
    }

    fn is_unused(&self, place: Place) -> bool {
        place.slot().is_some_and(|slot| self.unused.contains(&slot))
    }

    /// None for a variable that may be unbound.
    fn spots(&self, place: Place, bound: &Bindings) -> Option<Spots> {
        match self.plan.constant(place) {
            Some(term) => Some(Spots::from([Spot::Node(term)])),
            None => bound.get(&place.slot()?).cloned(),
        }
    }
}
