//! Breaking a constraint on the focus node itself, by making another term the focus.

use crate::{
    edit::{Kind, Polarity::Violate},
    query::Step,
    rdf::{Delta, Id, Pattern, Triple},
    shapes::{Check, ConstraintId, Target},
    solve::{Aim, Alternative, Limit, Mistake, Opening, Solver, Spot, unsure},
};

/// A node in more triples than this is left its name: renaming it would be no small error.
const RENAMED_TRIPLES: usize = 64;

impl Solver<'_> {
    /// Ways to fail a constraint of a targeted node shape. Each has the new focus as its `renamed`.
    pub fn refocus(&self, node: Id, constraint: ConstraintId) -> Vec<Alternative> {
        let aim = Aim { node, constraint, polarity: Violate, depth: 0 };
        let check = &self.shapes[constraint].check;
        let fails = |term: Id| !self.validator.holds(term, aim.constraint);
        let mut alternatives = Vec::new();
        if check.is_opaque() || !check.is_per_value() && !matches!(check, Check::HasValue(_)) {
            return alternatives;
        }
        for target in self.shapes.source(aim.constraint).targets_at(node) {
            let Target::ObjectsOf(predicate) = target else { continue };
            let links = self.view.own_triples(Pattern::subjects(predicate, node), 64);
            for subject in self
                .shuffled(&links.iter().map(|link| link.s).collect::<Vec<_>>(), node, constraint)
                .into_iter()
                .take(1)
            {
                let opening = Opening::at(subject, Step::forward(predicate), Some(aim.node));
                let mut offers = self.proposer.judged(opening.spot, aim.constraint, false);
                offers.extend(self.proposer.any(opening.spot));
                // One that is a focus already has its failures in the baseline.
                offers.retain(|offer| {
                    fails(offer.0) && !self.validator.is_focus(offer.0, self.shapes[aim.constraint].shape)
                });
                for offer in self.shortlist(opening.spot, offers) {
                    let aim = Aim { node: offer.0, ..aim };
                    let ((node, constraint, depth), also) = self.causes(aim, offer.0, Violate, &[]);
                    alternatives.push(Alternative {
                        renamed: Some(offer.0),
                        cause: (node, constraint),
                        depth,
                        also,
                        ..self.put(aim, &opening, offer)
                    });
                }
            }
        }
        let judges_name = |leaf: &(ConstraintId, bool)| {
            matches!(
                self.shapes[leaf.0].check,
                Check::NodeKind(_) | Check::Pattern(_) | Check::Length(_) | Check::In(_) | Check::HasValue(_)
            )
        };
        if alternatives.is_empty() && self.proposer.leaves(aim.constraint, false).iter().any(judges_name) {
            let spot = Spot { node: aim.node, step: Step::forward(self.terms.vocab().rdf_type), old: Some(aim.node) };
            let mut names = self.proposer.names(aim.node);
            names.extend(self.proposer.judged(spot, aim.constraint, false));
            names.retain(|name| self.terms.is_new(name.0) && !self.terms.is_literal(name.0) && fails(name.0));
            alternatives.extend(
                names
                    .into_iter()
                    .take(self.limits.max_candidates)
                    .filter_map(|(name, detail)| self.renaming(aim, name, detail)),
            );
        }
        unsure(alternatives)
    }

    fn renaming(&self, aim: Aim, name: Id, detail: Mistake) -> Option<Alternative> {
        let node = aim.node;
        let delete = [Pattern::subject(node), Pattern::object(node)]
            .map(|end| self.view.own_triples(end, RENAMED_TRIPLES + 1))
            .concat();
        if delete.len() > RENAMED_TRIPLES {
            self.shortfall.limited(Limit::Size, 1, aim.constraint);
            return None;
        }
        let rename = |id: Id| if id == node { name } else { id };
        let add = delete.iter().map(|triple| Triple::new(rename(triple.s), triple.p, rename(triple.o))).collect();
        let aim = Aim { node: name, ..aim };
        let ((node, constraint, depth), also) = self.causes(aim, name, Violate, &[]);
        let alternative = self.operation(aim, Kind::Substitute, Delta::union([&Delta { delete, add }]), detail.words());
        Some(Alternative { renamed: Some(name), cause: (node, constraint), depth, also, ..alternative })
    }
}
