//! From constraints, shapes and targets to formulas, with or without one edit.

use super::{
    context::Logic,
    formula::{Approximation, Form, Formula, Formulas, Related, Relation, Signed},
    lists::Lists,
    outline::outline,
    paths::step_of,
};
use crate::{
    engine::Model,
    find::terms::{NAMESPACE, Test},
    query::Step,
    rdf::{Id, Kind, literal},
    shapes::{Bound, Check, Comparison, ConstraintId, Pair, Path, QueryId, Severity, ShapeId, Shapes, Target},
    support::{Map, limits},
};
use std::{
    cell::RefCell,
    collections::{BTreeMap, VecDeque},
};

/// A change to the shapes.
#[derive(Clone, Debug)]
pub enum Edit {
    Delete(Vec<ConstraintId>),
    Replace(ConstraintId, Formula),
    Add(ShapeId, Formula),
    Path(ShapeId, Path),
    Untarget(ShapeId, Target),
}

impl Edit {
    /// The constraints that no longer apply as they were written.
    pub fn removed(&self) -> &[ConstraintId] {
        match self {
            Self::Delete(constraints) => constraints,
            Self::Replace(constraint, _) => std::slice::from_ref(constraint),
            Self::Add(..) | Self::Path(..) | Self::Untarget(..) => &[],
        }
    }

    pub fn shapes(&self, shapes: &Shapes) -> Vec<ShapeId> {
        match self {
            Self::Add(shape, _) | Self::Path(shape, _) | Self::Untarget(shape, _) => vec![*shape],
            _ => self.removed().iter().map(|&constraint| shapes[constraint].shape).collect(),
        }
    }
}

/// What the validator is to be asked about an opaque formula.
#[derive(Clone, Copy)]
pub enum Meaning {
    /// Whether the constraint holds at the node.
    Holds(ConstraintId),
    /// Whether the node passes it as a value.
    Passes(ConstraintId),
    Selects(Target),
}

struct Edited<'a> {
    original: &'a Translation<'a>,
    edit: &'a Edit,
    /// The shapes whose verdicts it can change, each with how far above the edit it is.
    above: Map<ShapeId, usize>,
}

/// Which constraints of a shape count.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
enum Counting {
    /// All, as where the shape is nested.
    Conforms,
    /// Those whose results have this severity or a worse one.
    Reports(Severity),
}

pub struct Translation<'a> {
    pub logic: &'a Logic<'a>,
    pub model: &'a Model,
    pub shapes: &'a Shapes,
    formulas: &'a Formulas,
    number: u32,
    edited: Option<Edited<'a>>,
    /// A hash of what each shape on a cycle unfolds to.
    unfoldings: RefCell<Map<ShapeId, u64>>,
    of_shapes: RefCell<Map<(ShapeId, Counting), Formula>>,
    of_constraints: RefCell<Map<ConstraintId, Formula>>,
    meanings: RefCell<Map<Formula, Meaning>>,
}

impl<'a> Translation<'a> {
    pub fn new(logic: &'a Logic<'a>, model: &'a Model) -> Self {
        Self {
            logic,
            model,
            shapes: &model.program.shapes,
            formulas: &logic.formulas,
            number: logic.next_translation(),
            edited: None,
            unfoldings: RefCell::default(),
            of_shapes: RefCell::default(),
            of_constraints: RefCell::default(),
            meanings: RefCell::default(),
        }
    }

    /// The same shapes after an edit. Only what lies above the edit is translated again.
    pub fn edited(&'a self, edit: &'a Edit) -> Self {
        let mut above = Map::default();
        let mut pending: VecDeque<(ShapeId, usize)> =
            edit.shapes(self.shapes).into_iter().map(|own| (own, 0)).collect();
        while let Some((shape, depth)) = pending.pop_front().filter(|_| !matches!(edit, Edit::Untarget(..))) {
            if above.try_insert(shape, depth).is_ok() {
                pending.extend(self.shapes[shape].users.iter().map(|&user| (self.shapes[user].shape, depth + 1)));
            }
        }
        Self { edited: Some(Edited { original: self, edit, above }), ..Self::new(self.logic, self.model) }
    }

    pub fn edit(&self) -> Option<&'a Edit> {
        self.edited.as_ref().map(|edited| edited.edit)
    }

    /// The shapes whose results or foci the edit can change, in order.
    pub fn affected(&self) -> Vec<ShapeId> {
        let Some(Edited { edit, above, .. }) = &self.edited else { return Vec::new() };
        let selecting = above.keys().flat_map(|&shape| &self.shapes[shape].selects_for);
        let mut affected: Vec<ShapeId> =
            above.keys().chain(selecting).copied().chain(edit.shapes(self.shapes)).collect();
        affected.sort_unstable();
        affected.dedup();
        affected
    }

    /// How many shapes lie between the edit and one that it affects.
    pub fn distance(&self, shape: ShapeId) -> usize {
        self.edited.as_ref().and_then(|edited| edited.above.get(&shape)).copied().unwrap_or(0)
    }

    /// The translation that has the shape as it is here.
    fn home(&self, shape: ShapeId) -> &Self {
        match &self.edited {
            Some(edited) if !edited.above.contains_key(&shape) => edited.original,
            _ => self,
        }
    }

    pub fn meaning(&self, formula: Formula) -> Option<Meaning> {
        let own = self.meanings.borrow().get(&formula.positive()).copied();
        own.or_else(|| self.edited.as_ref()?.original.meaning(formula))
    }

    /// A node conforms to the shape.
    pub fn conforms(&self, shape: ShapeId) -> Formula {
        self.home(shape).of_shape(shape, Counting::Conforms)
    }

    /// As a focus of the shape, a node gets no result of this severity or a worse one.
    pub fn reports_nothing(&self, shape: ShapeId, least: Severity) -> Formula {
        self.home(shape).of_shape(shape, Counting::Reports(least))
    }

    fn of_shape(&self, shape: ShapeId, counting: Counting) -> Formula {
        if let Some(&known) = self.of_shapes.borrow().get(&(shape, counting)) {
            return known;
        }
        let define = |name| self.formulas.recursive(name, |_| self.conjunction(shape, counting));
        let formula = match self.shapes[shape].cycle.filter(|_| self.closes_cycle(shape, counting)) {
            None => self.conjunction(shape, counting),
            Some(cycle) if self.edited.is_none() && counting == Counting::Conforms => {
                define(format!("the shape {:x}", self.unfolding(shape, cycle)))
            }
            Some(_) => define(format!("{shape:?} {counting:?} in {}", self.number)),
        };
        self.of_shapes.borrow_mut().insert((shape, counting), formula);
        formula
    }

    /// So a cycle that two versions of the shapes have alike is one formula, whatever its shapes are called.
    fn unfolding(&self, shape: ShapeId, cycle: u32) -> u64 {
        if !self.unfoldings.borrow().contains_key(&shape) {
            let hashes = self.hash_cycle(cycle);
            self.unfoldings.borrow_mut().extend(hashes);
        }
        self.unfoldings.borrow()[&shape]
    }

    /// Each cycle has such a shape. The others are written out, so that more formulas are equal.
    fn closes_cycle(&self, shape: ShapeId, counting: Counting) -> bool {
        let own = &self.shapes[shape];
        let is_nested = |&user: &ConstraintId| !matches!(self.shapes[user].check, Check::Property(_));
        own.cycle.is_some()
            && (own.path.is_some() && self.shapes.properties(shape).next().is_some()
                || counting == Counting::Conforms && own.users.iter().any(is_nested))
    }

    fn conjunction(&self, shape: ShapeId, counting: Counting) -> Formula {
        let mut parts = Vec::new();
        for &constraint in self.shapes[shape].constraints.iter().filter(|&&own| !self.shapes[own].is_advice) {
            match (counting, &self.shapes[constraint].check) {
                (Counting::Reports(least), &Check::Property(held)) if !self.is_removed(constraint) => {
                    parts.push(self.all(shape, self.reports_nothing(held, least)));
                }
                (Counting::Reports(least), _) if self.shapes.severity(constraint, self.logic.terms) < least => {}
                _ => parts.push(self.constraint(constraint)),
            }
        }
        if let Some(&Edit::Add(to, added)) = self.edit()
            && to == shape
        {
            parts.push(added);
        }
        if counting == Counting::Conforms && self.shapes[shape].is_partial {
            let name = format!("what was skipped of {}", self.logic.terms.text(self.shapes[shape].node));
            parts.push(self.formulas.of(Form::Opaque(name)));
        }
        self.formulas.and(parts)
    }

    fn is_removed(&self, constraint: ConstraintId) -> bool {
        self.edit().is_some_and(|edit| edit.removed().contains(&constraint))
    }

    /// The constraint holds at a node.
    pub fn constraint(&self, constraint: ConstraintId) -> Formula {
        let own = &self.shapes[constraint];
        if let Some(Edited { original, edit, above }) = &self.edited {
            let is_rerouted = matches!(edit, Edit::Path(shape, _) if *shape == own.shape) && !own.check.is_opaque();
            match edit {
                Edit::Replace(replaced, formula) if *replaced == constraint => return *formula,
                _ if self.is_removed(constraint) => return Formula::TRUE,
                _ if is_rerouted || own.check.shapes().iter().any(|held| above.contains_key(held)) => {}
                _ => return original.constraint(constraint),
            }
        }
        if let Some(&known) = self.of_constraints.borrow().get(&constraint) {
            return known;
        }
        let formula = self.check(constraint, &own.check);
        self.of_constraints.borrow_mut().insert(constraint, formula);
        formula
    }

    fn path(&self, shape: ShapeId) -> Option<&'a Path> {
        match self.edit() {
            Some(Edit::Path(edited, path)) if *edited == shape => Some(path),
            _ => self.shapes.path_of(shape),
        }
    }

    /// So many value nodes of the shape satisfy the filler.
    pub fn at_least(&self, least: u64, shape: ShapeId, filler: Formula) -> Formula {
        match (self.path(shape), least) {
            (Some(path), _) => self.logic.paths.at_least(self.formulas, least, path, filler),
            (None, 0) => Formula::TRUE,
            (None, 1) => filler,
            (None, _) => Formula::FALSE,
        }
    }

    pub fn all(&self, shape: ShapeId, filler: Formula) -> Formula {
        !self.at_least(1, shape, !filler)
    }

    pub fn count(&self, bound: Bound, shape: ShapeId, filler: Formula) -> Formula {
        match bound {
            Bound::Min(least) => self.at_least(least, shape, filler),
            Bound::Max(most) => !self.at_least(most.saturating_add(1), shape, filler),
        }
    }

    /// The formula of a check in the place of a constraint.
    pub fn check(&self, place: ConstraintId, check: &Check) -> Formula {
        let (formulas, shape) = (self.formulas, self.shapes[place].shape);
        let held = || check.shapes().iter().map(|&held| self.conforms(held));
        let lists = || Lists::new(formulas, self.logic.terms.vocab());
        let each_value = match check {
            Check::Class(_) | Check::AnyClass(_) => {
                formulas.or(check.classes().iter().map(|&class| formulas.of(Form::Class(class))))
            }
            Check::Datatype(_) | Check::AnyDatatype(_) => {
                formulas.or(check.datatypes().iter().map(|&datatype| formulas.test(Test::Datatype(datatype))))
            }
            Check::NodeKind(allowed) => self.of_kinds(allowed.kinds),
            Check::Range(comparison, bound) => formulas.test(Test::Range(*comparison, *bound)),
            Check::Length(bound) => formulas.test(Test::Length(*bound)),
            Check::Pattern(regex) => formulas.test(Test::Pattern(regex.into())),
            Check::SingleLine => formulas.test(Test::SingleLine),
            Check::LanguageIn(ranges) => {
                formulas.or(ranges.iter().map(|range| formulas.test(Test::Language(range.to_ascii_lowercase()))))
            }
            Check::In(members) => formulas.one_of(members.iter().copied()),
            Check::Not(_) => !formulas.and(held()),
            Check::And(_) | Check::Node(_) | Check::Property(_) => formulas.and(held()),
            Check::Or(_) => formulas.or(held()),
            Check::Xone(_) => formulas.exactly_one(&held().collect::<Vec<_>>()),
            Check::Closed(allowed) => formulas.of(Form::Closed(allowed.clone())),
            Check::ClosedByTypes { ignored, by_type } => self.closed_by_types(ignored, by_type),
            Check::Members(_) => formulas.and(held().chain([lists().any()])),
            Check::ListLength(bound) if bound.number() <= limits::EDITED_VALUES => lists().of_length(*bound),
            Check::ListLength(bound) => self.of_lists(place, format!("a list of {bound:?}"), Formula::FALSE),
            Check::UniqueMembers => {
                let likely = [literal::xsd("1", "integer"), literal::string("first"), format!("<{NAMESPACE}member>")];
                let twice = likely.map(|member| lists().starting_twice(self.logic.terms.intern(&member)));
                self.of_lists(place, "a list with unique members".into(), formulas.or(twice))
            }

            Check::Count(bound) => return self.count(*bound, shape, Formula::TRUE),
            Check::HasValue(term) => return self.at_least(1, shape, formulas.is(*term)),
            Check::Qualified { bound, .. } => {
                let counted = held().enumerate().map(|(position, own)| if position == 0 { own } else { !own });
                return self.count(*bound, shape, formulas.and(counted));
            }
            Check::UniqueLang => return self.unique_languages(place),
            Check::Pair(pair, other) => return self.pair(place, *pair, *other),
            Check::Select(validator) | Check::Ask(validator) => return self.query(place, validator.query),
            Check::Expression { expression, .. } => {
                let name = format!("the expression {}", self.expression_name(expression));
                return self.at_focus(place, &name, Approximation::NONE);
            }
        };
        self.all(shape, each_value)
    }

    /// Two of the three kinds are "not the third", which needs no branch.
    pub fn of_kinds(&self, kinds: &[Kind]) -> Formula {
        let is = |kind| self.formulas.test(Test::Kind(kind));
        match kinds {
            [kind] => is(*kind),
            _ => !self
                .formulas
                .or([Kind::Blank, Kind::Iri, Kind::Literal].into_iter().filter(|kind| !kinds.contains(kind)).map(is)),
        }
    }

    fn closed_by_types(&self, ignored: &[Id], by_type: &Map<Id, Vec<Id>>) -> Formula {
        let (formulas, mut allowing) = (self.formulas, BTreeMap::<Id, Vec<Id>>::new());
        // No data can name a blank shape as a type, and its label differs from version to version.
        let (terms, background) = (self.logic.terms, &self.model.store.background);
        let is_typing = |link: Id| [terms.vocab().rdf_type, terms.vocab().sub_class_of].contains(&link);
        let may_be_type = |own: Id| !terms.is_blank(own) || background.referrers(own).iter().any(|it| is_typing(it.0));
        for (&class, predicates) in by_type.iter().filter(|(class, _)| may_be_type(**class)) {
            for predicate in predicates.iter().filter(|predicate| !ignored.contains(predicate)) {
                allowing.entry(*predicate).or_default().push(class);
            }
        }
        let mut allowed: Vec<Id> = allowing.keys().chain(ignored).copied().collect();
        allowed.sort_unstable();
        let typed = Step::forward(self.logic.terms.vocab().rdf_type);
        let conditions = allowing.into_iter().map(|(predicate, classes)| {
            formulas.or([!formulas.has(Step::forward(predicate)), formulas.some(typed, formulas.one_of(classes))])
        });
        formulas.and(conditions.chain([formulas.of(Form::Closed(allowed))]))
    }

    fn opaque(&self, name: String, meaning: Meaning, approximate: impl FnOnce() -> Approximation) -> Formula {
        let formula = self.formulas.approximated(Form::Opaque(name), |_| approximate());
        self.meanings.borrow_mut().entry(formula).or_insert(meaning);
        formula
    }

    fn at_focus(&self, constraint: ConstraintId, name: &str, approximation: Approximation) -> Formula {
        let path = self.shapes.path_of(self.shapes[constraint].shape).map(|path| self.logic.paths.name(path));
        self.opaque(format!("{name} on {path:?}"), Meaning::Holds(constraint), || approximation)
    }

    /// `failing` is a guess at a list that fails.
    fn of_lists(&self, constraint: ConstraintId, name: String, failing: Formula) -> Formula {
        let is_list = Lists::new(self.formulas, self.logic.terms.vocab()).any();
        let necessary = Signed { holds: is_list, fails: Formula::TRUE };
        let guess = Signed { holds: is_list, fails: self.formulas.or([!is_list, failing]) };
        self.opaque(name, Meaning::Passes(constraint), || Approximation { necessary, guess })
    }

    fn step(&self, constraint: ConstraintId) -> Option<Step> {
        self.path(self.shapes[constraint].shape).and_then(step_of)
    }

    fn unique_languages(&self, constraint: ConstraintId) -> Formula {
        if let Some(step) = self.step(constraint) {
            return self.formulas.of(Form::UniqueLang(step));
        }
        let twice = |test| self.at_least(2, self.shapes[constraint].shape, self.formulas.test(test));
        let necessary = Signed { holds: Formula::TRUE, fails: twice(Test::Language("*".into())) };
        let guess = Signed { holds: Formula::TRUE, fails: twice(Test::Tag("en".into())) };
        self.at_focus(constraint, "unique languages", Approximation { necessary, guess })
    }

    fn pair(&self, constraint: ConstraintId, pair: Pair, other: Id) -> Formula {
        let right = Step::forward(other);
        let Some(left) = self.step(constraint) else {
            let mut approximation = Approximation::NONE;
            if pair == Pair::Disjoint {
                // A formula can only say that two paths meet by naming the node.
                let shared = self.formulas.is(self.logic.terms.named(NAMESPACE, "shared"));
                let both = [self.at_least(1, self.shapes[constraint].shape, shared), self.formulas.some(right, shared)];
                approximation.guess.fails = self.formulas.and(both);
            }
            return self.at_focus(constraint, &format!("{pair:?} {}", self.logic.terms.text(other)), approximation);
        };
        let related = |left, relation, right| self.formulas.of(Form::Related(Related { left, relation, right }));
        match pair {
            Pair::Equals | Pair::Subset if left == right => Formula::TRUE,
            Pair::Equals => {
                self.formulas.and([related(left, Relation::Subset, right), related(right, Relation::Subset, left)])
            }
            Pair::Subset => related(left, Relation::Subset, right),
            Pair::Disjoint | Pair::Ordered(Comparison::Less) if left == right => !self.formulas.has(left),
            Pair::Disjoint if !left.is_inverse && other < left.predicate => related(right, Relation::Disjoint, left),
            Pair::Disjoint => related(left, Relation::Disjoint, right),
            Pair::Ordered(comparison) => related(left, Relation::Ordered(comparison), right),
        }
    }

    fn query(&self, constraint: ConstraintId, query: QueryId) -> Formula {
        let mut approximation = Approximation::NONE;
        if matches!(self.shapes[constraint].check, Check::Select(_)) {
            let found = outline(self.logic, self.model, query, "this");
            // A whole alternative is enough for a solution. Any other needs the solver, which the cost puts off.
            let searched =
                self.formulas.and([found.formula, !self.formulas.of(Form::Opaque("left to the solver".into()))]);
            let fails =
                if found.whole == found.formula { found.whole } else { self.formulas.or([found.whole, searched]) };
            approximation.guess = Signed { holds: !found.whole, fails };
            if found.is_exact {
                approximation.necessary = approximation.guess;
            }
        } else {
            let found = outline(self.logic, self.model, query, "value");
            let passing = self.all(self.shapes[constraint].shape, found.formula);
            let failing = self.at_least(1, self.shapes[constraint].shape, Formula::TRUE);
            approximation.guess =
                Signed { holds: passing, fails: if found.whole == found.formula { !passing } else { failing } };
        }
        self.at_focus(constraint, &self.query_name(query), approximation)
    }

    /// A target of the shape selects the node.
    pub fn selects(&self, shape: ShapeId, target: Target) -> Formula {
        let (formulas, in_data) = (self.formulas, self.formulas.of(Form::InData));
        if matches!(self.edit(), Some(&Edit::Untarget(own, gone)) if (own, gone) == (shape, target)) {
            return Formula::FALSE;
        }
        let opaque = |name, necessary, guess| {
            let necessary = Signed { holds: necessary, fails: Formula::TRUE };
            self.opaque(name, Meaning::Selects(target), || Approximation { necessary, guess })
        };
        // A triple of the background makes no focus.
        let by_step = |step: Step| {
            let has = formulas.has(step);
            if !self.model.store.background.has_predicate(step.predicate) {
                return has;
            }
            opaque(format!("the data has {step:?}"), formulas.and([has, in_data]), Signed { holds: has, fails: !has })
        };
        match target {
            Target::Node(node) => formulas.is(node),
            Target::Class(class) => formulas.and([formulas.of(Form::Class(class)), in_data]),
            Target::SubjectsOf(predicate) => by_step(Step::forward(predicate)),
            Target::ObjectsOf(predicate) => by_step(Step::forward(predicate).reversed()),
            Target::Where(selector) => formulas.and([self.conforms(selector), in_data]),
            Target::Subjects => {
                let has_any = !formulas.of(Form::Closed(Vec::new()));
                let guess = Signed { holds: has_any, fails: !has_any };
                opaque("a subject of the data".into(), formulas.and([has_any, in_data]), guess)
            }
            Target::Query(query) => {
                let guess =
                    Signed { holds: outline(self.logic, self.model, query, "this").formula, fails: Formula::TRUE };
                opaque(format!("selected by {}", self.query_name(query)), Formula::TRUE, guess)
            }
        }
    }
}
