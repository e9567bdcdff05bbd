//! N-Triples and N-Quads. Most lines already spell their terms as we do, and need only be cut. oxttl reads the rest.

use super::{
    odd,
    read::{Format, Outlet, Position, Statement, syntax_error},
};
use crate::{
    rdf::vocab::XSD_STRING,
    support::{error::Result, input::Block},
};
use bstr::ByteSlice;
use oxrdf::{GraphName, Quad};
use oxttl::{NQuadsParser, NTriplesParser, TurtleSyntaxError};

pub(super) fn read(name: &str, format: Format, block: &Block, outlet: &mut Outlet) -> Result<()> {
    outlet.see_labels(&block.bytes);
    for (number, text) in (block.line..).zip(block.bytes.lines()) {
        line(text, format, outlet)?
            .map_err(|(column, cause)| syntax_error(name, (number, column), cause, text, format))?;
        if outlet.wanted.places && text.trim_ascii_start().first().is_some_and(|&first| first != b'#') {
            outlet.notes.positions.push(Position { line: number, column: 1 });
        }
    }
    Ok(())
}

/// The inner error is the line's fault, and its column.
pub(super) fn line(text: &[u8], format: Format, outlet: &mut Outlet) -> Result<Result<(), (usize, String)>> {
    let has_graphs = format == Format::NQuads;
    if let Some(statement) = text.to_str().ok().and_then(cut).filter(|it| has_graphs || it[3].is_empty()) {
        return (outlet.sink)(statement).map(Ok);
    }
    let quads: Result<Vec<Quad>, TurtleSyntaxError> = if has_graphs {
        NQuadsParser::new().lenient().for_slice(text).collect()
    } else {
        let triples = NTriplesParser::new().lenient().for_slice(text);
        triples.map(|triple| Ok(triple?.in_graph(GraphName::DefaultGraph))).collect()
    };
    let quads = match quads {
        Ok(quads) => quads,
        Err(error) => return Ok(Err((error.location().start.column as usize + 1, error.message().to_owned()))),
    };
    for quad in quads {
        // Unchecked, an IRI with no end runs on into the next.
        let runs_on = |term: oxrdf::TermRef| matches!(term, oxrdf::TermRef::NamedNode(iri) if iri.as_str().contains('<') && text.contains_str(iri.as_str()));
        if super::read::terms_of(&quad).into_iter().flatten().any(runs_on) {
            return Ok(Err((1, "an IRI has no closing >".into())));
        }
        if let Err(unfit) = outlet.put(quad)? {
            return Ok(Err((1, unfit.to_string())));
        }
    }
    Ok(Ok(()))
}

/// The terms of a line that is in canonical form and has no escape.
fn cut(line: &str) -> Option<Statement<'_>> {
    let (mut rest, mut terms) = (line, [""; 4]);
    for (position, term) in terms.iter_mut().enumerate() {
        let length = match (rest.as_bytes().first()?, position) {
            (b'<', _) => iri(rest)?,
            (b'_', 0 | 2 | 3) => blank(rest)?,
            (b'"', 2) => literal(rest)?,
            (b'.', 3) => break,
            _ => return None,
        };
        *term = &rest[..length];
        rest = rest[length..].strip_prefix(' ')?;
    }
    (rest == ".").then_some(terms)
}

fn iri(text: &str) -> Option<usize> {
    let inside = &text[1..memchr::memchr(b'>', text.as_bytes())?];
    (odd::has_scheme(inside) && odd::is_writable(inside)).then_some(inside.len() + 2)
}

fn blank(text: &str) -> Option<usize> {
    let label = text.strip_prefix("_:")?.bytes().take_while(|&b| b.is_ascii_alphanumeric() || b == b'_').count();
    (label > 0).then_some(label + 2)
}

fn literal(text: &str) -> Option<usize> {
    let end = memchr::memchr(b'"', &text.as_bytes()[1..])? + 2;
    // 0xef starts U+FFFE and U+FFFF, which are escaped.
    if text[..end].bytes().fold(false, |found, b| found | (b < 0x20) | matches!(b, b'\\' | 0x7f | 0xef)) {
        return None;
    }
    let suffix = &text[end..];
    if suffix.starts_with("^^<") {
        let length = iri(&suffix[2..])?;
        (suffix[3..=length] != *XSD_STRING).then_some(end + 2 + length)
    } else if let Some(tag) = suffix.strip_prefix('@') {
        let tag = &tag[..tag.find(' ')?];
        (odd::is_tag(tag) && !tag.bytes().any(|b| b.is_ascii_uppercase())).then_some(end + 1 + tag.len())
    } else {
        Some(end)
    }
}
