//! File names for people, such as `Dataset/publisher-minCount.invalid.ttl`.

use super::point::Point;
use crate::{
    find::edits::Change,
    populate::{Topic, home},
    rdf::{Id, Terms},
    shapes::{Check, Component, ConstraintId, Path, ShapeId, Target},
    world::World,
};

/// Bytes of a folder's name, and of a file's without its ending.
const BYTES: usize = 80;

/// Each part is safe as one name on any file system.
#[derive(Clone)]
pub struct Names {
    pub folder: String,
    /// For the file, without an ending. A later one says more, and is for where an earlier one is not enough.
    pub stems: Vec<String>,
}

impl Names {
    /// `root` is the targeted shape that fails.
    pub fn of_point(world: &World, point: &Point, root: ShapeId) -> Self {
        let (speller, shape) = (Speller { world, terms: &world.terms() }, point.shape(world.shapes()));
        let stems = match *point {
            Point::Constraint(constraint) | Point::Link(constraint) => speller.stems(constraint),
            Point::Group(ref constraints) => speller.stems(constraints[0]),
            Point::Loosened(constraint, position, ref change) => {
                let word = match change {
                    Change::Pattern => "near-misses".to_owned(),
                    Change::MemberDropped => format!("member-{}", position + 1),
                    Change::Inclusive => "several".to_owned(),
                    _ => "edge".to_owned(),
                };
                speller.stems(constraint).into_iter().map(|words| [words, vec![word.clone()]].concat()).collect()
            }
            Point::Target(_, position) => {
                let (parameter, term) = world.shapes()[shape].targets[position].parameter();
                let short = vec![speller.path(shape), parameter.to_owned()];
                vec![short.clone(), [short, Vec::from_iter(term.map(|term| speller.local(term)))].concat()]
            }
        };
        speller.names(stems, shape, root)
    }

    /// `shape` is that of the first of the topic's edges.
    pub fn of_topic(world: &World, topic: Topic, shape: ShapeId, root: ShapeId) -> Self {
        let speller = Speller { world, terms: &world.terms() };
        let of_path = |word: &str| vec![speller.path(shape), word.to_owned()];
        let stems = match topic {
            Topic::Minimal(_) => vec![vec!["minimal".to_owned()]],
            Topic::Full(_) => vec![vec!["full".to_owned()], of_path("full")],
            Topic::Kinds(_) => vec![vec!["nodeKind".to_owned()], of_path("nodeKind")],
            Topic::Ways(_) => vec![of_path("alternatives")],
            Topic::Constraint(constraint) => speller.stems(constraint),
        };
        speller.names(stems, shape, root)
    }
}

struct Speller<'a> {
    world: &'a World,
    terms: &'a Terms<'a>,
}

impl Speller<'_> {
    /// Each stem comes as its words.
    fn names(&self, mut stems: Vec<Vec<String>>, shape: ShapeId, root: ShapeId) -> Names {
        let (home, owner) = (home(self.world, shape, root), self.world.owner(shape));
        // Two shapes may target one class, and so share a folder.
        stems.push([stems[0].clone(), vec![self.shape(owner)]].concat());
        let mut stems: Vec<String> = stems.iter().map(|words| safe(&words.join("-"))).collect();
        stems.dedup();
        Names { folder: safe(&self.folder(home)), stems }
    }

    /// After the one class that the shape targets, or else the shape, or else any target.
    fn folder(&self, shape: ShapeId) -> String {
        let targets = &self.world.shapes()[shape].targets;
        let classes: Vec<&Target> = targets.iter().filter(|target| matches!(target, Target::Class(_))).collect();
        let term = |target: &Target| target.parameter().1.map(|term| self.local(term));
        let class = if let [class] = classes[..] { term(class) } else { None };
        let choices = [class, Some(self.shape(shape)), targets.iter().filter_map(term).min()];
        choices.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or_else(|| "shape".to_owned())
    }

    fn shape(&self, shape: ShapeId) -> String {
        let name = self.local(self.world.shapes()[shape].node);
        let short = ["NodeShape", "Shape", "shape"].iter().find_map(|ending| name.strip_suffix(ending));
        short.filter(|short| short.contains(char::is_alphanumeric)).unwrap_or(&name).to_owned()
    }

    fn stems(&self, constraint: ConstraintId) -> Vec<Vec<String>> {
        let (shapes, own) = (self.world.shapes(), &self.world.shapes()[constraint]);
        let holders = self.world.route(own.shape).1;
        let steps = || holders.iter().chain([&constraint]);
        let paths = steps().map(|&step| self.path(shapes[step].shape));
        let short: Vec<String> = match own.check {
            Check::Property(held) => paths.chain([self.path(held), self.parameter(constraint)]).collect(),
            _ => paths.chain([self.parameter(constraint)]).collect(),
        };
        let mut whole = Vec::new();
        for &step in steps() {
            whole.push(self.path(shapes[step].shape));
            if !matches!(shapes[step].check, Check::Property(_)) {
                whole.push(self.parameter(step));
            }
        }
        let argument = vec![self.argument(constraint)];
        let with_prefix = vec![self.world.name(constraint).path.unwrap_or_default(), self.parameter(constraint)];
        vec![short.clone(), [short, argument.clone()].concat(), whole.clone(), [whole, argument].concat(), with_prefix]
    }

    fn parameter(&self, constraint: ConstraintId) -> String {
        match self.world.shapes()[constraint].check.component() {
            Component::Custom(component) => self.local(component).replace("ConstraintComponent", ""),
            Component::Shacl(_) => self.world.name(constraint).parameter.replace("sh:", ""),
        }
    }

    /// Empty if it has no short form.
    fn argument(&self, constraint: ConstraintId) -> String {
        match &self.world.shapes()[constraint].check {
            Check::Class(term) | Check::Datatype(term) | Check::Pair(_, term) => self.local(*term),
            Check::HasValue(term) | Check::Range(_, term) => self.local(*term),
            Check::NodeKind(kind) => kind.name.to_owned(),
            Check::Count(bound) | Check::Length(bound) => bound.number().to_string(),
            Check::Node(held) | Check::Not(held) => self.gist(*held),
            Check::Qualified { shapes, .. } => self.gist(shapes[0]),
            Check::Select(validator) => {
                let name = validator.node.map(|node| self.local(node)).filter(|name| !name.is_empty());
                let message = validator.messages.iter().filter_map(|&message| self.terms.string(message)).min();
                let opening = |message: &str| message.split_whitespace().take(6).collect::<Vec<_>>().join("-");
                name.or(message.map(|message| opening(&message))).unwrap_or_default()
            }
            _ => String::new(),
        }
    }

    /// A nested shape's name, or else its path, or else a class or value that it names.
    fn gist(&self, shape: ShapeId) -> String {
        let shapes = self.world.shapes();
        let named = shapes[shape].constraints.iter().filter_map(|&own| match shapes[own].check {
            Check::Class(term) | Check::Datatype(term) | Check::HasValue(term) => Some(self.local(term)),
            _ => None,
        });
        let choices = [self.shape(shape), self.path(shape), named.min().unwrap_or_default()];
        choices.into_iter().find(|choice| !choice.is_empty()).unwrap_or_default()
    }

    /// Empty for a node shape.
    fn path(&self, shape: ShapeId) -> String {
        self.world.shapes().path_of(shape).map(|path| self.steps(path)).unwrap_or_default()
    }

    fn steps(&self, path: &Path) -> String {
        let joined = |parts: &[Path], between| Vec::from_iter(parts.iter().map(|part| self.steps(part))).join(between);
        match path {
            Path::Predicate(predicate) => self.local(*predicate),
            Path::Except(_) => String::new(),
            Path::Inverse(inner) => format!("inverse-{}", self.steps(inner)),
            Path::Sequence(parts) => joined(parts, "-"),
            Path::Alternative(parts) => joined(parts, "-or-"),
            Path::ZeroOrMore(inner) | Path::OneOrMore(inner) | Path::ZeroOrOne(inner) => self.steps(inner),
        }
    }

    /// The end of an IRI, or a literal's text. Empty for a blank node.
    fn local(&self, term: Id) -> String {
        match self.terms.iri(term) {
            Some(iri) => iri.rsplit(['#', '/', ':']).find(|part| !part.is_empty()).unwrap_or_default().to_owned(),
            None => self.terms.string(term).unwrap_or_default().into_owned(),
        }
    }
}

/// Letters and digits, with a hyphen for each run of anything else. With no dot, it cannot say a verdict.
fn safe(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_').map(|word| word.trim_matches('_'));
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    while name.len() > BYTES || name.ends_with('-') {
        name.pop();
    }
    // Windows takes these for devices, whatever their ending.
    let stem = name.trim_end_matches(char::is_numeric).to_ascii_lowercase();
    if name.is_empty() || ["con", "prn", "aux", "nul", "com", "lpt"].contains(&&*stem) {
        name.push('_');
    }
    name
}

/// The same for names that a file system which ignores case takes for one.
pub fn folded(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}
