//! JSON-LD. Its algorithms drop whatever is not an IRI, in silence; here it is kept, or else counted.

use super::{
    nesting,
    odd::{self, Unfit},
    read::{Contexts, Format, Outlet, error_at},
};
use crate::support::{
    error::{Error, Result},
    input::Source,
    text::{counted, shortened},
};
use bstr::ByteSlice;
use oxrdf::Quad;
use oxrdfio::{JsonLdProfileSet, LoadedDocument, RdfFormat, RdfParser};
use std::collections::BTreeSet;

const JSON_LD: RdfFormat = RdfFormat::JsonLd { profile: JsonLdProfileSet::empty() };

pub(super) fn read(name: &str, bytes: &[u8], base: &str, contexts: &Contexts, outlet: &mut Outlet) -> Result<()> {
    outlet.see(bytes);
    check_nesting(name, bytes)?;
    // The parser passes over a keyword that it does not know.
    if let Some(offset) = bytes.find(r#""@annotation":"#) {
        return Err(error_at(name, bytes, offset, Unfit::TripleTerm, Format::JsonLd));
    }
    let parser =
        RdfParser::from_format(JSON_LD).with_base_iri(base).map_err(|error| Error::input(error.to_string()))?;
    let mut parse = |parser: RdfParser| -> Result<Vec<Quad>> {
        let contexts = contexts.clone();
        let mut parsed = parser.for_slice(bytes).with_document_loader(move |iri| Ok(context(&contexts, iri)?));
        let quads = parsed.by_ref().collect::<Result<_, _>>().map_err(|error| match error.location() {
            Some(range) => error_at(name, bytes, range.start.offset as usize, &error, Format::JsonLd),
            None => Error::input(shortened(&error.to_string(), 300)).at(name),
        });
        outlet.notes.prefixes = parsed.prefixes().map(|(prefix, iri)| (prefix.into(), iri.into())).collect();
        outlet.notes.base = Some(base.to_owned());
        quads
    };
    let mut quads = parse(parser.clone().lenient())?;
    let is_undefined = |quad: &Quad| !odd::has_scheme(quad.predicate.as_str());
    let mut dropped: BTreeSet<String> =
        quads.iter().filter(|quad| is_undefined(quad)).map(|quad| quad.predicate.as_str().to_owned()).collect();
    // What is nested under an undefined key goes with it. Only the checking parser knows what that is, and it also
    // drops odd terms.
    let hides_nodes = quads.iter().any(|quad| is_undefined(quad) && !quad.object.is_literal());
    if hides_nodes && !quads.iter().any(has_odd_term) {
        quads = parse(parser)?;
    }
    for mut quad in quads {
        for node in odd::blank_nodes(&mut quad) {
            if let Some(other) = odd::relabelled(node.as_str()) {
                *node = other;
            }
        }
        if let Err(Unfit::Relative(what) | Unfit::Tag(what)) = outlet.put(quad)? {
            dropped.insert(what);
        }
    }
    if !dropped.is_empty() {
        let names: Vec<_> = dropped.iter().take(5).map(|what| format!("{:?}", shortened(what, 60))).collect();
        outlet.notes.warnings.push(format!(
            "{name}: its @context leaves {} undefined, so JSON-LD drops the values and nodes under each: {}{}",
            counted(dropped.len(), "key"),
            names.join(", "),
            if dropped.len() > names.len() { ", …" } else { "" }
        ));
    }
    Ok(())
}

fn has_odd_term(quad: &Quad) -> bool {
    let is_odd = |term: oxrdf::TermRef| match term {
        oxrdf::TermRef::BlankNode(node) => odd::relabelled(node.as_str()).is_some(),
        oxrdf::TermRef::NamedNode(iri) if !odd::has_scheme(iri.as_str()) => false,
        term => odd::is_odd(&term.to_string()),
    };
    super::read::terms_of(quad).into_iter().flatten().any(is_odd)
}

fn context(contexts: &Contexts, iri: &str) -> Result<LoadedDocument> {
    let missing = || Error::input(format!("nothing is fetched; save it and pass --context {iri}=FILE"));
    let source = Source::File(contexts.get(iri).ok_or_else(missing)?.clone());
    let (name, content) = (source.name(), source.bytes()?);
    check_nesting(&name, &content)?;
    Ok(LoadedDocument { url: iri.to_owned(), content, format: JSON_LD })
}

fn check_nesting(name: &str, bytes: &[u8]) -> Result<()> {
    nesting::check_json(bytes).map_err(|refusal| nesting::error(name, bytes, refusal))
}
