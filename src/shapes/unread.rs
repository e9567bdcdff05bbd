//! Terms of SHACL and DASH that would change a verdict, and are not evaluated.

use super::{
    ShapeId,
    faults::Loss,
    graph::{Fault, Graph},
    parse::Parser,
};
use crate::rdf::Id;

const DASH: &str = "http://datashapes.org/dash#";

/// The predicates of SHACL, SHACL-AF and SHACL-JS, and those of SHACL 1.2 that are evaluated or change no verdict.
const KNOWN: &str = "agentInstruction alternativePath and annotationProperty annotationValue annotationVarName ask class \
    closed codeIdentifier codeType condition conforms construct datatype deactivated declare defaultValue description \
    detail disjoint entailment equals expression filterShape flags focusNode group hasValue ignoredProperties in intent \
    intersection inversePath js jsFunctionName jsLibrary jsLibraryURL labelTemplate languageIn lessThan lessThanOrEquals \
    maxCount maxExclusive maxInclusive maxLength maxListLength memberShape message minCount minExclusive minInclusive \
    minLength minListLength name namespace node nodeKind nodeValidator nodes not object oneOrMorePath optional or order \
    parameter path pattern predicate prefix prefixes property propertyValidator qualifiedMaxCount qualifiedMinCount \
    qualifiedValueShape qualifiedValueShapesDisjoint result resultAnnotation resultMessage resultPath resultSeverity \
    returnType rule select severity shapesGraph shapesGraphWellFormed singleLine someValue subsetOf sourceConstraint \
    sourceConstraintComponent sourceShape sparql subject suggestedShapesGraph target targetClass targetNode \
    targetObjectsOf targetSubjectsOf targetWhere union uniqueLang uniqueMembers unit update validator value xone \
    zeroOrMorePath zeroOrOnePath";

/// Parameters of SHACL 1.2.
const SHACL_PARAMETERS: &str =
    "nodeByExpression reificationRequired reifierShape rootClass someMemberShape uniqueValuesFor values";

const DASH_PARAMETERS: &str = "closedByTypes coExistsWith hasValueIn hasValueWithClass indexed nonRecursive reifiableBy \
    rootClass singleLine stem subSetOf symmetric uniqueValueForClass uriStart";

fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

impl<'a> Graph<'a> {
    /// The name of a term of DASH that the shapes graph does not define for itself.
    pub fn undefined_dash(&self, term: Id) -> Option<&'a str> {
        self.terms.iri(term)?.strip_prefix(DASH).filter(|_| !self.has_shacl(term))
    }
}

impl Parser<'_> {
    /// Notes a fault for each such term on a shape.
    pub(super) fn unread_terms(&mut self, shape: ShapeId) {
        let (graph, node) = (self.graph, self.shapes[shape].node);
        let mut note = |loss, what: String| self.faults.push((shape, loss, Fault::Unread(what)));
        if let Some(name) = graph.undefined_dash(node) {
            note(Loss::Constraint, format!("the definition of dash:{name}"));
        }
        for &(predicate, value) in graph.index.properties(node) {
            let is_declared = || self.components.iter().any(|component| component.requires(predicate));
            match (graph.sh_name(predicate), graph.undefined_dash(predicate)) {
                (Some("values"), _) => note(Loss::Path, "sh:values".into()),
                _ if value == graph.terms.vocab().false_ => {}
                (Some(name), _) if is_among(SHACL_PARAMETERS, name) => note(Loss::Constraint, format!("sh:{name}")),
                (_, Some(name)) if is_among(DASH_PARAMETERS, name) && !is_declared() => {
                    note(Loss::Constraint, format!("dash:{name}"))
                }
                _ => {}
            }
        }
    }

    /// Warns of the terms that belong to no one shape, and records them.
    pub(super) fn stray_terms(&mut self) {
        let graph = self.graph;
        let mut found = Vec::new();
        for name in graph.predicates.keys().filter(|name| !is_among(KNOWN, name) && !is_among(SHACL_PARAMETERS, name)) {
            found.push(format!("sh:{name} is not a term of SHACL, and is ignored"));
        }
        for name in ["Debug", "Trace"] {
            if self.shapes.shapes.iter().any(|shape| graph.sh_name(shape.severity) == Some(name)) {
                found.push(format!(
                    "a result of severity sh:{name} counts as a failure, which in SHACL 1.2 it does not"
                ));
            }
        }
        let shape_class = graph.terms.intern_iri(&[DASH, "ShapeClass"].concat());
        if graph.instances([shape_class]).iter().any(|class| !self.class_shapes.contains(class)) {
            found.push("dash:ShapeClass is not defined in the shapes, so it makes no class a target".into());
        }
        if !self.settings.data.pairs(graph.sh("shape")).is_empty() {
            found.push("sh:shape in the data is not evaluated, so it makes no node a focus".into());
        }
        for what in found {
            graph.warn(&what);
            self.shapes.skipped.insert(what);
        }
    }
}
