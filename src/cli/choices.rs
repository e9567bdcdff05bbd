//! The words for the values of flags, where the enum belongs to a layer that knows no command line.

use crate::{
    pipeline::verify::Emit,
    score::Builtin,
    task::{GraphContext, ShapesContext},
    view::RepairFormat,
};
use clap::{ValueEnum, builder::PossibleValue};

/// Lists each variant with its word, any other spellings, and its help.
macro_rules! choices {
    ($name:ident { $($variant:ident: $word:literal $(| $alias:literal)* => $help:literal,)* }) => {
        impl ValueEnum for $name {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),*]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($word)$(.alias($alias))*.help($help),)*
                })
            }
        }
    };
}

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
