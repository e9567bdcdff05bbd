//! Writing a tree out again as the RDF/XML that oxrdfxml reads right: UTF-8, with no entity, comment or relative base.

use super::literal::{canonical, escape_attribute, escape_text};
use crate::{
    rdf::{
        syntax::{
            nesting::{self, Refusal},
            odd::Unfit,
        },
        vocab::RDF,
    },
    support::{Map, hash, limits},
};
use oxiri::Iri;
use roxmltree::{NS_XML_URI, Node};
use std::fmt::Write;

/// Attributes that RDF/XML allows with no namespace, for the sake of old files.
const BARE: [&str; 5] = ["ID", "about", "resource", "parseType", "type"];

const ITS: &str = "http://www.w3.org/2005/11/its";

/// RDF/XML's elements are nodes and properties by turns.
#[derive(Clone, Copy, PartialEq)]
enum Stripe {
    Node,
    Property,
}

pub(super) struct Plain<'a> {
    pub text: String,
    /// Inside the root element.
    pub base: Iri<String>,
    namespaces: Map<&'a str, usize>,
    /// How far from the end of `text` its elements begin.
    body_bytes: usize,
    /// Where each element starts, among those and in the file.
    places: Vec<(usize, usize)>,
}

fn own_base(element: Node, outer: &Iri<String>) -> Option<Iri<String>> {
    element.attribute((NS_XML_URI, "base")).map(|base| outer.resolve_unchecked(base))
}

fn attribute(out: &mut String, name: impl std::fmt::Display, value: &str) {
    let _ = write!(out, " {name}=\"");
    escape_attribute(out, value);
    out.push('"');
}

impl<'a> Plain<'a> {
    pub fn of(root: Node<'a, 'a>, base: &str) -> Result<Self, Refusal> {
        let outer = Iri::parse_unchecked(base.to_owned());
        let base = own_base(root, &outer).unwrap_or_else(|| outer.clone());
        let mut plain = Self {
            text: String::new(),
            base: base.clone(),
            namespaces: Map::default(),
            body_bytes: 0,
            places: Vec::new(),
        };
        if root.has_tag_name((RDF, "RDF")) {
            root.children().try_for_each(|child| plain.content(child, Stripe::Node, &base, 2))?;
        } else {
            plain.element(root, Stripe::Node, &outer, 2)?;
        }
        plain.text.push_str("</r:RDF>");
        plain.body_bytes = plain.text.len();
        let mut head = format!("<r:RDF xmlns:r=\"{RDF}\"");
        attribute(&mut head, "xml:base", base.as_str());
        if let Some(language) = root.attribute((NS_XML_URI, "lang")) {
            attribute(&mut head, "xml:lang", language);
        }
        for (namespace, number) in &plain.namespaces {
            attribute(&mut head, format_args!("xmlns:n{number}"), namespace);
        }
        plain.text.insert_str(0, &(head + ">"));
        Ok(plain)
    }

    /// The offset in the file of the last element that starts before an offset in `text`.
    pub fn source(&self, offset: usize) -> usize {
        let head = self.text.len() - self.body_bytes;
        let before = self.places.partition_point(|place| head + place.0 < offset);
        self.places.get(before.saturating_sub(1)).map_or(0, |place| place.1)
    }

    fn name(&mut self, namespace: Option<&'a str>, local: &str) -> String {
        let count = self.namespaces.len();
        match namespace {
            None | Some("") => local.to_owned(),
            Some(RDF) => ["r:", local].concat(),
            Some(NS_XML_URI) => ["xml:", local].concat(),
            Some(namespace) => format!("n{}:{local}", self.namespaces.entry(namespace).or_insert(count)),
        }
    }

    fn content(&mut self, node: Node<'a, 'a>, stripe: Stripe, base: &Iri<String>, depth: usize) -> Result<(), Refusal> {
        if node.is_text() {
            escape_text(&mut self.text, node.text().unwrap_or_default());
        }
        if node.is_element() { self.element(node, stripe, base, depth) } else { Ok(()) }
    }

    fn element(&mut self, node: Node<'a, 'a>, stripe: Stripe, base: &Iri<String>, depth: usize) -> Result<(), Refusal> {
        if depth > limits::DOCUMENT_DEPTH {
            return Err(nesting::too_deep(node.range().start));
        }
        if is_rdf_12(node) {
            return Err((node.range().start, Unfit::TripleTerm.to_string()));
        }
        self.places.push((self.text.len(), node.range().start));
        let name = self.name(node.tag_name().namespace(), node.tag_name().name());
        self.text.extend(["<", &name]);
        let own_base = own_base(node, base);
        let base = own_base.as_ref().unwrap_or(base);
        let (mut parse_type, mut class, mut has_object) = (None, None, false);
        // A version alone is no property.
        for given in node.attributes().filter(|it| !matches!((it.namespace(), it.name()), (Some(RDF | ITS), "version")))
        {
            let namespace = given.namespace().or(BARE.contains(&given.name()).then_some(RDF));
            let name = self.name(namespace, given.name());
            let (out, value) = (&mut self.text, given.value());
            match (&*name, stripe) {
                ("xml:base", _) => attribute(out, name, base.as_str()),
                // Published files have ids that are no XML names, such as those that start with a digit.
                ("r:ID", Stripe::Node) => attribute(out, "r:about", &["#", value].concat()),
                ("r:nodeID", _) if !is_label(value) => attribute(out, name, &format!("u{:016x}", hash::text(value))),
                ("r:parseType", Stripe::Property) => parse_type = Some(value),
                ("r:type", Stripe::Property) => class = Some(value),
                _ => attribute(out, name, value),
            }
            has_object |=
                namespace != Some(NS_XML_URI) && !(namespace == Some(RDF) && matches!(given.name(), "ID" | "type"));
        }
        let inside = match (stripe, parse_type) {
            (Stripe::Node, _) | (_, Some("Resource")) => Stripe::Property,
            _ => Stripe::Node,
        };
        let is_literal = !matches!(parse_type, None | Some("Resource" | "Collection"));
        match (parse_type, class) {
            _ if is_literal => attribute(&mut self.text, "r:datatype", &[RDF, "XMLLiteral"].concat()),
            (Some(parse_type), _) => attribute(&mut self.text, "r:parseType", parse_type),
            (None, Some(class)) => {
                // With no other attribute, oxrdfxml would not see that the type is a blank node's.
                self.text.push_str(if has_object { "" } else { "><r:Description" });
                attribute(&mut self.text, "r:type", class);
                self.text.push_str(if has_object { "" } else { "/" });
            }
            (None, None) => {}
        }
        self.text.push('>');
        if is_literal {
            escape_text(&mut self.text, &canonical(node, depth)?);
        } else {
            node.children().try_for_each(|child| self.content(child, inside, base, depth + 1))?;
        }
        self.text.extend(["</", &name, ">"]);
        Ok(())
    }
}

/// Whether a label is good in both XML and N-Triples.
fn is_label(label: &str) -> bool {
    !label.starts_with(|c: char| c.is_ascii_digit()) && !label.contains(':') && oxrdf::BlankNodeRef::new(label).is_ok()
}

/// Whether an element has a triple term, an annotation or a base direction. RDF 1.1 would read each as something else.
fn is_rdf_12(element: Node) -> bool {
    let is_above = |name| element.ancestors().any(|above| above.has_attribute(name));
    element.attribute((RDF, "parseType")) == Some("Triple")
        || element.has_attribute((RDF, "annotation"))
        || element.has_attribute((RDF, "annotationNodeID"))
        || element.has_attribute((ITS, "dir")) && element.text().is_some_and(|text| !text.trim().is_empty())
        || is_above((ITS, "dir")) && is_above((RDF, "version"))
}
