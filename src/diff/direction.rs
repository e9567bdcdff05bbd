//! One of the two questions: does one version reject a graph that the other accepts?

use super::{
    changes::{Blame, DiffEntry, DiffKind},
    pairing::{self, Demand, Regrading},
    rules,
    sentences::{Sentences, code, listed},
    skipped,
    suspect::Suspect,
    version::Version,
    vocabulary,
};
use crate::{
    engine::{Failure, Validator},
    find::{Answer, Decision, Draft, Formula, Obstacle, Question, terms::NAMESPACE},
    rdf::{
        Id, Kind, Triple, View,
        turtle::{self, Blanks},
    },
    shapes::{ConstraintId, Severity},
    support::{Set, error::Result, text::printable},
};
use std::collections::BTreeMap;

pub struct Direction<'d, 'a> {
    /// Stricter if the old version is the one that accepts.
    pub kind: DiffKind,
    pub accepting: &'d Version<'a>,
    pub rejecting: &'d Version<'a>,
    pub least: Severity,
}

/// A graph that one version accepts and the other rejects.
struct Witness {
    turtle: String,
    /// The constraints that it fails.
    failed: Vec<ConstraintId>,
}

enum Outcome {
    Witness(Witness),
    Impossible,
    /// A clause that says why.
    Unknown(String),
}

impl<'a> Direction<'_, 'a> {
    pub fn entries(&self) -> Result<Vec<DiffEntry>> {
        let unpaired = pairing::pair(self.accepting, self.rejecting, self.least);
        let mut entries = Vec::new();
        let proved = self.settle(&unpaired.demands, &mut entries)?;
        let is_decided = entries.iter().any(|entry| entry.kind == self.kind);
        if !is_decided && !unpaired.repeats.is_empty() && !proved.into_iter().all(|demand| self.is_granted(demand)) {
            self.settle(&unpaired.repeats, &mut entries)?;
        }
        let mut suspects = rules::suspects(self.accepting, self.rejecting);
        suspects.extend(vocabulary::suspects(self.accepting, self.rejecting, self.least)?);
        for suspect in suspects {
            entries.push(self.investigate(suspect)?);
        }
        for summary in skipped::changes(self.accepting, self.rejecting)? {
            let entry = DiffEntry::new(self.kind, self.rejecting.name.to_owned(), None, summary);
            entries.push(self.undecided(entry, "it is not evaluated"));
        }
        entries.extend(self.regradings(&unpaired.regradings));
        Ok(entries)
    }

    fn sentences(&self) -> Sentences<'_, 'a> {
        Sentences { accepting: self.accepting, rejecting: self.rejecting, is_stricter: self.kind == DiffKind::Stricter }
    }

    /// Adds an entry for each change among the demands, and gives those that are proved to be met.
    fn settle<'d>(&self, demands: &'d [Demand], entries: &mut Vec<DiffEntry>) -> Result<Vec<&'d Demand>> {
        let (sentences, mut proved) = (self.sentences(), Vec::new());
        // A change may be reached from many targets. One witness does for all.
        let (mut shown, mut doubted) = (Set::default(), BTreeMap::new());
        for demand in demands {
            let mut entry = sentences.entry(self.kind, demand);
            let name = (entry.shape.clone(), entry.path.clone(), entry.summary.clone());
            if shown.contains(&name) {
                continue;
            }
            match self.outcome(demand)? {
                Outcome::Impossible => proved.push(demand),
                Outcome::Unknown(reason) => _ = doubted.entry(name).or_insert_with(|| self.undecided(entry, &reason)),
                Outcome::Witness(witness) => {
                    entry.witness = Some(witness.turtle);
                    doubted.remove(&name);
                    shown.insert(name);
                    entries.push(entry);
                }
            }
        }
        entries.extend(doubted.into_values());
        Ok(proved)
    }

    fn undecided(&self, entry: DiffEntry, reason: &str) -> DiffEntry {
        let question = if self.kind == DiffKind::Stricter { "stricter" } else { "looser" };
        let summary = format!("{} Whether that is {question} is not known: {reason}.", entry.summary);
        DiffEntry { kind: DiffKind::Unknown, question: Some(self.kind), summary, ..entry }
    }

    /// Whether a demand follows from what the accepting version asks of the same nodes, whatever the way to them.
    fn is_granted(&self, demand: &Demand) -> bool {
        let formulas = &self.rejecting.translation.logic.formulas;
        demand.granted.is_none_or(|granted| self.is_impossible(formulas.and([granted, !demand.formula])))
    }

    fn is_impossible(&self, goal: Formula) -> bool {
        matches!(self.accepting.prover.premises(self.least).decide(goal, &[]), Decision::Impossible(_))
    }

    fn outcome(&self, demand: &Demand) -> Result<Outcome> {
        let (translation, site) = (self.rejecting.translation, &demand.site);
        let within = |inner, &holder: &ConstraintId| translation.all(translation.shapes[holder].shape, inner);
        let asked = site.holders.iter().rev().fold(demand.formula, within);
        let goal = translation.logic.formulas.and([site.axiom.selects, !asked]);
        if self.is_impossible(goal) {
            return Ok(Outcome::Impossible);
        }
        let mut answer = self.find(goal, self.rejecting)?;
        if matches!(answer, Answer::Unknown(_)) {
            // The focus is named first, and a node that links to it may turn out to need a blank one.
            let is_blank = translation.logic.formulas.and([goal, translation.of_kinds(&[Kind::Blank])]);
            if let found @ Answer::Graph(_) = self.find(is_blank, self.rejecting)? {
                answer = found;
            }
        }
        Ok(match answer {
            Answer::Graph(draft) => match self.witness(&draft.sorted(), &draft.foci, Some(site.constraint))? {
                Some(witness) => Outcome::Witness(witness),
                None => Outcome::Unknown(format!("no graph was found that {} accepts", self.accepting.name)),
            },
            Answer::Impossible => Outcome::Impossible,
            Answer::Unknown(Obstacle::Failure(constraint, _)) => {
                let name = code(&self.accepting.schema.name(constraint).to_string());
                Outcome::Unknown(format!("each graph that was tried also fails {name} of {}", self.accepting.name))
            }
            Answer::Unknown(Obstacle::Other(reason)) => {
                Outcome::Unknown(format!("the search stopped, saying {}", code(&reason)))
            }
        })
    }

    /// A graph that the accepting version accepts, with a node that meets a goal as `reading` reads it.
    fn find(&self, goal: Formula, reading: &Version<'a>) -> Result<Answer> {
        let (premises, goals) = (self.accepting.prover.premises(self.least), [goal]);
        let question = Question { rejecting: Some(reading.finder()?.version()), ..Question::new(&premises, &goals) };
        self.accepting.finder()?.find(&question)
    }

    /// Validates sorted triples from scratch under both versions. The comment tells of a failure of `about`, if any.
    fn witness(&self, triples: &[Triple], foci: &[Id], about: Option<ConstraintId>) -> Result<Option<Witness>> {
        let (terms, schema) = (self.rejecting.terms, self.rejecting.schema);
        let rejected = self.rejecting.judge(triples, self.least)?.filter(|judged| !judged.failures.is_empty());
        let Some(rejected) = rejected else { return Ok(None) };
        if !self.accepting.judge(triples, self.least)?.is_some_and(|judged| judged.failures.is_empty()) {
            return Ok(None);
        }
        let validator = Validator::new(&schema.program, View::new(terms, &rejected.store));
        let causes = rejected.failures.iter().flat_map(|failure| validator.causes(failure)).map(|(_, cause)| cause);
        let is_about = |failure: &Failure| Some(failure.constraint) == about;
        let failure = causes.into_iter().find(is_about).unwrap_or_else(|| rejected.failures[0].clone());
        let mut prefixes = schema.prefixes.clone();
        prefixes.declare("ex", NAMESPACE);
        let complaint = schema.complaint(&validator, &failure);
        let reason = prefixes.shorten_all(&format!("{}, against {}", complaint.fact, complaint.name.statement()));
        let verdicts = format!("{} accepts this graph, and {} rejects it", self.accepting.name, self.rejecting.name);
        let graph = turtle::tidy(terms, &prefixes, triples, foci, Blanks::Nested);
        let turtle = format!("# {verdicts}:\n# {}.\n{graph}", printable(&reason));
        Ok(Some(Witness { turtle, failed: rejected.failures.iter().map(|failure| failure.constraint).collect() }))
    }

    /// Looks for a witness among the graphs in which a changed rule or term plays a part.
    fn investigate(&self, suspect: Suspect) -> Result<DiffEntry> {
        let mut entry = DiffEntry::new(self.kind, suspect.subject, None, suspect.summary);
        let reading = if suspect.is_of_accepting { self.accepting } else { self.rejecting };
        for goal in suspect.goals {
            let Answer::Graph(draft) = self.find(goal, reading)? else { continue };
            if let Some(witness) = self.witness_within(&draft)? {
                let constraints = witness.failed.iter().map(|&own| self.rejecting.schema.key(own)).collect();
                (entry.witness, entry.blame) = (Some(witness.turtle), Blame { constraints, is_indirect: true });
                return Ok(entry);
            }
        }
        Ok(self.undecided(entry, "no witness was found, and nothing is proved of such a change"))
    }

    /// The draft may state what the accepting version would infer, so it is also tried without each triple.
    fn witness_within(&self, draft: &Draft) -> Result<Option<Witness>> {
        let triples = draft.sorted();
        let without = |at: usize| [&triples[..at], &triples[at + 1..]].concat();
        for graph in std::iter::once(triples.clone()).chain((0..triples.len()).map(without)) {
            if let Some(witness) = self.witness(&graph, &draft.foci, None)? {
                return Ok(Some(witness));
            }
        }
        Ok(None)
    }

    /// One entry for all the constraints of a shape and path whose severity changes alike.
    fn regradings(&self, regradings: &[Regrading]) -> Vec<DiffEntry> {
        let (sentences, mut groups) = (self.sentences(), BTreeMap::<_, Vec<String>>::new());
        for Regrading { site, accepting, rejecting } in regradings {
            let [old, new] = if sentences.is_stricter { [accepting, rejecting] } else { [rejecting, accepting] };
            let parameter = self.rejecting.schema.name(site.constraint).parameter;
            groups.entry((sentences.place(site), *old, *new)).or_default().push(parameter);
        }
        let entries = groups.into_iter().map(|(((shape, path), old, new), parameters)| {
            let [old, new] = [old, new].map(|severity| code(&self.rejecting.term_name(severity)));
            let on = path.as_ref().map_or(String::new(), |path| format!(" on {}", code(path)));
            let summary =
                format!("A failure of {}{on} is now a {new}, where it was a {old}.", listed(parameters, "or"));
            DiffEntry::new(DiffKind::Severity, shape, path, summary)
        });
        entries.collect()
    }
}
