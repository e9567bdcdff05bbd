//! An example's text: a comment for its reader, and its triples.

use super::{names::Names, point::Point};
use crate::{
    engine::Failure,
    examples::{Verdict, graph::Graph},
    find::edits::Change,
    populate::Topic,
    rdf::{
        Id, Terms, Triple,
        turtle::{self, Blanks},
    },
    shapes::{Check, ConstraintId, ShapeId},
    support::{
        error::Result,
        run::Run,
        text::{printable, shortened},
    },
    world::World,
};

/// Other failures, or constraints of a nested shape, that a comment names.
const NAMED: usize = 3;
const MESSAGE_CHARACTERS: usize = 300;
/// How a comment starts the line for a failure that is beside its point.
pub const ALSO_FAILS: &str = "It also fails";

pub enum Purpose {
    Valid(Topic),
    Invalid(Point),
}

impl Purpose {
    pub fn verdict(&self) -> Verdict {
        Verdict::of(matches!(self, Self::Valid(_)))
    }

    pub fn label(&self, world: &World) -> String {
        let topic = match self {
            Self::Invalid(point) => return point.label(world),
            Self::Valid(topic) => *topic,
        };
        match topic {
            Topic::Minimal(shape) => format!("only what {} requires", world.shape_name(shape)),
            Topic::Full(shape) => format!("optional and repeated values that {} allows", world.shape_name(shape)),
            Topic::Kinds(shape) => format!("the kinds of node that {} allows", world.shape_name(shape)),
            Topic::Ways(shape) => {
                format!("each alternative of {} in {}", path_words(world, shape), world.shape_name(world.owner(shape)))
            }
            Topic::Constraint(constraint) => match &world.shapes()[constraint].check {
                Check::Or(_) | Check::Xone(_) => format!("the branches of {}", world.name(constraint)),
                Check::In(_) | Check::LanguageIn(_) | Check::AnyClass(_) | Check::AnyDatatype(_) => {
                    format!("the members of {}", world.name(constraint))
                }
                check if check.is_opaque() => format!("a near miss of {}", world.name(constraint)),
                _ => format!("the edge of {}", world.name(constraint)),
            },
        }
    }
}

/// One that has no file yet.
pub struct Example {
    pub purpose: Purpose,
    pub names: Names,
    pub text: String,
}

pub struct Maker<'a> {
    pub world: &'a World,
    /// Whether to rewrite or remove the examples that no longer hold.
    pub updates: bool,
    pub run: Run<'a>,
}

impl Maker<'_> {
    pub fn valid(&self, topic: Topic, names: Names, terms: &Terms, triples: &[Triple], foci: &[Id]) -> Example {
        let purpose = Purpose::Valid(topic);
        let text = self.text(terms, &[format!("Valid: {}.", purpose.label(self.world))], triples, foci);
        Example { purpose, names, text }
    }

    /// None if the graph misses the point. `triples` are sorted.
    pub fn invalid(&self, point: &Point, terms: &Terms, triples: &[Triple]) -> Result<Option<Example>> {
        let graph = Graph::new(self.world, terms, triples)?;
        let (failures, results) = (point.failures(&graph), graph.worst_failures());
        let Some((failure, result)) = failures.first().zip(results.first()) else { return Ok(None) };
        let text = self.text(
            terms,
            &comment(point, &graph, failure),
            triples,
            &Vec::from_iter(results.iter().map(|own| own.focus)),
        );
        let names = Names::of_point(self.world, point, result.shape);
        Ok(Some(Example { purpose: Purpose::Invalid(point.clone()), names, text }))
    }

    /// `first` are the subjects to open with.
    fn text(&self, terms: &Terms, comment: &[String], triples: &[Triple], first: &[Id]) -> String {
        let comment: String = comment.iter().map(|line| format!("# {}\n", printable(line))).collect();
        comment + "\n" + &turtle::tidy(terms, &self.world.prefixes, triples, first, Blanks::Nested)
    }
}

fn path_words(world: &World, shape: ShapeId) -> String {
    world.shapes().path_of(shape).map(|path| world.path_name(path)).unwrap_or_default()
}

/// A nested shape by its name, or else by what it asks.
fn described(world: &World, shape: ShapeId) -> String {
    let shapes = world.shapes();
    if !world.terms().is_blank(shapes[shape].node) {
        return world.shape_name(shape);
    }
    let statement = |&own: &ConstraintId| match shapes[own].check {
        Check::Property(held) | Check::Node(held) if shapes[held].cycle.is_none() => described(world, held),
        _ => world.name(own).statement(),
    };
    let mut statements: Vec<String> = shapes[shape].constraints.iter().take(NAMED).map(statement).collect();
    statements.sort_by_key(|statement| (statement.starts_with('['), statement.clone()));
    if shapes[shape].constraints.len() > NAMED {
        statements.push("…".to_owned());
    }
    match (&statements[..], shapes[shape].path) {
        ([only], None) if only.starts_with('[') => only.clone(),
        (_, None) => format!("[{}]", statements.join("; ")),
        (_, Some(_)) => format!("[sh:path {}; {}]", path_words(world, shape), statements.join("; ")),
    }
}

fn comment(point: &Point, graph: &Graph, failure: &Failure) -> Vec<String> {
    let (world, validator) = (graph.world, graph.validator());
    let complaint = world.complaint(&validator, failure);
    let nested = match &world.shapes()[failure.constraint].check {
        Check::Qualified { shapes, is_some_value: false, .. } => format!(" of {}", described(world, shapes[0])),
        Check::Node(held) | Check::Not(held) if graph.terms.is_blank(world.shapes()[*held].node) => {
            format!(", in full {}", described(world, *held))
        }
        _ => String::new(),
    };
    let mut lines = vec![
        format!("Invalid: {}.", complaint.fact),
        shortened(&complaint.message, MESSAGE_CHARACTERS).into_owned(),
        format!("{}: {}{}", complaint.severity, complaint.name, shortened(&nested, MESSAGE_CHARACTERS)),
    ];
    match point {
        Point::Link(_) | Point::Target(..) => lines.push(format!("It is checked only through {}.", point.label(world))),
        Point::Loosened(_, _, Change::Pattern) => {
            lines.push("Each node that fails has a value that a slightly looser pattern would accept.".to_owned());
        }
        Point::Loosened(_, _, Change::Inclusive) => lines.push("It passes more than one of the branches.".to_owned()),
        _ => {}
    }
    let mut others = Vec::new();
    for result in graph.failures().iter().filter(|result| result.constraint != failure.constraint) {
        let holds_it = validator.causes(result).any(|(_, cause)| cause.constraint == failure.constraint);
        others.push(format!(
            "{} {}.",
            if holds_it { "It is reported as" } else { ALSO_FAILS },
            world.name(result.constraint)
        ));
    }
    others.sort();
    others.dedup();
    let rest = others.len().saturating_sub(NAMED);
    lines.extend(others.into_iter().take(NAMED));
    if rest > 0 {
        lines.push(format!("It fails {rest} more, which the manifest lists."));
    }
    lines
}
