//! RDF/XML. oxrdfxml knows its grammar, but too little of XML: one encoding, few entities, no end-of-line handling,
//! and no check that the document is whole. So roxmltree reads the XML, and oxrdfxml gets it back in a plain form.

mod literal;
mod plain;

use super::{
    format::{OWL_XML, not_read},
    nesting, odd,
    read::{Format, Outlet, error_at},
};
use crate::{
    rdf::vocab::OWL,
    support::{
        error::{Error, Result},
        input,
    },
};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use oxrdf::GraphName;
use oxrdfxml::RdfXmlParser;
use plain::Plain;
use regex::bytes::Regex;
use roxmltree::{Document, Node, ParsingOptions};
use std::{borrow::Cow, sync::LazyLock};

pub(super) fn read(name: &str, bytes: &[u8], base: &str, outlet: &mut Outlet) -> Result<()> {
    let decoded = decoded(bytes).map_err(|error| error.at(name))?;
    outlet.see(decoded.as_bytes());
    // Templates leave blank lines before the declaration.
    let text = decoded.trim_ascii_start();
    let skipped = decoded.len() - text.len();
    let error_at = |offset, cause: String| error_at(name, decoded.as_bytes(), skipped + offset, cause, Format::RdfXml);
    nesting::check_entities(text.as_bytes())
        .map_err(|(offset, why)| nesting::error(name, decoded.as_bytes(), (skipped + offset, why)))?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        let (offset, cause) = explain(text, &error);
        error_at(offset, cause)
    })?;
    let root = document.root_element();
    if let Some(cause) = other_vocabulary(root) {
        return Err(error_at(root.range().start, cause));
    }
    // roxmltree would not apply them.
    if let Some(found) = DEFAULTS.find(&text.as_bytes()[..root.range().start]) {
        let cause = "attribute defaults in a DTD are not supported; apply them with `xmllint --dtdattr --dropdtd`";
        return Err(error_at(found.start(), cause.into()));
    }
    let plain = Plain::of(root, base).map_err(|(offset, why)| error_at(offset, why))?;
    let mut triples = RdfXmlParser::new().lenient().for_slice(&plain.text);
    while let Some(triple) = triples.next() {
        let place = || plain.source(triples.buffer_position() as usize);
        let triple = triple.map_err(|error| error_at(place(), error.to_string()))?;
        outlet.put(triple.in_graph(GraphName::DefaultGraph))?.map_err(|why| error_at(place(), why.to_string()))?;
    }
    let prefix = |it: &roxmltree::Namespace| (it.name().unwrap_or_default().to_owned(), it.uri().to_owned());
    outlet.notes.prefixes = root.namespaces().map(prefix).filter(|(_, iri)| odd::has_scheme(iri)).collect();
    outlet.notes.base = Some(plain.base.into_inner());
    Ok(())
}

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

static DEFAULTS: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?-u)<!ATTLIST[^>]*["']"#));

/// The text, in the encoding that XML's rules give: a byte-order mark, then the declaration, then UTF-8.
fn decoded(bytes: &[u8]) -> Result<Cow<'_, str>> {
    static DECLARED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?-u)^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)"#));
    input::refuse_gzip(bytes)?;
    let declared = match (bytes, DECLARED.captures(bytes)) {
        ([b'<', 0, ..], _) => UTF_16LE,
        ([0, b'<', ..], _) => UTF_16BE,
        (_, None) => UTF_8,
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        (_, Some(label)) => {
            Encoding::for_label_no_replacement(&label[1]).map(Encoding::output_encoding).ok_or_else(|| {
                let label = String::from_utf8_lossy(&label[1]);
                Error::input(format!("the encoding {label} is not known; convert it with `iconv -f {label} -t UTF-8`"))
            })?
        }
    };
    match declared.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, encoding, true) => {
            let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
            let encoding = encoding.name();
            Err(Error::input(format!("line {line} is not {encoding}; name its encoding in the <?xml …?> declaration")))
        }
    }
}

/// Where the XML is wrong, and how.
fn explain(text: &str, error: &roxmltree::Error) -> (usize, String) {
    use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream, UnknownEntityReference};
    let place = error.pos();
    let line: usize = text.split_inclusive('\n').take(place.row as usize - 1).map(str::len).sum();
    let offset = line + text[line..].chars().take(place.col as usize - 1).map(char::len_utf8).sum::<usize>();
    let cause = error.to_string().replace(&format!(" at {place}"), "");
    match error {
        UnknownEntityReference(..) => (offset, format!("{cause}; an entity must be declared in the file itself")),
        _ if matches!(error, UnclosedRootNode | UnexpectedEndOfStream)
            || offset > 0 && !text[offset..].contains('>') =>
        {
            (text.len(), "the file ends before its elements are closed: it may be truncated".into())
        }
        _ => (offset, cause),
    }
}

/// Says what XML that is not RDF/XML is. Some of it would parse, as nonsense.
fn other_vocabulary(root: Node) -> Option<String> {
    let is_axiom = |child: Node| {
        child.tag_name().namespace() == Some(OWL) && child.tag_name().name().starts_with(char::is_uppercase)
    };
    match (root.tag_name().namespace().filter(|namespace| !namespace.is_empty()), root.tag_name().name()) {
        (Some(OWL), "Ontology") if root.has_attribute("ontologyIRI") || root.children().any(is_axiom) => {
            Some(not_read(OWL_XML))
        }
        (Some("http://www.w3.org/2004/03/trix/trix-1/"), _) => Some(not_read("TriX")),
        (None | Some("http://www.w3.org/1999/xhtml"), name) => {
            Some(format!("this is XML with the root <{name}>, and not RDF/XML"))
        }
        _ => None,
    }
}
