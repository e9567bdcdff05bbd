//! The syntax rules of the W3C text. The parser finds what it cannot evaluate, and the rest is here.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::{
        Id, Kind, Triple,
        vocab::{XSD, split},
    },
    shapes::{Site, Topic, tokens, vocabulary::SHACL},
    support::Set,
};

pub const RULE: Rule = Rule {
    name: "ill-formed",
    family: Family::IllFormed,
    level: Level::Error,
    about: "A syntax rule of SHACL or SHACL-SPARQL is broken. It is a warning for a plain value with the wrong datatype.",
    check,
};

/// What the values of a predicate must be.
#[derive(Clone, Copy)]
enum Wanted {
    Iri,
    IriOrBlank,
    IriOrLiteral,
    Literal,
    Typed(&'static str),
    Text,
    List,
    ListOfIris,
    ListOfStrings,
}

const VALUES: [(&str, Wanted); 11] = [
    (
        "targetClass targetSubjectsOf targetObjectsOf severity shapesGraph entailment lessThan lessThanOrEquals",
        Wanted::Iri,
    ),
    ("sparql prefixes declare parameter node not property qualifiedValueShape", Wanted::IriOrBlank),
    ("minExclusive minInclusive maxExclusive maxInclusive", Wanted::Literal),
    ("minCount maxCount minLength maxLength qualifiedMinCount qualifiedMaxCount", Wanted::Typed("integer")),
    ("pattern flags select ask prefix", Wanted::Typed("string")),
    ("namespace", Wanted::Typed("anyURI")),
    ("deactivated uniqueLang qualifiedValueShapesDisjoint optional", Wanted::Typed("boolean")),
    ("message labelTemplate", Wanted::Text),
    ("and or xone in", Wanted::List),
    ("ignoredProperties", Wanted::ListOfIris),
    ("languageIn", Wanted::ListOfStrings),
];

/// A node may have one value of each.
const SINGLE: &str = "ask closed datatype deactivated flags ignoredProperties in languageIn maxCount maxExclusive \
    maxInclusive maxLength minCount minExclusive minInclusive minLength namespace nodeKind optional path pattern prefix \
    qualifiedMaxCount qualifiedMinCount qualifiedValueShape qualifiedValueShapesDisjoint select severity uniqueLang";

const NEED_PATH: [&str; 6] =
    ["minCount", "maxCount", "uniqueLang", "lessThan", "lessThanOrEquals", "qualifiedValueShape"];

const RESERVED_NAMES: [&str; 6] = ["this", "shapesGraph", "currentShape", "path", "PATH", "value"];

fn check(linter: &Linter) -> Vec<Flaw> {
    let faults: Vec<Flaw> = linter.remarks(Topic::Fault).map(|flaw| Flaw { is_skippable: true, ..flaw }).collect();
    let mut flaws = Vec::new();
    for more in [values, counts, shapes, paths, queries, components] {
        more(linter, &mut flaws);
    }
    let known: Set<_> = faults.iter().map(|flaw| (flaw.site.node, flaw.site.predicate)).collect();
    flaws.retain(|flaw| !known.contains(&(flaw.site.node, flaw.site.predicate)));
    // A misspelt node kind has a rule of its own.
    let is_misspelt = |value: Id| linter.graph.sh_name(value).is_some_and(|name| !SHACL.has(name));
    faults
        .into_iter()
        .filter(|fault| !fault.site.value.is_some_and(is_misspelt))
        .chain(linter.remarks(Topic::Lapse))
        .chain(flaws)
        .collect()
}

impl Wanted {
    fn words(self) -> String {
        match self {
            Self::Iri => "an IRI".into(),
            Self::IriOrBlank => "an IRI or a blank node".into(),
            Self::IriOrLiteral => "an IRI or a literal".into(),
            Self::Literal => "a literal".into(),
            Self::Typed(name) => format!("an xsd:{name}"),
            Self::Text => "a string".into(),
            Self::List => "a list".into(),
            Self::ListOfIris => "a list of IRIs".into(),
            Self::ListOfStrings => "a list of strings".into(),
        }
    }

    fn allows(self, linter: &Linter, value: Id) -> bool {
        let (kind, literal) = (linter.terms.kind(value), linter.terms.literal(value));
        let is_list_of = |member: Self| {
            linter.graph.list(value).is_ok_and(|members| members.into_iter().all(|own| member.allows(linter, own)))
        };
        match self {
            Self::Iri => kind == Kind::Iri,
            Self::IriOrBlank => kind != Kind::Literal,
            Self::IriOrLiteral => kind != Kind::Blank,
            Self::Literal => kind == Kind::Literal,
            Self::Typed(name) => literal.is_some_and(|literal| literal.xsd() == Some(name)),
            // SHACL 1.2 allows HTML too.
            Self::Text => literal.is_some_and(|literal| literal.is_text() || literal.datatype.ends_with("#HTML")),
            Self::List => linter.graph.list(value).is_ok(),
            Self::ListOfIris => is_list_of(Self::Iri),
            Self::ListOfStrings => is_list_of(Self::Typed("string")),
        }
    }
}

fn values(linter: &Linter, flaws: &mut Vec<Flaw>) {
    let rows = VALUES.into_iter().chain([("targetNode", Wanted::IriOrLiteral)]);
    for (name, wanted) in rows.flat_map(|(names, wanted)| names.split(' ').map(move |name| (name, wanted))) {
        for triple in linter.triples(name).filter(|triple| !wanted.allows(linter, triple.o)) {
            let found = match linter.terms.literal(triple.o) {
                Some(literal) if literal.language.is_some() => ", not text with a language tag".to_owned(),
                Some(literal) => format!(", not an {}", literal.datatype.replace(XSD, "xsd:")),
                None => String::new(),
            };
            // These change no verdict, and their meaning is plain.
            let is_plain = ["namespace", "message", "labelTemplate"].contains(&name)
                || linter.graph.count(name, triple.o).is_ok() && matches!(wanted, Wanted::Typed("integer"));
            flaws.push(Flaw::new(triple, format!("sh:{name} must be {}{found}", wanted.words())).mild(is_plain));
        }
    }
    for triple in linter.triples("class").filter(|it| linter.terms.is_blank(it.o) && !linter.graph.is_list(it.o)) {
        let flaw = Flaw::new(triple, "sh:class must be an IRI, not a blank node");
        flaws.push(flaw.help("SHACL does not evaluate OWL's class expressions; for a union, use sh:or"));
    }
}

fn counts(linter: &Linter, flaws: &mut Vec<Flaw>) {
    for name in SINGLE.split(' ') {
        for triple in linter.triples(name).filter(|triple| linter.graph.all(triple.s, name).nth(1).is_some()) {
            let flaw = Flaw::new(Site::property(triple.s, triple.p), format!("sh:{name} has more than one value"));
            flaws.push(flaw.help("keep one, or give each a shape of its own"));
        }
    }
}

fn shapes(linter: &Linter, flaws: &mut Vec<Flaw>) {
    let (graph, rdf_type) = (&linter.graph, linter.terms.vocab().rdf_type);
    // The parser has named these, at the shapes that hold them.
    let faulty: Set<Id> = linter.remarks(Topic::Fault).filter_map(|flaw| flaw.site.value).collect();
    let lacks_path = |node| !graph.has(node, "path") && !faulty.contains(&node);
    for name in NEED_PATH {
        for triple in linter.triples(name).filter(|triple| lacks_path(triple.s)) {
            let flaw = Flaw::new(triple, format!("a node shape cannot have sh:{name}"));
            flaws.push(flaw.help("move it into a property shape, or add the sh:path"));
        }
    }
    let (node_shapes, property_shapes) = (graph.sh("NodeShape"), graph.sh("PropertyShape"));
    for shape in graph.instances([node_shapes]).into_iter().filter(|&shape| graph.has(shape, "path")) {
        let flaw = Flaw::new(Site::property(shape, graph.sh("path")), "a sh:NodeShape cannot have a sh:path");
        flaws.push(flaw.help("make it a sh:PropertyShape"));
    }
    for shape in graph.instances([property_shapes]).into_iter().filter(|&shape| lacks_path(shape)) {
        flaws.push(Flaw::new(Site::property(shape, rdf_type), "a sh:PropertyShape needs a sh:path"));
    }
    for triple in linter.triples("node").filter(|triple| graph.has(triple.o, "path")) {
        let flaw = Flaw::new(triple, "sh:node must name a node shape, and this one has a sh:path");
        flaws.push(flaw.help("use sh:property"));
    }
    for &shape in graph.instances([node_shapes, property_shapes]).intersection(&graph.classes()) {
        if linter.terms.is_blank(shape) {
            flaws.push(Flaw::new(Site::node(shape), "a shape that is a class must be an IRI"));
        }
    }
}

fn paths(linter: &Linter, flaws: &mut Vec<Flaw>) {
    for name in ["alternativePath", "inversePath", "zeroOrMorePath", "oneOrMorePath", "zeroOrOnePath"] {
        for triple in linter.triples(name) {
            if !linter.terms.is_blank(triple.s) {
                let flaw = Flaw::new(triple, format!("a path with sh:{name} must be a blank node"));
                flaws.push(flaw.help("an IRI is read as a predicate; write sh:path [ … ]"));
            } else if linter.graph.index.properties(triple.s).len() > 1 {
                flaws.push(Flaw::new(triple, format!("a path with sh:{name} can have no other triple")));
            }
        }
    }
}

fn queries(linter: &Linter, flaws: &mut Vec<Flaw>) {
    let graph = &linter.graph;
    for Triple { o: holder, .. } in
        ["sparql", "nodeValidator", "propertyValidator"].into_iter().flat_map(|name| linter.triples(name))
    {
        for query in graph.all(holder, "select").filter_map(|query| linter.terms.string(query)) {
            let tokens = tokens::split(&query);
            let mut head = tokens.iter().take_while(|token| !token.is("{"));
            if !head.any(|token| token.variable() == Some("this") || token.is("*")) {
                let site = Site::property(holder, graph.sh("select"));
                flaws.push(Flaw::new(site, "the query of a constraint must select $this"));
            }
        }
    }
    for triple in linter.triples("declare") {
        for name in ["prefix", "namespace"].into_iter().filter(|name| !graph.has(triple.o, name)) {
            flaws.push(Flaw::new(triple, format!("a prefix declaration needs a sh:{name}")));
        }
    }
}

fn components(linter: &Linter, flaws: &mut Vec<Flaw>) {
    let graph = &linter.graph;
    for (name, form) in [("validator", "ask"), ("nodeValidator", "select"), ("propertyValidator", "select")] {
        let is_wrong =
            |validator| !graph.has(validator, form) && (graph.has(validator, "ask") || graph.has(validator, "select"));
        for triple in linter.triples(name).filter(|triple| is_wrong(triple.o)) {
            flaws.push(Flaw::new(triple, format!("a sh:{name} must have a sh:{form} query")));
        }
    }
    for component in graph.instances([graph.sh("ConstraintComponent")]) {
        let mut wrong = |message: String| flaws.push(Flaw::new(Site::node(component), message));
        if linter.terms.is_blank(component) {
            wrong("a constraint component must be an IRI".into());
        }
        let is_optional = |parameter| graph.flag(parameter, "optional").unwrap_or(false);
        if graph.all(component, "parameter").all(is_optional) {
            wrong("a constraint component needs a parameter that is not optional".into());
        }
        let predicates: Vec<Id> = graph.all(component, "parameter").flat_map(|own| graph.all(own, "path")).collect();
        let mut names = Set::default();
        for name in predicates.iter().filter_map(|&path| linter.terms.iri(path)).map(|iri| split(iri).1) {
            if RESERVED_NAMES.contains(&name) {
                wrong(format!("a parameter cannot be named {name}"));
            } else if !names.insert(name) {
                wrong(format!("two parameters are named {name}"));
            } else if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
                wrong(format!("the parameter name {name:?} is no name for a SPARQL variable"));
            }
        }
        for &predicate in predicates.iter().filter(|&&own| predicates.len() > 1 && graph.sh_name(own).is_none()) {
            let shapes = graph.index.pairs(predicate).iter().map(|pair| pair.0).filter(|&shape| graph.has_shacl(shape));
            for shape in shapes.filter(|&shape| graph.index.objects(shape, predicate).nth(1).is_some()) {
                let message = format!(
                    "{} has more than one value, and its component has several parameters",
                    linter.name(predicate)
                );
                flaws.push(Flaw::new(Site::property(shape, predicate), message));
            }
        }
    }
}
