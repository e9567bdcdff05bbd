//! The words of a prompt.

use super::{Prompt, Task};
use crate::{
    explain::Excerpt,
    rdf::{
        Id, Terms, Triple,
        turtle::{self, Blanks},
        vocab::RDFS,
    },
    shapes::Target,
    support::Set,
};
use std::collections::{BTreeMap, BTreeSet};

const WAS_VALID: &str =
    "This RDF graph was valid until some errors were made in it. It now fails its SHACL shapes, as the report says.";
const HAS_BASELINE: &str = "Some errors were made in this RDF graph. The report lists the failures of its SHACL shapes that \
they caused. It leaves out those that the graph had before, which are not yours to repair.";
const REQUEST: &str = "An error may have removed, changed or added triples, and the report may show only part of it. Put the graph \
back as it was, and change nothing else. Work out a lost value, or else guess it. Clear every result, whatever its severity.";
const EXCERPT: &str = "You see only a part of the graph. What you do not see stays as it is.";
const NO_GRAPH: &str = "The graph is not shown, but you may query it with SPARQL: SELECT, ASK, CONSTRUCT or DESCRIBE. A query \
also sees the ontology, and the triples that rules infer.";
const BLANK_NODES: &str = "To name a blank node of the graph, write its label in angle brackets, as in <_:label>.";
const NAMED_GRAPHS: &str = "Comments say which named graph holds which triples. Use GRAPH in the update to edit those.";
const UNSEEN_GRAPHS: &str = "It has named graphs. A query sees their union, and an update needs GRAPH to edit one.";
/// It has no sample, since small models copy one as it stands.
const CLOSING: &str = "End your reply with one SPARQL 1.1 Update in a ```sparql code block. Use DELETE DATA and INSERT DATA, with a \
semicolon between them, or use a WHERE for a repeated mistake. The prefixes above need no declaration.";

pub struct Wording<'a> {
    pub task: &'a Task,
    pub terms: &'a Terms<'a>,
    pub has_graph: bool,
}

impl Wording<'_> {
    pub fn prompt(&self, excerpt: &Excerpt, report: String, cut: String) -> Prompt {
        let (Task { world, report: failures, has_baseline }, terms) = (self.task, self.terms);
        let foci: Vec<Id> = failures.iter().map(|failure| failure.focus).collect();
        let graph = self.graph(excerpt, &foci);
        let first: Vec<Id> = failures.iter().map(|failure| world.shapes()[failure.shape].node).collect();
        let shapes = turtle::tidy(terms, &world.prefixes, &self.with_classes(&excerpt.shapes), &first, Blanks::Nested);

        let shortened = format!("To fit, this leaves out some or all of the following: {cut}.");
        let mut opening = vec![if *has_baseline { HAS_BASELINE } else { WAS_VALID }, REQUEST];
        if !self.has_graph {
            opening.push(NO_GRAPH);
        } else if excerpt.data.len() < world.model.view(terms).store.own.len() {
            opening.push(EXCERPT);
        }
        if world.reference.has_named_graphs() {
            opening.push(if self.has_graph { NAMED_GRAPHS } else { UNSEEN_GRAPHS });
        }
        if !cut.is_empty() {
            opening.push(&shortened);
        }
        let mut input = format!("{}\n\n## Shapes\n\n```turtle\n{shapes}```\n\n", opening.join(" "));
        if self.has_graph {
            input += &format!("## Graph\n\n```turtle\n{graph}```\n\n");
        }
        input += &format!("## Report\n\n{report}\n{CLOSING}");
        let nodes = excerpt.data.iter().flat_map(|triple| triple.ids()).chain(foci);
        let mut nodes = nodes.chain(failures.iter().filter_map(|failure| failure.value));
        if !self.has_graph || nodes.any(|node| terms.is_blank(node)) {
            input += &format!(" {BLANK_NODES}");
        }
        Prompt { input: input + "\n", graph, shapes, report, cut, ..Prompt::default() }
    }

    /// Says outright that a shape is a class, where only a chain of metaclasses does: pySHACL does not follow those.
    fn with_classes(&self, shapes: &[Triple]) -> Vec<Triple> {
        let (all, terms) = (self.task.world.shapes(), self.terms);
        let (vocab, class) = (terms.vocab(), terms.intern_iri(&[RDFS, "Class"].concat()));
        let subclasses: Set<Id> = shapes.iter().filter(|it| it.p == vocab.sub_class_of).map(|it| it.s).collect();
        let is_class =
            |node: Id| all.shapes.iter().any(|it| it.node == node && it.targets.contains(&Target::Class(node)));
        let typings = shapes.iter().filter(|it| it.p == vocab.rdf_type && subclasses.contains(&it.o) && is_class(it.s));
        let said = typings.map(|&typing| Triple { o: class, ..typing });
        said.chain(shapes.iter().copied()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// One Turtle document, with a comment before each named graph and before the background.
    fn graph(&self, excerpt: &Excerpt, first: &[Id]) -> String {
        let (world, terms) = (&self.task.world, self.terms);
        let mut graphs = BTreeMap::<Option<Id>, Vec<Triple>>::new();
        for quad in excerpt.data.iter().flat_map(|&triple| world.reference.holding(triple)) {
            graphs.entry(quad.graph.some()).or_default().push(quad.triple);
        }
        let heading = |graph: Option<Id>| graph.map(|name| format!("In the graph {}:", world.term_name(terms, name)));
        let background = (Some("Background, which you cannot edit:".to_owned()), &excerpt.background);
        let (mut head, mut body) = (BTreeSet::new(), String::new());
        for (comment, triples) in graphs.iter().map(|(&graph, triples)| (heading(graph), triples)).chain([background]) {
            let text = turtle::tidy(terms, &world.prefixes, triples, first, Blanks::Labelled);
            let (prefixes, statements): (Vec<_>, Vec<_>) =
                text.split_inclusive('\n').partition(|line| line.starts_with("@prefix "));
            head.extend(prefixes.into_iter().map(str::to_owned));
            if !triples.is_empty() {
                body += &format!(
                    "\n{}{}",
                    comment.map(|comment| format!("# {comment}\n")).unwrap_or_default(),
                    statements.concat().trim_start()
                );
            }
        }
        (head.into_iter().collect::<String>() + &body).trim_start().to_owned()
    }
}
