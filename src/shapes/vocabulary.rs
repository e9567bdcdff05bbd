//! The terms that SHACL has.

use super::unread::{RULE_PARAMETERS, SHACL_PARAMETERS};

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

pub fn shacl_predicates() -> impl Iterator<Item = &'static str> {
    PREDICATES.split(' ').chain(SHACL_PARAMETERS.split(' ')).chain(RULE_PARAMETERS)
}

pub fn shacl_names() -> impl Iterator<Item = &'static str> {
    shacl_predicates().chain(OTHERS.split(' '))
}
