//! What follows from the facts about a node, with no choice and no look at its values.

use super::{
    branch::{Branch, Conflict},
    theory::{Axiom, Reading, Theory},
};
use crate::{
    find::{
        logic::{Count, Form, Formula, Logic, Related, Relation},
        terms::Test,
    },
    query::Step,
    rdf::Id,
    shapes::{Comparison, Target},
    support::Map,
};

/// A disjunction that is still open.
pub struct Choice {
    /// The cheapest first.
    pub options: Vec<Formula>,
    /// The positions of the disjunction, and of the facts that rule out its other options.
    pub premises: Vec<usize>,
}

pub struct Rules<'a> {
    pub logic: &'a Logic<'a>,
    pub theory: &'a Theory,
    pub reading: Reading,
    pub changed: Option<&'a Map<usize, Axiom>>,
}

type Drawn<T = ()> = Result<T, Conflict>;

impl Rules<'_> {
    pub fn ask(&self, branch: &mut Branch, formula: Formula, premises: &[usize]) -> Drawn {
        if matches!(self.logic.formulas.form(formula), Form::Class(_)) {
            branch.asked.insert(formula);
        }
        branch.add(&self.logic.formulas, formula, premises, None)
    }

    /// Draws all that follows from the facts from `start` on. Gives the disjunction with the fewest options left.
    pub fn saturate(&self, branch: &mut Branch, start: usize) -> Drawn<Option<Choice>> {
        let mut next = start;
        loop {
            while next < branch.facts.len() {
                self.expand(branch, next)?;
                self.apply_axioms(branch, next)?;
                next += 1;
            }
            self.combine(branch)?;
            let choice = self.settle_disjunctions(branch)?;
            if next == branch.facts.len() {
                return Ok(choice);
            }
        }
    }

    fn expand(&self, branch: &mut Branch, position: usize) -> Drawn {
        let (formulas, vocab, fact) = (&self.logic.formulas, self.logic.terms.vocab(), branch.facts[position].formula);
        let typed = Step::forward(vocab.rdf_type);
        let consequences = match (formulas.form(fact), fact.is_positive()) {
            (Form::And(parts), true) => return parts.iter().try_for_each(|&part| self.ask(branch, part, &[position])),
            (&Form::Class(class), true) => {
                for above in self.theory.background.objects(class, vocab.sub_class_of) {
                    branch.add(formulas, formulas.of(Form::Class(above)), &[position], None)?;
                }
                vec![formulas.has(typed)]
            }
            (&Form::AtLeast(Count { path, filler, .. }), true) => {
                let mut consequences = vec![formulas.has(path)];
                if !path.is_inverse {
                    consequences.push(!formulas.is_literal());
                }
                if let (Form::Test(Test::OneOf(classes)), true) =
                    (formulas.form(filler), path == typed && filler.is_positive())
                {
                    consequences.push(formulas.or(classes.iter().map(|&class| formulas.of(Form::Class(class)))));
                }
                consequences
            }
            (Form::Closed(_), false) => vec![!formulas.is_literal()],
            (&Form::UniqueLang(step), false) => {
                vec![formulas.at_least(2, step, formulas.test(Test::Language("*".into())))]
            }
            (&Form::Related(Related { left, relation, right }), false) => match relation {
                Relation::Subset => vec![formulas.has(left)],
                Relation::Disjoint | Relation::Ordered(_) => vec![formulas.has(left), formulas.has(right)],
            },
            (Form::AtLeastAlong(_) | Form::Recursive(_) | Form::Opaque(_), _) => {
                let approximation = formulas.approximation(fact);
                match self.reading {
                    Reading::Sound => vec![approximation.necessary.of(fact)],
                    Reading::Guess => vec![approximation.necessary.of(fact), approximation.guess.of(fact)],
                }
            }
            (Form::And(_) | Form::Class(_) | Form::AtLeast(_), false)
            | (Form::Closed(_) | Form::UniqueLang(_) | Form::Related(_), true)
            | (Form::Test(_) | Form::InData | Form::Somewhere(_), _) => return Ok(()),
        };
        consequences.into_iter().try_for_each(|formula| self.ask(branch, formula, &[position]))
    }

    fn apply_axioms(&self, branch: &mut Branch, position: usize) -> Drawn {
        let (formulas, fact) = (&self.logic.formulas, branch.facts[position].formula);
        for number in self.theory.triggered(fact, self.reading) {
            let changed = self.changed.and_then(|changed| changed.get(&number)).copied();
            let Axiom { target, selects, body, .. } = changed.unwrap_or_else(|| self.theory.axiom(number));
            // In a graph that is being built, every node and triple is the data's.
            let is_selected = selects == fact
                || self.reading == Reading::Guess
                    && selects != Formula::FALSE
                    && !matches!(target, Target::Where(_) | Target::Subjects);
            let formula = if is_selected { body } else { formulas.or([!selects, body]) };
            if matches!(formulas.form(formula), Form::Class(_)) {
                branch.asked.insert(formula);
            }
            branch.add(formulas, formula, &[position], Some(number))?;
        }
        Ok(())
    }

    /// The rules that take two facts.
    fn combine(&self, branch: &mut Branch) -> Drawn {
        let formulas = &self.logic.formulas;
        for position in 0..branch.facts.len() {
            let fact = branch.facts[position].formula;
            let is_source = match formulas.form(fact) {
                Form::Related(related) => {
                    fact.is_positive()
                        && matches!(related.relation, Relation::Subset | Relation::Ordered(Comparison::Less))
                }
                Form::Closed(_) | Form::AtLeastAlong(_) | Form::Test(Test::OneOf(_)) => fact.is_positive(),
                Form::UniqueLang(_) => !fact.is_positive(),
                _ => false,
            };
            if !is_source {
                continue;
            }
            for other in 0..branch.facts.len() {
                if let Some(formula) = self.joined(formulas.form(fact), branch.facts[other].formula) {
                    self.ask(branch, formula, &[other, position])?;
                }
            }
        }
        Ok(())
    }

    /// What follows from a form, with the sign that [`Self::combine`] asks of it, together with another fact.
    fn joined(&self, source: &Form, other: Formula) -> Option<Formula> {
        let formulas = &self.logic.formulas;
        match (source, formulas.form(other), other.is_positive()) {
            (Form::Closed(allowed), Form::AtLeast(Count { path, .. }), true) => {
                (!path.is_inverse && allowed.binary_search(&path.predicate).is_err()).then_some(Formula::FALSE)
            }
            (Form::Closed(allowed), Form::Closed(exceeded), false) => {
                let beyond = allowed.iter().filter(|predicate| exceeded.binary_search(predicate).is_err());
                Some(formulas.or(beyond.map(|&predicate| formulas.has(Step::forward(predicate)))))
            }
            (Form::Related(less), Form::Related(other), false) if less.relation != Relation::Subset => {
                let is_weaker = match other.relation {
                    Relation::Ordered(_) => (other.left, other.right) == (less.left, less.right),
                    Relation::Disjoint => {
                        [(less.left, less.right), (less.right, less.left)].contains(&(other.left, other.right))
                    }
                    Relation::Subset => false,
                };
                is_weaker.then_some(Formula::FALSE)
            }
            (Form::Related(less), _, _) if less.relation != Relation::Subset => None,
            (Form::Related(subset), Form::AtLeast(count), true) if count.path == subset.left => {
                Some(formulas.at_least(count.least, subset.right, count.filler))
            }
            (Form::Related(subset), Form::AtLeast(count), false) if count.path == subset.right => {
                Some(!formulas.at_least(count.least, subset.left, count.filler))
            }
            (Form::AtLeastAlong(more), Form::AtLeastAlong(fewer), false) => {
                let is_same = more.path == fewer.path && [more.filler, Formula::TRUE].contains(&fewer.filler);
                (is_same && fewer.least <= more.least).then_some(Formula::FALSE)
            }
            (&Form::UniqueLang(step), &Form::AtLeast(Count { least: 1, path, filler }), false) if path == step => {
                let (Form::Test(Test::OneOf(members)), false) = (formulas.form(filler), filler.is_positive()) else {
                    return None;
                };
                let tags = members.iter().filter_map(|&member| self.logic.terms.literal(member)?.language);
                Some(formulas.or(tags.map(|tag| formulas.at_least(2, step, formulas.test(Test::Tag(tag.into()))))))
            }
            (Form::Test(Test::OneOf(members)), &Form::Class(class), false) => {
                let instances = members.iter().copied().filter(|&member| self.is_known_instance(member, class));
                Some(!formulas.one_of(instances))
            }
            _ => None,
        }
    }

    fn is_known_instance(&self, node: Id, class: Id) -> bool {
        let mut types = self.theory.background.objects(node, self.logic.terms.vocab().rdf_type);
        types.any(|own| self.theory.ancestors(own).contains(&class))
    }

    /// Asserts each disjunction's last option.
    fn settle_disjunctions(&self, branch: &mut Branch) -> Drawn<Option<Choice>> {
        let (formulas, mut best) = (&self.logic.formulas, None::<Choice>);
        for position in 0..branch.facts.len() {
            let fact = branch.facts[position].formula;
            let (Form::And(negated), false) = (formulas.form(fact), fact.is_positive()) else { continue };
            if let Some(&part) = negated.iter().find(|&&part| branch.has(!part)) {
                self.ask(branch, !part, &[position])?;
                continue;
            }
            let mut choice = Choice { options: Vec::new(), premises: vec![position] };
            for &part in negated {
                match branch.position(part) {
                    Some(refutation) => choice.premises.push(refutation),
                    None => choice.options.push(!part),
                }
            }
            match choice.options[..] {
                [] => return Err(Conflict::of(choice.premises)),
                [last] => self.ask(branch, last, &choice.premises)?,
                _ if best.as_ref().is_none_or(|best| choice.options.len() < best.options.len()) => best = Some(choice),
                _ => {}
            }
        }
        if let Some(choice) = &mut best {
            choice.options.sort_by_key(|&option| formulas.cost(option));
        }
        Ok(best)
    }
}
