//! Which injections to keep.

use crate::{
    cli::choices::one_of,
    record::{Clue, Family, Key, Kind, Shard},
    select::{Filter, ShareBy},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Filter")]
pub struct FilterFlags {
    /// Keep the injections, or the cases, with these ids
    #[arg(long)]
    id: Vec<String>,
    /// Keep those found through these targeted shapes
    #[arg(long, value_name = "IRI")]
    shape: Vec<String>,
    /// Keep those aimed at these focus nodes
    #[arg(long, value_name = "IRI")]
    focus: Vec<String>,
    /// Keep these severities: Violation, Warning, Info or an IRI
    #[arg(long)]
    severity: Vec<String>,
    /// Keep by where a solver could learn the exact repair
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = one_of::<Clue>())]
    clue: Vec<Clue>,
    /// Drop those with one of these clues
    #[arg(long, value_name = "CLUE", value_delimiter = ',', ignore_case = true, hide_possible_values = true, value_parser = one_of::<Clue>())]
    not_clue: Vec<Clue>,
    /// Keep those of these hard families, which expand --families finds
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = one_of::<Family>())]
    family: Vec<Family>,
    /// Drop those that add a predicate which the reference never uses
    #[arg(long)]
    used_predicates: bool,
    /// Keep those whose target or cause is one of these constraints
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    constraint: Vec<Key>,
    /// Keep those whose target or cause has one of these components, such as MinCount
    #[arg(long, value_name = "NAME")]
    component: Vec<String>,
    /// Keep those whose operations are all of these kinds
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = one_of::<Kind>())]
    kind: Vec<Kind>,
    /// Drop those with an operation of one of these kinds
    #[arg(long, value_name = "KIND", value_delimiter = ',', ignore_case = true, hide_possible_values = true, value_parser = one_of::<Kind>())]
    not_kind: Vec<Kind>,
    /// Keep those that edit only these predicates
    #[arg(long, value_name = "IRI")]
    predicate: Vec<String>,
    /// Drop those that edit one of these predicates
    #[arg(long, value_name = "IRI")]
    not_predicate: Vec<String>,
    /// Keep those that delete and add at most N quads in all
    #[arg(long, value_name = "N")]
    max_edits: Option<usize>,
    /// Keep those with at most N side effects, as found by probe
    #[arg(long, value_name = "N")]
    max_side_effects: Option<u64>,
    /// Keep share I of N, by stable hash: for train and test splits
    #[arg(long, value_name = "I/N")]
    share: Option<Shard>,
    /// What --share keeps together [default: id]
    #[arg(long, value_name = "WHAT", requires = "share", value_parser = one_of::<ShareBy>())]
    by: Option<ShareBy>,
    /// Keep the rest instead
    #[arg(long)]
    invert: bool,
}

impl From<FilterFlags> for Filter {
    fn from(flags: FilterFlags) -> Self {
        Self {
            id: flags.id,
            shape: flags.shape,
            focus: flags.focus,
            severity: flags.severity,
            clue: flags.clue,
            not_clue: flags.not_clue,
            family: flags.family,
            used_predicates: flags.used_predicates,
            constraint: flags.constraint,
            component: flags.component,
            kind: flags.kind,
            not_kind: flags.not_kind,
            predicate: flags.predicate,
            not_predicate: flags.not_predicate,
            max_edits: flags.max_edits,
            max_side_effects: flags.max_side_effects,
            share: flags.share,
            by: flags.by,
            invert: flags.invert,
        }
    }
}
