//! Terms of SHACL and DASH that would change a verdict, and are not evaluated.

use super::{
    ShapeId, Site,
    faults::Loss,
    graph::{Fault, Graph},
    parse::Parser,
    vocabulary,
};
use crate::rdf::Id;

const DASH: &str = "http://datashapes.org/dash#";

/// Parameters of SHACL 1.2.
pub(super) const SHACL_PARAMETERS: &str =
    "nodeByExpression reificationRequired reifierShape rootClass someMemberShape uniqueValuesFor values";

/// What SHACL 1.2 can say of a rule, besides.
pub(super) const RULE_PARAMETERS: &str = "expectedPredicate layer ruleProcessor runOnce";

const DASH_PARAMETERS: &str = "closedByTypes coExistsWith hasValueIn hasValueWithClass indexed nonRecursive reifiableBy \
    rootClass scriptConstraint singleLine stem subSetOf symmetric uniqueValueForClass uriStart";

fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

impl<'a> Graph<'a> {
    /// The name of a term of DASH that the shapes graph does not define for itself.
    pub fn undefined_dash(&self, term: Id) -> Option<&'a str> {
        let iri = self.terms.iri(term)?;
        iri.strip_prefix(DASH).or(iri.strip_prefix("https://datashapes.org/dash#")).filter(|_| !self.has_shacl(term))
    }
}

impl Parser<'_> {
    /// Notes a fault for each such term on a shape.
    pub(super) fn unread_terms(&mut self, shape: ShapeId) {
        let (graph, node) = (self.graph, self.shapes[shape].node);
        graph.site.set(Site::node(node));
        if let Some(name) = graph.undefined_dash(node) {
            self.note(shape, Loss::Constraint, Fault::Unsupported(format!("the definition of dash:{name}")));
        } else if self.may_be_imported(node) {
            self.shapes.shapes[shape.index()].is_undefined = true;
            self.note(shape, Loss::Constraint, Fault::Undefined);
        }
        for &(predicate, value) in graph.index.properties(node) {
            let is_declared = || self.components.iter().any(|component| component.has(predicate));
            let (loss, what) = match (graph.sh_name(predicate), graph.undefined_dash(predicate)) {
                (Some("values"), _) => (Loss::Path, "sh:values".into()),
                _ if value == graph.terms.vocab().false_ => continue,
                (Some(name), _) if is_among(SHACL_PARAMETERS, name) => (Loss::Constraint, format!("sh:{name}")),
                (_, Some(name)) if is_among(DASH_PARAMETERS, name) && !is_declared() => {
                    (Loss::Constraint, format!("dash:{name}"))
                }
                _ => continue,
            };
            graph.site.set(Site::property(node, predicate));
            self.note(shape, loss, Fault::Unsupported(what));
        }
    }

    /// Whether the records that these shapes come with were made while the rules of SHACL 1.2 were ignored.
    pub(super) fn is_ignored_as_before(&self) -> bool {
        self.settings.was_skipped("is not a term of SHACL")
    }

    /// Warns of the predicates that SHACL does not have, and says to ignore.
    pub(super) fn stray_terms(&self) {
        for name in self.graph.predicates.keys().filter(|name| !vocabulary::SHACL.has(name)) {
            let mend = vocabulary::SHACL.meant(name).map_or(String::new(), |meant| format!("; did you mean {meant}?"));
            self.graph.warn(format!("sh:{name} is not a term of SHACL{mend} [unknown-term]"));
        }
    }

    /// What would change a verdict, and belongs to no one shape.
    pub(super) fn unread_declarations(&self) -> Vec<(Site, String)> {
        let (graph, data, mut found) = (self.graph, self.settings.data, Vec::new());
        for regime in self.unknown_regimes() {
            found.push((Site::node(regime), format!("the shapes ask for sh:entailment {}", graph.name(regime))));
        }
        let shape_class = graph.terms.named(DASH, "ShapeClass");
        if let Some(&class) = graph.instances([shape_class]).difference(&self.class_shapes).next() {
            found.push((
                Site::node(class),
                format!("{} is a dash:ShapeClass with no definition of that term", graph.name(class)),
            ));
        }
        // Published shapes write sh:shape for sh:node, and may be data themselves.
        let is_target = |&&(node, shape): &&(Id, Id)| {
            !graph.is_undefined_shape(shape) && data.objects(node, graph.sh("path")).next().is_none()
        };
        if let Some(&(node, shape)) = data.pairs(graph.sh("shape")).iter().find(is_target) {
            found.push((Site::node(shape), format!("the data makes {} a focus node by sh:shape", graph.name(node))));
        }
        for rule in self.global_rules() {
            let name = graph.outline(rule);
            found.push((
                Site::node(rule),
                format!("no shape holds the rule {name}, so it is a global rule of SHACL 1.2"),
            ));
        }
        found
    }

    /// The rules that have something to run, and no shape to run it for.
    pub(super) fn global_rules(&self) -> Vec<Id> {
        let graph = self.graph;
        let rules = graph.instances(["SPARQLRule", "TripleRule"].map(|class| graph.sh(class)));
        let is_global = |&rule: &Id| {
            (graph.has(rule, "construct") || graph.has(rule, "predicate"))
                && graph.index.subjects(graph.sh("rule"), rule).next().is_none()
                && !graph.flag(rule, "deactivated").unwrap_or(false)
        };
        let is_ignored = self.settings.skipped_before.is_some() && !self.settings.was_skipped("global rule");
        rules.into_iter().filter(|_| self.settings.infer && !is_ignored).filter(is_global).collect()
    }
}
