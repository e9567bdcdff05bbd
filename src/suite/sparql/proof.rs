//! Finding patterns of which every solution repairs the graph.

use super::{
    blanks::Blanks,
    pattern::{Match, Pattern, renamed},
    text,
};
use crate::{
    query::update::{Graphs, Update},
    rdf::{Delta, GO, Id, Prefixes, Quad, STOP, iso},
    support::{
        Set,
        error::{Error, Result},
        limits,
    },
};
use std::cell::OnceCell;

/// A pattern that is proved on its own.
struct Proved {
    pattern: Pattern,
    /// The blank nodes that it was made for.
    group: Set<Id>,
    /// Those, and all that are connected to one of its solutions.
    reach: Set<Id>,
}

/// A pattern for each independent group of the blank nodes that `repair` edits.
pub fn patterns(blanks: &Blanks, repair: &Delta<Quad>) -> Result<Option<Vec<Pattern>>> {
    let links: Vec<Quad> = repair.iter().copied().collect();
    let mut prover = Prover { blanks, graphs: OnceCell::new(), steps: limits::REPAIR_STEPS };
    let mut done: Vec<Proved> = Vec::new();
    for node in links.iter().flat_map(|&quad| blanks.of(quad)) {
        if blanks.around(node).is_empty() || done.iter().any(|proved| proved.group.contains(&node)) {
            continue;
        }
        let mut group: Set<Id> = blanks.connected([node], &links).into_iter().collect();
        loop {
            let Some(proved) = prover.prove(group, repair)? else { return Ok(None) };
            // Two patterns that might pick the same nodes have to pick together.
            let Some(rival) = done.iter().position(|other| !other.reach.is_disjoint(&proved.reach)) else {
                done.push(proved);
                break;
            };
            group = proved.group;
            group.extend(done.remove(rival).group);
        }
    }
    Ok(Some(done.into_iter().map(|proved| proved.pattern).collect()))
}

struct Prover<'a> {
    blanks: &'a Blanks<'a>,
    graphs: OnceCell<Graphs>,
    /// Left for comparing graphs.
    steps: u64,
}

impl Prover<'_> {
    fn prove(&mut self, group: Set<Id>, repair: &Delta<Quad>) -> Result<Option<Proved>> {
        let (blanks, terms) = (self.blanks, self.blanks.terms);
        let share = |quads: &[Quad]| -> Vec<Quad> {
            quads.iter().copied().filter(|&quad| blanks.of(quad).any(|node| group.contains(&node))).collect()
        };
        let repair = Delta { delete: share(&repair.delete), add: share(&repair.add) };
        let mut seen = Set::default();
        let edited = repair.iter().flat_map(|&quad| blanks.of(quad));
        let edited: Vec<Id> = edited.filter(|&node| !blanks.around(node).is_empty() && seen.insert(node)).collect();
        let mut pattern = Pattern::new(blanks, edited.clone(), &repair.delete);
        let graphs = self.graphs.get_or_init(|| Graphs::new(terms, blanks.quads, None));
        let mut right: Set<Vec<Id>> = [edited.clone()].into();
        while pattern.len() <= limits::REPAIR_CONDITIONS + repair.delete.len() {
            let (query, variables) = text::solutions(terms, &pattern);
            let (mut wrong, mut picked) = (Ok(None), Set::default());
            let mut visit = |row: Vec<Id>| {
                let pick = &row[..edited.len()];
                if !right.contains(pick) {
                    let solution: Match = pattern.nodes.iter().copied().zip(row.iter().copied()).collect();
                    match does_as_well(blanks, &repair, &edited, &solution, &mut self.steps) {
                        Ok(true) => right.insert(pick.to_vec()),
                        other => {
                            wrong = other.map(|_| Some(solution));
                            return STOP;
                        }
                    };
                }
                picked.extend(pick.iter().copied());
                GO
            };
            let query = Update::parse(&query, &Prefixes::default())?;
            query.solutions(terms, graphs, &variables, limits::REPAIR_STEPS, &mut visit)?;
            match wrong? {
                Some(wrong) if pattern.tighten(blanks, &wrong) => {}
                Some(_) => break,
                None => {
                    let reach = blanks.connected(picked.into_iter().chain(edited), &[]).into_iter().collect();
                    return Ok(Some(Proved { pattern, group, reach }));
                }
            }
        }
        Ok(None)
    }
}

/// Whether repairing the nodes of `solution` gives the same graph as repairing the `edited` ones.
fn does_as_well(
    blanks: &Blanks,
    repair: &Delta<Quad>,
    edited: &[Id],
    solution: &Match,
    steps: &mut u64,
) -> Result<bool> {
    // Neither touches anything beyond the blank nodes connected to these.
    let nodes = blanks.connected(edited.iter().flat_map(|node| [*node, solution[node]]), &[]);
    let mut region: Vec<Quad> = nodes.iter().flat_map(|&node| blanks.around(node)).copied().collect();
    region.sort_unstable();
    region.dedup();
    *steps = steps.checked_sub(4 * region.len() as u64).ok_or_else(|| Error::limit("too many solutions to prove"))?;
    let result = |repair: &Delta<Quad>| iso::fingerprint(blanks.terms, &repair.applied_to(&region));
    Ok(result(repair)? == result(&repair.map(|&quad| renamed(quad, solution)))?)
}
