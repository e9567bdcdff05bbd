//! The syntaxes that are read, and the names of those that are not.

use crate::support::input::is_gzip;
use bstr::ByteSlice;
use std::{ffi::OsStr, path::Path};

/// An RDF syntax.
#[derive(Clone, Copy, PartialEq, Eq, Debug, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// N-Quads (.nq)
    NQuads,
    /// N-Triples (.nt)
    NTriples,
    /// Turtle (.ttl, .shacl)
    Turtle,
    /// TriG (.trig)
    TriG,
    /// RDF/XML (.rdf, .xml, .owl)
    RdfXml,
    /// JSON-LD (.jsonld, .json)
    JsonLd,
}

impl Format {
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        Some(match extension(path)?.as_str() {
            "nq" | "nquads" => Self::NQuads,
            "nt" | "ntriples" => Self::NTriples,
            "ttl" | "turtle" | "shacl" => Self::Turtle,
            "trig" => Self::TriG,
            "rdf" | "xml" | "owl" | "rdfs" => Self::RdfXml,
            "jsonld" | "json" => Self::JsonLd,
            _ => return None,
        })
    }
}

/// A file's name without its folder or `.gz`.
pub(super) fn plain_name(path: &Path) -> Option<&OsStr> {
    if is_gzip(path) { path.file_stem() } else { path.file_name() }
}

fn extension(path: &Path) -> Option<String> {
    Some(Path::new(plain_name(path)?).extension()?.to_str()?.to_ascii_lowercase())
}

const COMPACT: &str = "the SHACL compact syntax";
const STAR: &str = "RDF-star (RDF 1.2)";
const FUNCTIONAL: &str = "OWL's functional syntax";
const MANCHESTER: &str = "OWL's Manchester syntax";
pub(super) const OWL_XML: &str = "OWL/XML";

/// The syntax that a file's extension stands for, if it is one that is not read.
pub fn foreign_syntax(path: &Path) -> Option<&'static str> {
    Some(match extension(path)?.as_str() {
        "shaclc" | "shc" => COMPACT,
        "ttls" | "trigs" | "nts" | "nqs" => STAR,
        "owx" => OWL_XML,
        "ofn" => FUNCTIONAL,
        "omn" => MANCHESTER,
        "shex" => "ShEx",
        "n3" => "Notation3",
        "trix" => "TriX",
        "hdt" => "HDT",
        _ => return None,
    })
}

pub fn not_read(syntax: &str) -> String {
    format!("this looks like {syntax}, which is not supported; convert it to plain Turtle")
}

/// What a line that is not in `format` may be instead.
pub(super) fn hint(line: &[u8], format: Format) -> Option<String> {
    let line = line.trim_ascii().to_ascii_lowercase();
    let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start.as_bytes()));
    let holds = |pieces: &[&str]| pieces.iter().any(|piece| line.contains_str(piece));
    let other = |other: Format, name: &str, extension: &str| {
        let flag = crate::support::text::name(&other);
        let cure = format!("name the file *.{extension}, or for a pipe pass --format {flag}");
        (other != format).then(|| format!("this looks like {name}: {cure}"))
    };
    let is_terse = matches!(format, Format::Turtle | Format::TriG);
    let is_text = !matches!(format, Format::RdfXml | Format::JsonLd);
    if starts(&["version https://git-lfs"]) {
        Some("this is a Git LFS pointer: get the file itself with `git lfs pull`".into())
    } else if starts(&["<!doctype html", "<html"]) {
        Some("this is a web page, not RDF: save the raw file".into())
    } else if starts(&["<<<<<<< "]) {
        Some("this is a merge conflict".into())
    } else if starts(&["shape ", "shapeclass ", "imports <"]) {
        Some(not_read(COMPACT))
    } else if starts(&["prefix(", "ontology("]) {
        Some(not_read(FUNCTIONAL))
    } else if starts(&["prefix: ", "ontology:"]) && format != Format::Turtle {
        Some(not_read(MANCHESTER))
    } else if is_text && (holds(&["<<", "{|", "--ltr", "--rtl", " ~ "]) || starts(&["version ", "@version "])) {
        Some(not_read(STAR))
    } else if starts(&["{"]) && holds(&["\"type\""]) && !holds(&["\"@"]) && format != Format::JsonLd {
        Some("this looks like a stream of records, and RDF is expected here".into())
    } else if starts(&["<?xml", "<rdf:rdf"]) {
        other(Format::RdfXml, "RDF/XML", "rdf")
    } else if is_terse {
        (line == b"{" || starts(&["{\"", "[{", "\"@context\""])).then(|| other(Format::JsonLd, "JSON-LD", "jsonld"))?
    } else if starts(&["@prefix", "@base", "prefix", "base", "#"])
        || is_text && (line.ends_with(b";") || holds(&["> a "]))
    {
        other(Format::Turtle, "Turtle", "ttl")
    } else {
        starts(&["{", "["]).then(|| other(Format::JsonLd, "JSON-LD", "jsonld"))?
    }
}
