//! What a model is told of its answer. It is what a validator would say, so it gives nothing of the repair away: a
//! graph that conforms gets the same words whether or not it is the reference.

use crate::{
    engine::Failure,
    rdf::{Delta, Quad, Terms},
    record::Case,
    support::{
        Set,
        error::{Error, Result},
        text::counted,
    },
    task::Report,
    world::World,
};

/// The failures of one sort that are spelt out, each with its repeats. The rest are counted.
const LISTED: usize = 20;

/// Without this, a model that misspells a term sees only that the failure is still there.
pub const IDLE: &str =
    "\nThe last update changed nothing. It sees only asserted triples, and a literal must match as it is written.\n";

pub fn of_error(error: &Error) -> String {
    format!("The answer could not be applied: {error}\n")
}

/// `difference` turns the reference into the graph that was marked, which has the `failures`. `own` is that graph in
/// the answer's own labels, if they differ: the reference's would be a hint, and of no use in an edit.
pub fn of_graph(
    world: &World,
    terms: &Terms,
    case: &Case,
    (mut difference, mut failures): (Delta<Quad>, Vec<Failure>),
    own: Option<Vec<Quad>>,
) -> Result<String> {
    if failures.is_empty() {
        return Ok("No failure is left.\n".to_owned());
    }
    if let Some(own) = own {
        let own_difference = Delta::between(world.reference.quads(), &own);
        let own_failures = world.check(terms, &own_difference)?;
        if !own_failures.is_empty() {
            (difference, failures) = (own_difference, own_failures);
        }
    }
    let edited = world.edited(terms, &difference)?;
    let validator = edited.validator();
    let before: Set<_> = case.failures.iter().map(|failure| failure.identity()).collect();
    let (remaining, new): (Vec<_>, Vec<_>) =
        failures.iter().partition(|failure| before.contains(&world.describe(terms, failure).identity()));
    let mut text = format!("After this repair, the graph has {}.\n", counted(failures.len(), "failure"));
    let mut number = 1;
    for (title, failures) in [("Remaining", remaining), ("New", new)] {
        if !failures.is_empty() {
            let report = Report::new(world, &validator, failures);
            text += &format!("\n{title}:\n{}", report.text(number, LISTED, false));
            number += report.items.len().min(LISTED);
        }
    }
    validator.finish().map(|()| text)
}
