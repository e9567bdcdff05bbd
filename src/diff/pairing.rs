//! Walks down both versions side by side, and cancels what both ask of the same nodes.

use super::version::Version;
use crate::{
    find::{Axiom, Formula},
    rdf::Id,
    shapes::{Check, ConstraintId, Severity, ShapeId},
    support::{Map, Set},
};

/// A constraint of the rejecting version, and the way to it from a target.
#[derive(Clone)]
pub struct Site {
    pub axiom: Axiom,
    /// The uses of `sh:property`, `sh:node` and `sh:and` that lead to it, from the outermost.
    pub holders: Vec<ConstraintId>,
    pub constraint: ConstraintId,
}

/// Something that the rejecting version asks of some nodes, and the accepting one does not ask in those words.
pub struct Demand {
    pub site: Site,
    pub formula: Formula,
    /// What the accepting version asks of these nodes, if a path lies between them and the focus.
    pub granted: Option<Formula>,
    /// Its constraint of the same kind on the same path, if it has just one.
    pub counterpart: Option<ConstraintId>,
}

/// A constraint that both have, and that the rejecting version reports with another severity, and no lower one.
pub struct Regrading {
    pub site: Site,
    pub accepting: Id,
    pub rejecting: Id,
}

#[derive(Default)]
pub struct Unpaired {
    pub demands: Vec<Demand>,
    /// Shapes that were passed over, since they had been walked beside the same shapes of the accepting version. They
    /// hold if each demand follows from what is granted, whatever the way to it.
    pub repeats: Vec<Demand>,
    pub regradings: Vec<Regrading>,
}

/// A shape that some nodes are held to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Use {
    shape: ShapeId,
    /// If the shape is nested, the severity with which its failures are reported, and the IRI of that.
    reported: Option<(Severity, Id)>,
}

impl Use {
    /// How a failure of one of its constraints is reported. `None` for a `sh:property` whose constraints report for
    /// themselves.
    fn report(self, version: &Version, constraint: ConstraintId) -> Option<(Severity, Id)> {
        let shapes = version.shapes;
        let own = || (shapes.severity(constraint, version.terms), shapes.severity_term(constraint));
        self.reported.or_else(|| (!matches!(shapes[constraint].check, Check::Property(_))).then(own))
    }

    /// The shapes that a constraint holds each value to.
    fn held(self, version: &Version, constraint: ConstraintId) -> Vec<Self> {
        match &version.shapes[constraint].check {
            check if check.is_conjunction() => {
                check.shapes().iter().map(|&shape| Self { shape, reported: self.report(version, constraint) }).collect()
            }
            _ => Vec::new(),
        }
    }

    fn formula(self, version: &Version, least: Severity) -> Formula {
        match self.reported {
            None => version.translation.reports_nothing(self.shape, least),
            Some((severity, _)) if severity >= least => version.translation.conforms(self.shape),
            Some(_) => Formula::TRUE,
        }
    }
}

/// What the accepting version asks of some nodes.
struct Granted {
    /// Sorted.
    uses: Vec<Use>,
    /// Those, and the shapes that they hold the very same nodes to.
    reached: Vec<Use>,
    /// The worst report that a failure of each formula gets.
    reports: Map<Formula, (Severity, Id)>,
    /// The target that selects the nodes, if no path lies between.
    selects: Option<Formula>,
}

impl Granted {
    fn new(version: &Version, mut uses: Vec<Use>, selects: Option<Formula>) -> Self {
        uses.sort_unstable();
        uses.dedup();
        let (mut reached, mut reports) = (Vec::new(), Map::<Formula, (Severity, Id)>::default());
        let (mut pending, mut seen) = (uses.clone(), Set::default());
        while let Some(next) = pending.pop() {
            if !seen.insert(next) {
                continue;
            }
            reached.push(next);
            for &constraint in &version.shapes[next.shape].constraints {
                if let Some(report) = next.report(version, constraint) {
                    let worst = reports.entry(version.translation.constraint(constraint)).or_insert(report);
                    *worst = report.max(*worst);
                }
                if version.shapes[next.shape].path.is_none() {
                    pending.extend(next.held(version, constraint));
                }
            }
        }
        Self { uses, reached, reports, selects }
    }
}

struct Walk<'w, 'a> {
    accepting: &'w Version<'a>,
    rejecting: &'w Version<'a>,
    least: Severity,
    axiom: Axiom,
    holders: Vec<ConstraintId>,
    walked: &'w mut Set<(Use, Vec<Use>, Option<Formula>)>,
    unpaired: &'w mut Unpaired,
}

pub fn pair<'a>(accepting: &Version<'a>, rejecting: &Version<'a>, least: Severity) -> Unpaired {
    let mut selected = Map::<Formula, Vec<Use>>::default();
    for axiom in accepting.prover.premises(least).theory.axioms() {
        selected.entry(axiom.selects).or_default().push(Use { shape: axiom.shape, reported: None });
    }
    let (mut walked, mut unpaired) = (Set::default(), Unpaired::default());
    for &axiom in rejecting.prover.premises(least).theory.axioms() {
        let uses = selected.get(&axiom.selects).cloned().unwrap_or_default();
        let (walked, unpaired) = (&mut walked, &mut unpaired);
        let mut walk = Walk { accepting, rejecting, least, axiom, holders: Vec::new(), walked, unpaired };
        walk.shape(Use { shape: axiom.shape, reported: None }, &Granted::new(accepting, uses, Some(axiom.selects)));
    }
    unpaired
}

impl Walk<'_, '_> {
    /// Says whether the shape had been walked beside the same shapes before.
    fn shape(&mut self, own: Use, granted: &Granted) -> bool {
        let is_new = self.walked.insert((own, granted.uses.clone(), granted.selects));
        if is_new {
            for &constraint in &self.rejecting.shapes[own.shape].constraints {
                self.constraint(own, constraint, granted);
            }
        }
        !is_new
    }

    fn site(&self, constraint: ConstraintId) -> Site {
        Site { axiom: self.axiom, holders: self.holders.clone(), constraint }
    }

    fn constraint(&mut self, own: Use, constraint: ConstraintId, granted: &Granted) {
        let (formula, held) = (self.rejecting.translation.constraint(constraint), own.held(self.rejecting, constraint));
        if formula == Formula::TRUE {
            return;
        }
        if let Some((severity, term)) = own.report(self.rejecting, constraint) {
            let other = granted.reports.get(&formula).copied();
            if severity < self.least {
                return;
            }
            if let Some((_, accepting)) = other.filter(|&other| (severity, term) > other) {
                self.unpaired.regradings.push(Regrading { site: self.site(constraint), accepting, rejecting: term });
            }
            if other.is_some_and(|(other, _)| other >= self.least) {
                return;
            }
        }
        if held.is_empty() {
            let demand = self.demand(constraint, formula, granted);
            return self.unpaired.demands.push(demand);
        }
        let beyond = self.rejecting.shapes[own.shape].path.map(|_| self.beyond(own.shape, granted));
        let inside = beyond.as_ref().unwrap_or(granted);
        for next in held {
            let whole = self.rejecting.translation.all(own.shape, next.formula(self.rejecting, self.least));
            if self.is_newly_held(constraint, next.shape, inside) {
                let demand = self.demand(constraint, whole, granted);
                self.unpaired.demands.push(demand);
                continue;
            }
            self.holders.push(constraint);
            let is_repeat = self.shape(next, inside);
            self.holders.pop();
            if is_repeat && inside.selects.is_none() {
                let repeat = self.demand(constraint, whole, granted);
                self.unpaired.repeats.push(repeat);
            }
        }
    }

    /// Whether a `sh:node` brings in a named shape that both versions have, or one for values that had none. That is one
    /// change, however much the shape asks.
    fn is_newly_held(&self, constraint: ConstraintId, held: ShapeId, inside: &Granted) -> bool {
        let node = self.rejecting.shapes[held].node;
        let is_new = match self.accepting.named.get(&node) {
            Some(&namesake) => !inside.reached.iter().any(|other| other.shape == namesake),
            None => self.rejecting.named.contains_key(&node) && inside.selects.is_none() && inside.uses.is_empty(),
        };
        is_new && matches!(self.rejecting.shapes[constraint].check, Check::Node(_))
    }

    /// The constraints of the accepting version that have the path of a shape of the rejecting one.
    fn alongside(&self, shape: ShapeId, granted: &Granted) -> Vec<(Use, ConstraintId)> {
        let (shapes, path) = (self.accepting.shapes, self.rejecting.shapes.path_of(shape));
        let uses = granted.reached.iter().filter(|other| shapes.path_of(other.shape) == path);
        uses.flat_map(|&other| shapes[other.shape].constraints.iter().map(move |&own| (other, own))).collect()
    }

    /// What the accepting version asks of the values of a shape's path.
    fn beyond(&self, shape: ShapeId, granted: &Granted) -> Granted {
        let alongside = self.alongside(shape, granted).into_iter();
        Granted::new(self.accepting, alongside.flat_map(|(other, own)| other.held(self.accepting, own)).collect(), None)
    }

    fn demand(&self, constraint: ConstraintId, formula: Formula, granted: &Granted) -> Demand {
        let (own, formulas) = (&self.rejecting.shapes[constraint], &self.rejecting.translation.logic.formulas);
        let others = self.alongside(own.shape, granted).into_iter().map(|(_, other)| other);
        let mut alike = others.filter(|&other| self.accepting.shapes[other].check.component() == own.check.component());
        let asks_something = |only| self.accepting.translation.constraint(only) != Formula::TRUE;
        let counterpart = alike.next().filter(|&only| alike.next().is_none() && asks_something(only));
        let uses = granted.uses.iter().map(|other| other.formula(self.accepting, self.least));
        let granted = granted.selects.is_none().then(|| formulas.and(uses));
        Demand { site: self.site(constraint), formula, granted, counterpart }
    }
}
