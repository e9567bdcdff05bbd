//! The words for the values of flags.

use crate::{
    pipeline::verify::Emit,
    rdf::{read::Format, value::Literals},
    record::{Clue, Family, GraphMode, Kind, OnUnsupported},
    score::Builtin,
    select::{Balance, ShareBy},
    shapes::Severity,
    task::{GraphContext, ShapesContext},
    view::RepairFormat,
};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// An enum that a flag can name. It is a trait of our own, so that the library's public types know nothing of clap.
pub trait Choice: Copy + Send + Sync + 'static {
    fn choices() -> Vec<(Self, PossibleValue)>;
}

/// The `value_parser` of such a flag.
pub fn one_of<T: Choice>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::choices().into_iter().map(|(_, value)| value)).try_map(|word| {
        let chosen = T::choices().into_iter().find(|(_, value)| value.matches(&word, true));
        chosen.map(|(variant, _)| variant).ok_or("not one of the possible values")
    })
}

/// Lists each variant with its word, any other spellings, and its help.
macro_rules! choices {
    ($name:ident { $($variant:ident: $word:literal $(| $alias:literal)* => $help:literal,)* }) => {
        impl Choice for $name {
            fn choices() -> Vec<(Self, PossibleValue)> {
                // This does not compile if a variant is left out.
                let _ = |own: Self| match own { $(Self::$variant => (),)* };
                vec![$((Self::$variant, PossibleValue::new($word)$(.alias($alias))*.help($help))),*]
            }
        }
    };
}

choices!(Severity {
    Info: "info" | "sh:Info" => "Every failure counts",
    Warning: "warning" | "sh:Warning" => "Warnings and violations count",
    Violation: "violation" | "sh:Violation" => "Violations count, and any severity of your own",
});

choices!(Builtin {
    Noop: "noop" => "Change nothing",
    Delete: "delete" => "Delete every triple whose subject or object is a failing node",
    Drop: "drop" => "Delete the triples that the report names",
    Mend: "mend" => "Make the smallest plausible edit for each failure, until the graph conforms",
    Oracle: "oracle" => "Apply the recorded repair",
});

choices!(Emit {
    Cases: "cases" | "case" => "The case records, each with `verified`",
    Graph: "graph" | "graphs" => "The verified N-Quads, with no records",
});

choices!(RepairFormat {
    Sparql: "sparql" => "SPARQL 1.1 Update",
    Patch: "patch" => "RDF Patch",
});

choices!(ShapesContext {
    All: "all" => "The whole shapes graph",
    Failing: "failing" => "The failing shapes, with what they refer to",
    Described: "described" => "Those, with the labels and comments of their terms",
});

choices!(GraphContext {
    All: "all" => "The whole broken graph",
    Read: "read" => "What validation read",
    Example: "example" => "That, with the failing nodes beside a similar node that conforms",
    None: "none" => "Nothing, for an agent that queries the graph through `misshape score`",
});

choices!(Kind {
    Remove: "remove" => "Delete a value",
    Substitute: "substitute" => "Put one value in the place of another",
    AddValue: "add_value" => "Add a value",
    AddForbidden: "add_forbidden" => "Add a predicate that a closed shape forbids",
});

choices!(Family {
    Systematic: "systematic" => "One mistake on many nodes, exactly alike",
    Distant: "distant" => "An edit that touches no failure's focus",
    Ambiguous: "ambiguous" => "Several repairs conform, and the nearest look-alike suggests a wrong one",
    Crossed: "crossed" => "A reference copied from a similar node, or the values of two nodes exchanged",
});

choices!(Clue {
    Report: "report" => "The report alone: delete what it names",
    Value: "value" => "The wrong value itself: a slip, another spelling or datatype",
    Shapes: "shapes" => "The shapes: they allow just one value",
    Graph: "graph" => "The rest of the graph: an inverse link, what similar nodes have, a single fitting candidate",
    None: "none" => "Nothing: it would be a guess",
});

choices!(ShareBy {
    Id: "id" => "The injections with the same edits",
    Focus: "focus" => "The injections aimed at one focus node",
    Shape: "shape" => "The injections found through one shape",
});

choices!(Balance {
    Kind: "kind" => "Each set of kinds of operation",
    Component: "component" => "Each component of a target",
    Constraint: "constraint" => "Each target constraint",
    Shape: "shape" => "Each targeted shape",
});

choices!(GraphMode {
    Union: "union" => "The data and the shapes graph",
    Data: "data" => "The data alone, as the W3C reads it",
});

choices!(OnUnsupported {
    Error: "error" => "Name it and stop",
    Skip: "skip" => "Warn, record it in the header and go on without it",
});

choices!(Format {
    NQuads: "nquads" | "nq" | "n-quads" => "N-Quads (.nq)",
    NTriples: "ntriples" | "nt" | "n-triples" => "N-Triples (.nt)",
    Turtle: "turtle" | "ttl" => "Turtle (.ttl, .shacl)",
    TriG: "trig" => "TriG (.trig)",
    RdfXml: "rdfxml" | "rdf" | "xml" | "rdf-xml" | "rdf/xml" => "RDF/XML (.rdf, .xml, .owl)",
    JsonLd: "jsonld" | "json" | "json-ld" => "JSON-LD (.jsonld, .json)",
});

choices!(Literals {
    Value: "value" => "By value within a datatype, so that 1.5 is 1.50",
    Exact: "exact" => "As they are spelled",
});
