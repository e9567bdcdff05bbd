//! The terms that SHACL and the vocabularies under it have, and what a term that they lack may have meant.

use super::unread::{RULE_PARAMETERS, SHACL_PARAMETERS};
use crate::{rdf::vocab, support::text::nearest};

/// The predicates of SHACL, SHACL-AF and SHACL-JS, and those of SHACL 1.2 that are evaluated or change no verdict.
const PREDICATES: &str = "agentInstruction alternativePath and annotationProperty annotationValue annotationVarName ask class \
    closed codeIdentifier codeType condition conforms construct datatype deactivated declare defaultValue description \
    detail disjoint entailment equals example expression filterShape flags focusNode group hasValue ignoredProperties in intent \
    intersection inversePath js jsFunctionName jsLibrary jsLibraryURL labelTemplate languageIn lessThan lessThanOrEquals \
    maxCount maxExclusive maxInclusive maxLength maxListLength memberShape message minCount minExclusive minInclusive \
    minLength minListLength name namespace node nodeKind nodeValidator nodes not object oneOrMorePath optional or order \
    parameter path pattern predicate prefix prefixes property propertyValidator qualifiedMaxCount qualifiedMinCount \
    qualifiedValueShape qualifiedValueShapesDisjoint result resultAnnotation resultMessage resultPath resultSeverity \
    returnType rule select severity shapesGraph shapesGraphWellFormed singleLine someValue subsetOf sourceConstraint \
    sourceConstraintComponent sourceShape sparql subject suggestedShapesGraph target targetClass targetNode \
    targetObjectsOf targetSubjectsOf targetWhere union uniqueLang uniqueMembers unit update validator value xone \
    zeroOrMorePath zeroOrOnePath";

/// Its classes and individuals, less the constraint components and their parameters.
const OTHERS: &str = "AbstractResult BlankNode BlankNodeOrIRI BlankNodeOrLiteral ByTypes ConstraintComponent DataGraph Debug \
    Function Graph IRI IRIOrLiteral Info JSConstraint JSExecutable JSFunction JSLibrary JSRule JSTarget JSTargetType \
    JSValidator ListParameterExpressionFunction Literal NamedParameterExpressionFunction NodeExpression \
    NodeExpressionFunction NodeKind NodeShape Parameter Parameterizable PrefixDeclaration PropertyGroup PropertyShape \
    ResultAnnotation Rule RuleSet Rules RulesGraph SPARQLAskExecutable SPARQLAskValidator SPARQLConstraint \
    SPARQLConstructExecutable SPARQLExecutable SPARQLExprExpression SPARQLFunction SPARQLRule SPARQLSelectExecutable \
    SPARQLSelectValidator SPARQLTarget SPARQLTargetType SPARQLUpdateExecutable SelectExpression Severity Shape \
    ShapeClass ShapesGraph Target TargetType Trace TripleRule TripleTerm ValidationReport ValidationResult Validator \
    Violation Warning this";

const XSD_TYPES: &str = "ENTITIES ENTITY ID IDREF IDREFS NCName NMTOKEN NMTOKENS NOTATION Name QName anyAtomicType \
    anySimpleType anyType anyURI base64Binary boolean byte date dateTime dateTimeStamp dayTimeDuration decimal double \
    duration float gDay gMonth gMonthDay gYear gYearMonth hexBinary int integer language long negativeInteger \
    nonNegativeInteger nonPositiveInteger normalizedString positiveInteger short string time token unsignedByte \
    unsignedInt unsignedLong unsignedShort yearMonthDuration";

/// OWL restricts datatypes with these.
const XSD_FACETS: &str = "assertions enumeration explicitTimezone fractionDigits length maxExclusive maxInclusive maxLength \
    minExclusive minInclusive minLength pattern totalDigits whiteSpace";

const RDF_TERMS: &str = "Alt Bag CompoundLiteral HTML JSON List PlainLiteral Property Seq Statement XMLLiteral \
    dirLangString direction first langRange langString language nil object predicate reifies rest subject type value";

const RDFS_TERMS: &str = "Class Container ContainerMembershipProperty Datatype Literal Proposition Resource comment \
    domain isDefinedBy label member range seeAlso subClassOf subPropertyOf";

/// Names from SHACL's drafts and from other schema languages, with the term that does their work.
const FALSE_FRIENDS: [(&str, &str); 16] = [
    ("allowedValues", "sh:in"),
    ("anyOf", "sh:or"),
    ("allOf", "sh:and"),
    ("enum", "sh:in"),
    ("maxValue", "sh:maxInclusive"),
    ("minValue", "sh:minInclusive"),
    ("nodeType", "sh:nodeKind"),
    ("oneOf", "sh:in or sh:xone"),
    ("regex", "sh:pattern"),
    ("required", "sh:minCount"),
    ("scopeClass", "sh:targetClass"),
    ("shape", "sh:node"),
    ("Error", "sh:Violation"),
    ("URI", "sh:IRI"),
    ("valueClass", "sh:class"),
    ("valueShape", "sh:node"),
];

pub struct Vocabulary {
    pub name: &'static str,
    pub prefix: &'static str,
    pub namespace: &'static str,
    /// Each a list with spaces between.
    terms: &'static [&'static str],
}

pub const SHACL: Vocabulary = Vocabulary {
    name: "SHACL",
    prefix: "sh",
    namespace: vocab::SH,
    terms: &[PREDICATES, SHACL_PARAMETERS, RULE_PARAMETERS, OTHERS],
};

pub const VOCABULARIES: [Vocabulary; 4] = [
    SHACL,
    Vocabulary { name: "XSD", prefix: "xsd", namespace: vocab::XSD, terms: &[XSD_TYPES, XSD_FACETS] },
    Vocabulary { name: "RDF", prefix: "rdf", namespace: vocab::RDF, terms: &[RDF_TERMS] },
    Vocabulary { name: "RDFS", prefix: "rdfs", namespace: vocab::RDFS, terms: &[RDFS_TERMS] },
];

/// No other vocabulary of the W3C has these.
pub const TELLING_NAMES: [&str; 8] = [
    "NodeShape",
    "PropertyShape",
    "targetClass",
    "targetNode",
    "targetSubjectsOf",
    "targetObjectsOf",
    "minCount",
    "maxCount",
];

/// Whether only a shape has this predicate of SHACL. Reports, prefix declarations and links to shapes have the others.
pub fn is_said_of_shapes(name: &str) -> bool {
    let is_of_results = ["result", "source"].iter().any(|start| name.starts_with(start))
        || name.ends_with("Path")
        || ["conforms", "detail", "focusNode", "value"].contains(&name);
    let is_of_graphs =
        ["declare", "namespace", "prefix"].contains(&name) || name.to_ascii_lowercase().contains("shapesgraph");
    !is_of_results && !is_of_graphs && SHACL.has(name)
}

/// A namespace without its scheme, its `www.`, its last marks and its case.
pub fn plain(namespace: &str) -> String {
    let rest = namespace.split_once("://").map_or(namespace, |parts| parts.1);
    rest.trim_start_matches("www.").trim_end_matches(['#', '/']).to_ascii_lowercase()
}

impl Vocabulary {
    /// The namespace of an IRI that has one of its names, in a namespace that is nearly its own. `prefixes` are those
    /// that the files declare.
    pub fn near_miss<'i>(&self, iri: &'i str, prefixes: &[(String, String)]) -> Option<&'i str> {
        let is_bound = |namespace: &str| prefixes.iter().any(|(prefix, own)| prefix == self.prefix && own == namespace);
        let is_near = |name: &str, namespace: &str| {
            let is_likely = || namespace.contains("w3.org") && namespace.ends_with(['#', '/']) || is_bound(namespace);
            plain(namespace) == plain(self.namespace) || TELLING_NAMES.contains(&name) && is_likely()
        };
        let namespace = |name| iri.strip_suffix(name).filter(|&own| own != self.namespace && is_near(name, own));
        let is_own = iri.strip_prefix(self.namespace).is_some_and(|name| !name.starts_with(['#', '/']));
        if is_own { None } else { self.names().find_map(namespace) }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.terms.iter().flat_map(|list| list.split(' '))
    }

    pub fn has(&self, name: &str) -> bool {
        let is_numbered = || name.strip_prefix('_').is_some_and(|number| number.parse::<u64>().is_ok());
        // `sh:PatternConstraintComponent`, and its parameter `sh:PatternConstraintComponent-flags`.
        let is_component = || {
            let stem = name.split_once("ConstraintComponent").or(name.split_once("Constraint-")).map(|(stem, _)| stem);
            stem.is_some_and(|stem| self.names().any(|own| own.eq_ignore_ascii_case(stem)))
        };
        self.names().any(|own| own == name)
            || self.namespace == vocab::RDF && is_numbered()
            || self.namespace == vocab::SH && is_component()
    }

    /// The term, with its usual prefix, that a name which it lacks probably stands for.
    pub fn meant(&self, name: &str) -> Option<String> {
        let friend = FALSE_FRIENDS.iter().find(|friend| friend.0 == name && self.namespace == vocab::SH);
        let near = || nearest(name, self.names()).map(|near| format!("{}:{near}", self.prefix));
        let elsewhere = |is_same: fn(&str, &str) -> bool| {
            VOCABULARIES
                .iter()
                .find_map(|other| Some(format!("{}:{}", other.prefix, other.names().find(|own| is_same(own, name))?)))
        };
        let misplaced = || elsewhere(|a, b| a == b).or_else(|| elsewhere(str::eq_ignore_ascii_case));
        friend.map(|friend| friend.1.to_owned()).or_else(near).or_else(misplaced)
    }
}
