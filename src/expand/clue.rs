//! Where a solver could learn the exact repair of an injection.
//!
//! Each edit is judged by what is left to see once all are made, and the hardest decides. An edit is never its own
//! evidence, and nothing here reads an operation's `detail` or asks whether some repairer succeeds.

use crate::{
    edit::{Operation, Polarity},
    engine::Validator,
    query::{Link, Step},
    rdf::{Delta, Id, Triple},
    record::Clue,
    shapes::{Check, ConstraintId, Pair},
    solve::{Habits, Resemblance, are_namesakes, has_twin, resemblance},
};

/// Among more values than this, a surplus one is not looked for.
const RIVALS: usize = 16;

/// One injection, and the reference that it edits.
pub struct Scene<'a> {
    pub validator: &'a Validator<'a>,
    pub habits: &'a Habits<'a>,
    pub focus: Id,
    pub target: ConstraintId,
    /// The result's path, where that is not its shape's.
    pub path: Option<Id>,
    pub edits: &'a Delta<Triple>,
}

/// A triple, seen from the node that the operation is about, if that is one of its ends.
fn link_of(operation: &Operation, triple: Triple) -> Link {
    Link::new(triple, triple.o == operation.node && triple.s != operation.node)
}

impl Scene<'_> {
    pub fn clue(&self, operations: &[Operation]) -> Clue {
        let mut hardest = Clue::Report;
        for operation in operations {
            let deleted = operation.edits.delete.iter().map(|&triple| self.to_restore(operation, triple));
            for clue in deleted.chain(operation.edits.add.iter().map(|&triple| self.to_delete(operation, triple))) {
                if clue == Clue::None {
                    return clue;
                }
                hardest = hardest.max(clue);
            }
        }
        hardest
    }

    fn check(&self, constraint: ConstraintId) -> &Check {
        &self.validator.program.shapes[constraint].check
    }

    /// The triple of `others` that differs from this one at one end, and whether that end is the subject.
    fn counterpart(triple: Triple, others: &[Triple]) -> Option<(Triple, bool)> {
        let alike = || others.iter().copied().filter(|other| other.p == triple.p);
        let found = alike().find(|other| other.s == triple.s).or_else(|| alike().find(|other| other.o == triple.o))?;
        Some((found, found.s != triple.s))
    }

    fn to_restore(&self, operation: &Operation, triple: Triple) -> Clue {
        let replaced = Self::counterpart(triple, &operation.edits.add);
        let link = replaced.map_or_else(|| link_of(operation, triple), |(_, is_inverse)| Link::new(triple, is_inverse));
        if replaced.is_some_and(|(wrong, _)| self.gives_away(link.step.ends(wrong).1, link)) {
            Clue::Value
        } else if operation.constraint.is_some_and(|constraint| self.is_dictated(constraint, link)) {
            Clue::Shapes
        } else if self.is_expected(link) || self.is_only_candidate(link) || self.is_copied(operation, link) {
            Clue::Graph
        } else {
            Clue::None
        }
    }

    /// Whether the lost value can be read off the wrong one.
    fn gives_away(&self, wrong: Id, lost: Link) -> bool {
        let terms = self.validator.view.terms;
        match resemblance(terms, wrong, lost.value) {
            Some(Resemblance::Rewritten) => true,
            // A real node with a similar name does not look like a slip.
            Some(_) if self.occurs(wrong, 0) => false,
            Some(Resemblance::Slip) => self.occurs(lost.value, 1),
            Some(Resemblance::LostDigit) => self.occurs(lost.value, 1) && !has_twin(terms, wrong, lost.value),
            None => {
                self.edits.add.iter().any(|inner| (inner.s, inner.o) == (wrong, lost.value) && !self.occurs(wrong, 0))
            }
        }
    }

    /// Whether a term is in the background, or in the data apart from its deleted triples, of which there are `least`
    /// or more.
    fn occurs(&self, term: Id, least: usize) -> bool {
        let store = self.validator.view.store;
        let uses = store.own.degree(term);
        let deleted = || self.edits.delete.iter().filter(|triple| triple.s == term || triple.o == term).count();
        uses > least && uses > deleted() || store.background.has_node(term)
    }

    /// Whether the broken constraint's shape names the value, and no other.
    fn is_dictated(&self, constraint: ConstraintId, lost: Link) -> bool {
        let (shapes, terms) = (&self.validator.program.shapes, self.validator.view.terms);
        let is_typing = lost.step == Step::forward(terms.vocab().rdf_type);
        let names = |&own: &ConstraintId| match self.check(own) {
            Check::HasValue(value) => *value == lost.value,
            Check::In(members) => members[..] == [lost.value],
            Check::Class(class) => is_typing && *class == lost.value && own == constraint,
            _ => false,
        };
        // Under a choice, another branch would do as well.
        let is_choice =
            matches!(self.check(self.target), Check::Or(branches) | Check::Xone(branches) if branches.len() > 1);
        let held = self.check(constraint).shapes().iter().take(1).filter(|&&shape| shapes[shape].path.is_none());
        let held = held.filter(|_| matches!(self.check(constraint), Check::Qualified { .. } | Check::Node(_)));
        !is_choice
            && shapes
                .source(constraint)
                .constraints
                .iter()
                .chain(held.flat_map(|&shape| &shapes[shape].constraints))
                .any(names)
    }

    /// Whether the rest of the graph vouches for a link: similar nodes have its value, a link that goes with it is
    /// there, or the node is named after its class.
    fn is_expected(&self, Link { node, step, value }: Link) -> bool {
        let (terms, own) = (self.validator.view.terms, &self.validator.view.store.own);
        let remains = |triple| own.contains(triple) && !self.edits.delete.contains(&triple);
        self.habits.expects(terms, node, step, value)
            || self.habits.echoes(terms, step).iter().any(|echo| remains(echo.triple(node, value)))
            || step.predicate == terms.vocab().rdf_type && are_namesakes(terms, node, value)
    }

    /// Whether the value is left without a link that its kind has, and no other node is as good a fit.
    fn is_only_candidate(&self, Link { node, step, value }: Link) -> bool {
        let (terms, own) = (self.validator.view.terms, &self.validator.view.store.own);
        if own.properties(value).is_empty() || !self.occurs(value, 1) || self.habits.holders(step, value).len() > 1 {
            return false;
        }
        // One that nothing at all links to stands out among other kinds.
        let like = (own.referrers(value).len() == usize::from(!step.is_inverse)).then_some(value);
        self.habits.vacant(terms, step, like).next().is_none() || are_namesakes(terms, node, value)
    }

    /// Under `sh:equals`, the other property still has the value.
    fn is_copied(&self, operation: &Operation, lost: Link) -> bool {
        let is_equality = |constraint| matches!(self.check(constraint), Check::Pair(Pair::Equals, _));
        operation.constraint.is_some_and(is_equality) && self.occurs(lost.value, 1)
    }

    fn to_delete(&self, operation: &Operation, triple: Triple) -> Clue {
        // It asserts what was true already, and nothing speaks against it.
        let Some(constraint) = operation.constraint else { return Clue::None };
        let (check, link) = (self.check(constraint), link_of(operation, triple));
        let is_on_new_node = triple.s != operation.node && self.validator.view.terms.is_new(triple.s);
        if !operation.edits.delete.is_empty()
            && (is_on_new_node || Self::counterpart(triple, &operation.edits.delete).is_some())
        {
            // It makes way for the lost value, which is judged on its own.
            return Clue::Report;
        }
        if is_on_new_node && !link.step.is_inverse {
            // It goes with the link to its node, but the report does not name it.
            return Clue::Graph;
        }
        let is_judged = operation.polarity == Polarity::Violate && check.is_per_value() && !check.is_opaque();
        let is_target = (operation.node, constraint) == (self.focus, self.target);
        match check {
            _ if is_target && self.is_named(triple) => Clue::Report,
            _ if is_judged || matches!(self.check(self.target), Check::Not(_)) => Clue::Shapes,
            Check::Count(bound) | Check::Qualified { bound, .. } if bound.number() == 0 => Clue::Shapes,
            Check::Count(_) if is_target && self.fails_beside(constraint, link.value) => Clue::Report,
            _ if self.stands_out(link) => Clue::Graph,
            _ => Clue::None,
        }
    }

    /// Whether the target's results have a value, and the triple is on the path to it.
    fn is_named(&self, triple: Triple) -> bool {
        let (program, check) = (self.validator.program, self.check(self.target));
        let path = program.path(program.shapes[self.target].shape);
        match check {
            _ if check.is_closed() => path.is_none(),
            Check::Select(_) if self.path.is_some() => self.path == Some(triple.p) && triple.s == self.focus,
            _ if check.is_per_value() || matches!(check, Check::Select(_) | Check::Pair(..)) => {
                path.is_some_and(|path| path.steps().any(|(_, step)| step.predicate == triple.p))
            }
            _ => false,
        }
    }

    /// Whether a surplus value fails another constraint of the shape too, whose result then names it.
    fn fails_beside(&self, constraint: ConstraintId, value: Id) -> bool {
        let others = self.validator.program.shapes.source(constraint).constraints.iter();
        // A term of the graph was chosen because it passes.
        self.validator.view.terms.is_new(value)
            && self.edits.len() == 1
            && others
                .filter(|&&other| self.check(other).is_per_value())
                .any(|&other| !self.validator.passes(self.focus, other, value))
    }

    /// Whether the graph tells an added value from those that the node had.
    fn stands_out(&self, added: Link) -> bool {
        let (terms, Link { node, step, .. }) = (self.validator.view.terms, added);
        let kept = self.habits.values(node, step);
        if kept.is_empty() {
            // Of several new values, a solver would keep as many as are allowed.
            return self.edits.add.len() == 1;
        }
        if kept.len() > RIVALS || self.is_expected(added) {
            return false;
        }
        let is_borrowed = !self.habits.holders(step, added.value).is_empty() && self.habits.is_exclusive(terms, step);
        kept.iter().all(|&(_, value)| {
            is_borrowed && self.habits.holders(step, value).len() == 1
                || self.is_expected(Link { value, ..added })
                || are_namesakes(terms, node, value) && !are_namesakes(terms, node, added.value)
        })
    }
}
