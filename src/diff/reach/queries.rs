//! The part of the walk that goes through a query.

use super::{Sight, Spot, Spots, Walk};
use crate::{
    query::{Automaton, Expr, Op, Place, Plan, Slot, Step},
    rdf::Id,
    shapes::Path,
    support::{Map, Set},
};

/// Of the variables that are sure to be bound.
type Bindings = Map<Slot, Spots>;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Search {
    path: Automaton,
    start: Spots,
    is_backward: bool,
    sight: Sight,
}

impl Walk<'_> {
    pub(super) fn query(&mut self, plan: &Plan, arguments: &Spots) {
        let mut bound: Bindings = (0..plan.arguments).map(|slot| (slot, arguments.clone())).collect();
        self.run(&Query::new(plan), &plan.root, &mut bound);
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
            Op::All(ops) => {
                // A path with both ends open comes last, since what it is joined with may bind one.
                let mut postponed = Vec::new();
                for op in ops {
                    match op {
                        Op::Path(ends, _) if ends.iter().all(|&end| query.spots(end, bound).is_none()) => {
                            postponed.push(op)
                        }
                        _ => self.run(query, op, bound),
                    }
                }
                postponed.into_iter().for_each(|op| self.run(query, op, bound));
            }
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
