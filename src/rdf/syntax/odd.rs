//! IRIs and language tags that their RFCs refuse, and that published files hold and other tools accept.
//!
//! The parsers run without their own checks of these. An IRI keeps its characters; those that N-Triples cannot
//! write between `<` and `>` stand in its text as `\uXXXX`.

use crate::{
    rdf::load::blank_label,
    support::{hash, text::shortened},
};
use oxilangtag::LanguageTag;
use oxiri::Iri;
use oxrdf::{BlankNode, BlankNodeRef, GraphName, NamedNode, NamedOrBlankNode, Quad, Term};
use std::{borrow::Cow, fmt::Write};

#[inline]
fn is_unwritable(byte: u8) -> bool {
    (byte <= b' ') | matches!(byte, b'<' | b'>' | b'"' | b'{' | b'}' | b'|' | b'^' | b'`' | b'\\')
}

/// Whether N-Triples can write an IRI with no escape.
#[inline]
pub(super) fn is_writable(iri: &str) -> bool {
    !iri.bytes().fold(false, |found, byte| found | is_unwritable(byte))
}

pub fn has_scheme(iri: &str) -> bool {
    let end = iri.bytes().find(|byte| !(byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')));
    end == Some(b':') && iri.as_bytes()[0].is_ascii_alphabetic()
}

/// Whether Turtle's grammar allows a language tag.
pub fn is_tag(tag: &str) -> bool {
    let is_part = |(position, part): (usize, &str)| {
        !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphabetic() || position > 0 && b.is_ascii_digit())
    };
    tag.split('-').enumerate().all(is_part)
}

/// An IRI as it stands in the text of a term.
pub fn escaped(iri: &str) -> Cow<'_, str> {
    if is_writable(iri) {
        return iri.into();
    }
    let mut text = String::new();
    for c in iri.chars() {
        match u8::try_from(c) {
            Ok(byte) if is_unwritable(byte) => drop(write!(text, "\\u{byte:04X}")),
            _ => text.push(c),
        }
    }
    text.into()
}

/// The characters of an IRI that may have `\uXXXX` and `\UXXXXXXXX` in it.
pub fn unescaped(iri: &str) -> Cow<'_, str> {
    let Some((first, rest)) = iri.split_once('\\') else { return iri.into() };
    let mut text = first.to_owned();
    for piece in rest.split('\\') {
        let end = [('u', 5), ('U', 9)].iter().find(|it| piece.starts_with(it.0)).map_or(0, |it| it.1);
        match piece.get(1..end).and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)) {
            Some(c) => text.extend([c].into_iter().chain(piece[end..].chars())),
            None => text.extend(["\\", piece]),
        }
    }
    text.into()
}

pub fn is_odd_tag(tag: &str) -> bool {
    LanguageTag::parse(tag).is_err()
}

/// Whether the RFCs refuse the IRI, datatype or language tag in the text of a term.
pub fn is_odd(term: &str) -> bool {
    let is_odd_iri = |iri: &str| !is_common(iri) && Iri::parse(iri).is_err();
    let suffix = term.strip_prefix('"').and_then(|rest| rest.rsplit_once('"')).map_or(term, |parts| parts.1);
    match suffix.strip_prefix('@') {
        Some(tag) => is_odd_tag(tag),
        None => suffix
            .trim_start_matches('^')
            .strip_prefix('<')
            .and_then(|rest| rest.strip_suffix('>'))
            .is_some_and(is_odd_iri),
    }
}

/// A quick test that most good IRIs pass, and no bad one.
fn is_common(iri: &str) -> bool {
    let is_plain = |text: &str| {
        text.bytes().fold(true, |all, b| all & (b.is_ascii_alphanumeric() | matches!(b, b'-'..=b'/' | b'_')))
    };
    let rest = iri.strip_prefix("http://").or_else(|| iri.strip_prefix("https://"));
    rest.map(|rest| rest.split_once('#').unwrap_or((rest, ""))).is_some_and(|(a, b)| is_plain(a) && is_plain(b))
}

/// Why a parsed quad cannot be RDF.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error("<{}> is not an IRI: it has no scheme", shortened(.0, 120))]
    Relative(String),
    #[error("{:?} is not a language tag", shortened(.0, 40))]
    Tag(String),
    #[error("RDF-star (RDF 1.2) is not supported")]
    TripleTerm,
}

fn admit_iri(iri: &mut NamedNode) -> Result<(), Unfit> {
    if !has_scheme(iri.as_str()) {
        return Err(Unfit::Relative(iri.as_str().to_owned()));
    }
    if let Cow::Owned(text) = escaped(iri.as_str()) {
        *iri = NamedNode::new_unchecked(text);
    }
    Ok(())
}

/// Makes a quad's IRIs and tag ones that N-Triples can write. Says whether that took another tag: `en-us` for `en_US`.
pub(super) fn admit(quad: &mut Quad) -> Result<bool, Unfit> {
    // The parsers give one only in a build with `rdf-12`.
    if !(quad.object.is_named_node() || quad.object.is_blank_node() || quad.object.is_literal()) {
        return Err(Unfit::TripleTerm);
    }
    admit_iri(&mut quad.predicate)?;
    if let NamedOrBlankNode::NamedNode(iri) = &mut quad.subject {
        admit_iri(iri)?;
    }
    if let GraphName::NamedNode(iri) = &mut quad.graph_name {
        admit_iri(iri)?;
    }
    if let Term::NamedNode(iri) = &mut quad.object {
        admit_iri(iri)?;
    }
    let Term::Literal(literal) = &mut quad.object else { return Ok(false) };
    let datatype = literal.datatype().as_str();
    match literal.language() {
        Some("") => *literal = literal.value().into(),
        Some(tag) if !is_tag(tag) || tag.bytes().any(|b| b.is_ascii_uppercase()) => {
            let mended = tag.trim().replace('_', "-").to_ascii_lowercase();
            if !is_tag(&mended) {
                return Err(Unfit::Tag(tag.to_owned()));
            }
            let is_other = !mended.eq_ignore_ascii_case(tag);
            *literal = oxrdf::Literal::new_language_tagged_literal_unchecked(literal.value(), mended);
            return Ok(is_other);
        }
        None if !has_scheme(datatype) || !is_writable(datatype) => {
            let mut datatype = literal.datatype().into_owned();
            admit_iri(&mut datatype)?;
            *literal = oxrdf::Literal::new_typed_literal(literal.value(), datatype);
        }
        _ => {}
    }
    Ok(false)
}

/// The blank nodes of a quad.
pub(super) fn blank_nodes(quad: &mut Quad) -> impl Iterator<Item = &mut BlankNode> {
    let subject = if let NamedOrBlankNode::BlankNode(node) = &mut quad.subject { Some(node) } else { None };
    let object = if let Term::BlankNode(node) = &mut quad.object { Some(node) } else { None };
    let graph = if let GraphName::BlankNode(node) = &mut quad.graph_name { Some(node) } else { None };
    [subject, object, graph].into_iter().flatten()
}

/// A label that N-Triples can write, for one that it cannot. JSON-LD and RDF/XML allow more.
pub(super) fn relabelled(label: &str) -> Option<BlankNode> {
    let other = || BlankNode::new_unchecked(&blank_label('u', hash::text(label))[2..]);
    BlankNodeRef::new(label).is_err().then(other)
}
