//! Where a solver could learn the exact repair of an injection, and from which triples.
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

/// A clue, and what it rests on.
pub struct Grounds {
    pub clue: Clue,
    /// Triples of the broken graph or the background.
    pub evidence: Vec<Triple>,
}

impl Grounds {
    pub fn graph(evidence: Vec<Triple>) -> Self {
        Self { clue: Clue::Graph, evidence }
    }

    fn of_evidence(evidence: Option<Vec<Triple>>) -> Self {
        evidence.map_or(Clue::None.into(), Self::graph)
    }
}

impl From<Clue> for Grounds {
    fn from(clue: Clue) -> Self {
        Self { clue, evidence: Vec::new() }
    }
}

/// What one part of an injection changes.
#[derive(PartialEq)]
enum Change {
    /// One term takes the place of another, in any number of triples.
    Term(Id, Id),
    /// A new node, with all that is said of it.
    Node(Id),
    Triple(Triple),
}

impl Scene<'_> {
    pub fn grounds(&self, operations: &[Operation]) -> Grounds {
        let mut all = Grounds::from(Clue::Report);
        for operation in operations {
            let deleted = operation.edits.delete.iter().map(|&triple| self.to_restore(operation, triple));
            for own in deleted.chain(operation.edits.add.iter().map(|&triple| self.to_delete(operation, triple))) {
                if own.clue == Clue::None {
                    return own;
                }
                all.clue = all.clue.max(own.clue);
                all.evidence.extend(own.evidence);
            }
        }
        let is_spoilt = all.evidence.iter().any(|triple| self.edits.delete.contains(triple));
        // All the parts are needed to fail the target. So once one is undone, nothing points to the others.
        if is_spoilt || all.clue > Clue::Report && self.has_several_parts() { Clue::None.into() } else { all }
    }

    fn has_several_parts(&self) -> bool {
        let (Delta { delete, add }, terms) = (self.edits, self.validator.view.terms);
        let deleted = delete.iter().map(|&old| match Self::counterpart(old, add) {
            Some((new, true)) => Change::Term(old.s, new.s),
            Some((new, false)) => Change::Term(old.o, new.o),
            None => Change::Triple(old),
        });
        let hangs_on_another = |new: &Triple| terms.is_new(new.s) && add.iter().any(|other| other.o == new.s);
        let added = add.iter().filter(|&new| Self::counterpart(*new, delete).is_none() && !hangs_on_another(new));
        let added = added.map(|&new| if terms.is_new(new.s) { Change::Node(new.s) } else { Change::Triple(new) });
        let mut changes = deleted.chain(added);
        changes.next().is_some_and(|first| changes.any(|other| other != first))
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

    fn to_restore(&self, operation: &Operation, triple: Triple) -> Grounds {
        let replaced = Self::counterpart(triple, &operation.edits.add);
        let link = replaced.map_or_else(|| link_of(operation, triple), |(_, is_inverse)| Link::new(triple, is_inverse));
        if replaced.is_some_and(|(wrong, _)| self.gives_away(link.step.ends(wrong).1, link)) {
            Clue::Value.into()
        } else if operation.constraint.is_some_and(|constraint| self.is_dictated(constraint, link)) {
            Clue::Shapes.into()
        } else {
            let line = self.voucher(link).or_else(|| self.only_candidate(link)).or_else(|| self.copy(operation, link));
            Grounds::of_evidence(line.map(|line| vec![line]))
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

    /// A triple that vouches for a link: one that goes with it, that of a similar node with its value, or one that
    /// shows the class which the node is named after.
    fn voucher(&self, Link { node, step, value }: Link) -> Option<Triple> {
        let (terms, store) = (self.validator.view.terms, self.validator.view.store);
        let mut echoes = self.habits.echoes(terms, step).iter().map(|echo| echo.triple(node, value));
        if let Some(echo) = echoes.find(|&echo| self.remains(echo)) {
            return Some(echo);
        }
        if self.habits.expects(terms, node, step, value) {
            return self.habits.witness(terms, node, step, value);
        }
        if step.predicate != terms.vocab().rdf_type || !are_namesakes(terms, node, value) {
            return None;
        }
        let instances = self.habits.holders(step, value).iter().filter(|holder| holder.1 != node);
        let declarations = store.background.objects(value, step.predicate).filter(|&class| !terms.is_blank(class));
        let declarations = declarations.map(|class| Triple::new(value, step.predicate, class));
        instances.map(|holder| step.triple(holder.1, value)).chain(declarations).next()
    }

    fn remains(&self, triple: Triple) -> bool {
        self.validator.view.store.own.contains(triple) && !self.edits.delete.contains(&triple)
    }

    /// A triple that shows the value, if it is left without a link that its kind has and no other node is as good a fit.
    fn only_candidate(&self, Link { node, step, value }: Link) -> Option<Triple> {
        let (terms, own) = (self.validator.view.terms, &self.validator.view.store.own);
        if own.properties(value).is_empty() || !self.occurs(value, 1) || self.habits.holders(step, value).len() > 1 {
            return None;
        }
        // One that nothing at all links to stands out among other kinds.
        let like = (own.referrers(value).len() == usize::from(!step.is_inverse)).then_some(value);
        if self.habits.vacant(terms, step, like).next().is_some() && !are_namesakes(terms, node, value) {
            return None;
        }
        let typed = terms.vocab().rdf_type;
        let pairs = own.objects(value, typed).map(|class| (typed, class)).chain(own.properties(value).iter().copied());
        pairs.map(|(p, o)| Triple::new(value, p, o)).find(|&triple| self.remains(triple))
    }

    /// Under `sh:equals`, the triple by which the other property still has the value.
    fn copy(&self, operation: &Operation, lost: Link) -> Option<Triple> {
        let Check::Pair(Pair::Equals, other) = *self.check(operation.constraint?) else { return None };
        let constraint = &self.validator.program.shapes[operation.constraint?];
        let (view, path) = (self.validator.view, self.validator.program.path(constraint.shape));
        let route = path.and_then(|path| path.route(view, operation.node, lost.value)).unwrap_or_default();
        let mut copies = [Triple::new(operation.node, other, lost.value)].into_iter().chain(route.last().copied());
        copies.find(|&triple| self.remains(triple))
    }

    fn to_delete(&self, operation: &Operation, triple: Triple) -> Grounds {
        // It asserts what was true already, and nothing speaks against it.
        let Some(constraint) = operation.constraint else { return Clue::None.into() };
        let (check, link) = (self.check(constraint), link_of(operation, triple));
        let is_on_new_node = triple.s != operation.node && self.validator.view.terms.is_new(triple.s);
        if !operation.edits.delete.is_empty()
            && (is_on_new_node || Self::counterpart(triple, &operation.edits.delete).is_some())
        {
            // It makes way for the lost value, which is judged on its own.
            return Clue::Report.into();
        }
        if is_on_new_node && !link.step.is_inverse {
            // It goes with the link to its node, but the report does not name it.
            return Grounds::graph(vec![triple]);
        }
        let is_judged = operation.polarity == Polarity::Violate && check.is_per_value() && !check.is_opaque();
        let is_target = (operation.node, constraint) == (self.focus, self.target);
        match check {
            _ if is_target && self.is_named(triple) => Clue::Report.into(),
            _ if is_judged || matches!(self.check(self.target), Check::Not(_)) => Clue::Shapes.into(),
            Check::Count(bound) | Check::Qualified { bound, .. } if bound.number() == 0 => Clue::Shapes.into(),
            Check::Count(_) if is_target && self.fails_beside(constraint, link.value) => Clue::Report.into(),
            _ => Grounds::of_evidence(self.contrast(link)),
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

    /// The triples that tell an added value from those that the node had, if any do.
    fn contrast(&self, added: Link) -> Option<Vec<Triple>> {
        let (terms, Link { node, step, .. }) = (self.validator.view.terms, added);
        let (kept, mut evidence) = (self.habits.values(node, step), vec![added.triple()]);
        if kept.is_empty() {
            // Of several new values, a solver would keep as many as are allowed.
            return (self.edits.add.len() == 1).then_some(evidence);
        }
        if kept.len() > RIVALS || self.voucher(added).is_some() {
            return None;
        }
        let owner = self.habits.holders(step, added.value).first().filter(|_| self.habits.is_exclusive(terms, step));
        for &(_, value) in kept {
            let link = Link { value, ..added };
            evidence.push(link.triple());
            if are_namesakes(terms, node, value) && !are_namesakes(terms, node, added.value) {
                continue;
            }
            let owned = owner.filter(|_| self.habits.holders(step, value).len() == 1);
            evidence.push(owned.map(|owner| step.triple(owner.1, added.value)).or_else(|| self.voucher(link))?);
        }
        Some(evidence)
    }
}
