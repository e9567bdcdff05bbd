//! A change in a sentence. All text from the shapes stands in code spans.

use super::{
    changes::{Blame, DiffEntry, DiffKind},
    pairing::{Demand, Site},
    version::Version,
};
use crate::{
    rdf::{
        Id, Kind,
        vocab::{LANG_STRING, XSD},
    },
    shapes::{Bound, Check, Component, ConstraintId, Pair, Path, ShapeId, Target},
    support::text::{counted, printable, shortened},
};

/// Members of a list that are named. The rest are counted.
const LISTED: usize = 6;
/// Unnamed shapes inside each other that are spelt out.
const DEPTH: usize = 3;
const CODE_CHARACTERS: usize = 200;

/// A Markdown code span that shows any text as it is.
pub fn code(text: &str) -> String {
    let text = shortened(&printable(text), CODE_CHARACTERS).into_owned();
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// Names in code spans, as in "`a`, `b` or `c`".
pub fn listed(mut names: Vec<String>, word: &str) -> String {
    names.sort();
    names.dedup();
    joined(names.iter().map(|name| code(name)).collect(), word)
}

fn joined(mut phrases: Vec<String>, word: &str) -> String {
    if phrases.len() > LISTED + 1 {
        let rest = phrases.split_off(LISTED).len();
        phrases.push(format!("{rest} more"));
    }
    match phrases.split_last() {
        Some((last, before @ [_, ..])) => format!("{} {word} {last}", before.join(", ")),
        Some((only, _)) => only.clone(),
        None => "nothing".to_owned(),
    }
}

pub struct Sentences<'s, 'a> {
    pub accepting: &'s Version<'a>,
    pub rejecting: &'s Version<'a>,
    /// Whether the rejecting version is the new one.
    pub is_stricter: bool,
}

impl Sentences<'_, '_> {
    /// The innermost node shape with a name on the way to a constraint, and the path from there.
    pub fn place(&self, site: &Site) -> (String, Option<String>) {
        let (shapes, terms) = (self.rejecting.shapes, self.rejecting.terms);
        let (mut owner, mut paths) = (site.axiom.shape, Vec::new());
        for &constraint in site.holders.iter().chain([&site.constraint]) {
            let shape = shapes[constraint].shape;
            match shapes.path_of(shape) {
                Some(path) => paths.push(path.clone()),
                None if !terms.is_blank(shapes[shape].node) => (owner, paths) = (shape, Vec::new()),
                None => {}
            }
        }
        let path = if paths.len() > 1 { Some(Path::Sequence(paths)) } else { paths.pop() };
        (self.rejecting.schema.shape_name(owner), path.map(|path| self.rejecting.schema.path_name(&path)))
    }

    /// With no witness yet.
    pub fn entry(&self, kind: DiffKind, demand: &Demand) -> DiffEntry {
        let (schema, site) = (self.rejecting.schema, &demand.site);
        if let Some(summary) = self.retargeting(site) {
            let mut constraints = self.rejecting.shapes[site.axiom.shape].constraints.clone();
            for property in self.rejecting.shapes.properties(site.axiom.shape) {
                constraints.extend(&self.rejecting.shapes[property].constraints);
            }
            let blame =
                Blame { constraints: constraints.into_iter().map(|own| schema.key(own)).collect(), is_indirect: true };
            return DiffEntry { blame, ..DiffEntry::new(kind, schema.shape_name(site.axiom.shape), None, summary) };
        }
        let (shape, path) = self.place(site);
        let subject = path.as_deref().map_or("Each node".to_owned(), code);
        let summary = format!("{subject} {}.", self.predicate(demand));
        let blame = Blame { constraints: vec![schema.key(site.constraint)], is_indirect: false };
        DiffEntry { blame, ..DiffEntry::new(kind, shape, path, summary) }
    }

    /// The sentence for a shape that both versions have, and that only the rejecting one gives this target.
    fn retargeting(&self, site: &Site) -> Option<String> {
        let (version, axiom) = (self.rejecting, site.axiom);
        let namesake = *self.accepting.named.get(&version.shapes[axiom.shape].node)?;
        let other = &self.accepting.shapes[namesake];
        let selects_alike = |&target: &Target| self.accepting.translation.selects(namesake, target) == axiom.selects;
        let has_target = match axiom.target {
            Target::Node(node) => other.targets_at(node).any(|target| selects_alike(&target)),
            _ => other.targets.iter().any(selects_alike),
        };
        if other.constraints.is_empty() || has_target {
            return None;
        }
        let name = |term: Id| code(&version.term_name(term));
        let nodes = match axiom.target {
            Target::Node(node) => name(node),
            Target::Class(class) => format!("the instances of {}", name(class)),
            Target::SubjectsOf(predicate) => format!("the subjects of {}", name(predicate)),
            Target::ObjectsOf(predicate) => format!("the values of {}", name(predicate)),
            target => format!("nodes that its {} selects", code(&version.schema.target_name(target))),
        };
        Some(format!("The shape {} applies to {nodes}.", if self.is_stricter { "now" } else { "no longer" }))
    }

    /// What follows the subject, as in "must now be an IRI".
    fn predicate(&self, demand: &Demand) -> String {
        let (version, constraint) = (self.rejecting, demand.site.constraint);
        let now = if self.is_stricter { "now" } else { "no longer" };
        let may = if self.is_stricter { "may no longer" } else { "may now" };
        let only_other = |own: &[Id], other: &[Id]| {
            let extra = other.iter().filter(|term| own.binary_search(term).is_err());
            listed(extra.map(|&term| self.accepting.term_name(term)).collect(), "or")
        };
        let counterpart = demand.counterpart.map(|other| &self.accepting.shapes[other].check);
        let is_narrower = |own: &[Id], other: &[Id]| other.iter().any(|term| own.binary_search(term).is_err());
        let change = match (&version.shapes[constraint].check, counterpart) {
            (Check::In(own), Some(Check::In(other))) if is_narrower(own, other) => {
                return format!("{may} be {}", only_other(own, other));
            }
            (&Check::Count(Bound::Max(own)), Some(&Check::Count(Bound::Max(other)))) if own < other => {
                let [old, new] = if self.is_stricter { [other, own] } else { [own, other] };
                return format!("may now have at most {}, where the limit was {old}", counted(new, "value"));
            }
            (Check::Closed(own), Some(Check::Closed(other))) if is_narrower(own, other) => {
                return format!("{may} have {}", only_other(own, other));
            }
            (check, _) if check.is_closed() => return format!("{may} have properties that the shape does not list"),
            (Check::Count(Bound::Min(1)), _) => format!("is {now} required"),
            (Check::Count(Bound::Max(0)), _) => format!("is {now} forbidden"),
            (Check::Count(Bound::Max(most)), _) => format!("{may} have more than {}", counted(*most, "value")),
            _ if self.is_stricter => format!("must now {}", requirement(version, constraint, DEPTH)),
            _ => format!("need no longer {}", requirement(version, constraint, DEPTH)),
        };
        let own = requirement(version, constraint, DEPTH);
        let is_same = |other| self.accepting.translation.constraint(other) == demand.formula;
        match demand.counterpart.map(|other| (other, requirement(self.accepting, other, DEPTH))) {
            None => change,
            Some((other, _)) if is_same(other) => format!("{change}, given its severity"),
            Some((_, other)) if other == own => format!("{change}, as {} defines that", version.name),
            Some((_, other)) if self.is_stricter => format!("{change}; it had to {other}"),
            Some((_, other)) => format!("{change}; it must now {other}"),
        }
    }
}

/// What a constraint asks of the values, as it follows "must".
fn requirement(version: &Version, constraint: ConstraintId, depth: usize) -> String {
    let name = |term: &Id| code(&version.term_name(*term));
    let names = |terms: &[Id]| listed(terms.iter().map(|&term| version.term_name(term)).collect(), "or");
    let shape = |&shape: &ShapeId| description(version, shape, depth);
    let branches = |shapes: &[ShapeId], word| {
        let mut phrases: Vec<String> = shapes.iter().map(shape).collect();
        phrases.sort();
        joined(phrases, word)
    };
    match &version.shapes[constraint].check {
        check @ (Check::Class(_) | Check::AnyClass(_)) => format!("be an instance of {}", names(check.classes())),
        Check::Datatype(datatype) => format!("be {}", literal_of(version, *datatype)),
        Check::AnyDatatype(datatypes) => format!("be a literal of type {}", names(datatypes)),
        Check::NodeKind(allowed) => {
            let noun = |kind: &Kind| match kind {
                Kind::Blank => "a blank node".to_owned(),
                Kind::Iri => "an IRI".to_owned(),
                Kind::Literal => "a literal".to_owned(),
            };
            format!("be {}", joined(allowed.kinds.iter().map(noun).collect(), "or"))
        }
        Check::Count(bound) => format!("have {}", bound.words("value")),
        Check::Range(comparison, bound) => format!("be {} {}", comparison.words(), name(bound)),
        Check::Length(bound) => format!("have {}", bound.words("character")),
        Check::Pattern(regex) if regex.flags.is_empty() => format!("match {}", code(&regex.pattern)),
        Check::Pattern(regex) => format!("match {} with the flags {}", code(&regex.pattern), code(&regex.flags)),
        Check::SingleLine => "be on one line".to_owned(),
        Check::LanguageIn(ranges) => format!("be text in the language {}", listed(ranges.clone(), "or")),
        Check::UniqueLang => "have at most one value in each language".to_owned(),
        Check::Pair(Pair::Equals, other) => format!("have the same values as {}", name(other)),
        Check::Pair(Pair::Disjoint, other) => format!("share no value with {}", name(other)),
        Check::Pair(Pair::Subset, other) => format!("be among the values of {}", name(other)),
        Check::Pair(Pair::Ordered(comparison), other) => format!("be {} {}", comparison.words(), name(other)),
        Check::Not(inner) => format!("fail to {}", shape(inner)),
        Check::Node(inner) | Check::Property(inner) => shape(inner),
        Check::And(shapes) => branches(shapes, "and"),
        Check::Or(shapes) if shapes.is_empty() => "be absent".to_owned(),
        Check::Or(shapes) => either(shapes.iter().map(shape).collect()),
        Check::Xone(shapes) => format!("do exactly one of these: {}", branches(shapes, "or")),
        Check::Qualified { shapes, bound, .. } => {
            format!("have {} that would {}", bound.words("value"), shape(&shapes[0]))
        }
        Check::Closed(_) | Check::ClosedByTypes { .. } => "have only the listed properties".to_owned(),
        Check::Members(cells) => {
            let members = version.shapes.properties(*cells).collect::<Vec<_>>();
            format!("be a list whose members would {}", branches(&members, "and"))
        }
        Check::ListLength(bound) => format!("be a list of {}", bound.words("member")),
        Check::UniqueMembers => "be a list with no member twice".to_owned(),
        Check::HasValue(value) => format!("have the value {}", name(value)),
        Check::In(members) => format!("be {}", names(members)),
        check @ (Check::Select(_) | Check::Ask(_) | Check::Expression { .. }) => {
            let named = version.schema.name(constraint);
            match (check.component(), named.argument) {
                (Component::Shacl("SPARQL"), Some(argument)) => format!("pass the query {}", code(&argument)),
                (Component::Shacl("SPARQL"), None) => "pass a query".to_owned(),
                _ => format!("pass {}", code(&named.parameter)),
            }
        }
    }
}

/// What a nested shape asks of a node, as it follows "must".
fn description(version: &Version, shape: ShapeId, depth: usize) -> String {
    let (own, path) = (&version.shapes[shape], version.shapes.path_of(shape));
    if !version.terms.is_blank(own.node) && path.is_none() {
        return format!("conform to {}", code(&version.term_name(own.node)));
    }
    let Some(depth) = depth.checked_sub(1) else { return "conform to a nested shape".to_owned() };
    let path = path.map(|path| code(&version.schema.path_name(path)));
    let phrase = |&constraint: &ConstraintId| match (&version.shapes[constraint].check, &path) {
        (Check::Count(Bound::Min(1)), Some(path)) => format!("have {path}"),
        (Check::Count(Bound::Max(0)), Some(path)) => format!("lack {path}"),
        (Check::Count(bound), Some(path)) => format!("have {} of {path}", bound.words("value")),
        (Check::HasValue(value), Some(path)) => format!("have {path} {}", code(&version.term_name(*value))),
        (Check::HasValue(value), None) => format!("be {}", code(&version.term_name(*value))),
        (_, Some(path)) => format!("have its {path} {}", requirement(version, constraint, depth)),
        (_, None) => requirement(version, constraint, depth),
    };
    let mut phrases: Vec<String> = own.constraints.iter().map(phrase).collect();
    phrases.sort();
    match phrases.len() {
        0 => "be anything".to_owned(),
        1 => phrases.remove(0),
        _ => format!("({})", joined(phrases, "and")),
    }
}

/// Alternatives, with what they all start with said once.
fn either(mut phrases: Vec<String>) -> String {
    phrases.sort();
    for start in ["be an instance of ", "be a literal of type ", "conform to ", "be "] {
        let rests: Option<Vec<String>> = phrases.iter().map(|own| own.strip_prefix(start).map(str::to_owned)).collect();
        if let Some(rests) = rests {
            return [start, &joined(rests, "or")].concat();
        }
    }
    joined(phrases, "or")
}

fn literal_of(version: &Version, datatype: Id) -> String {
    let iri = version.terms.iri(datatype).unwrap_or_default();
    let noun = match iri.strip_prefix(XSD).unwrap_or_default() {
        _ if iri == LANG_STRING => "text with a language",
        "string" => "a plain string",
        "boolean" => "a boolean",
        "integer" => "an integer",
        "nonNegativeInteger" => "a non-negative integer",
        "positiveInteger" => "a positive integer",
        "decimal" => "a decimal",
        "date" => "a date",
        _ => return format!("a literal of type {}", code(&version.term_name(datatype))),
    };
    noun.to_owned()
}
