//! The odds of injections.

use crate::{
    cli::choices::one_of,
    select::{Balance, WeightTables, Weights},
};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Weights")]
pub struct WeightFlags {
    /// Weigh by the predicates edited
    #[arg(long, value_name = "IRI=W")]
    predicate: Vec<String>,
    /// Weigh by the kinds of operation: remove, substitute, add_value, add_forbidden
    #[arg(long, value_name = "KIND=W")]
    kind: Vec<String>,
    /// Weigh by the components of the target and the cause
    #[arg(long, value_name = "NAME=W")]
    component: Vec<String>,
    /// Weigh by the targeted shape
    #[arg(long, value_name = "IRI=W")]
    shape: Vec<String>,
    #[command(flatten)]
    tables: TableFlags,
}

impl From<WeightFlags> for Weights {
    fn from(flags: WeightFlags) -> Self {
        Self {
            predicate: flags.predicate,
            kind: flags.kind,
            component: flags.component,
            shape: flags.shape,
            tables: flags.tables.into(),
        }
    }
}

// Those that differ from the flags of a filter, so that `generate` can take both.
#[derive(clap::Args)]
#[command(next_help_heading = "Weights")]
pub struct TableFlags {
    /// Weigh by a JSON map from predicates to weights
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Weigh by a JSON map from kinds to weights
    #[arg(long, value_name = "FILE")]
    kind_weights: Option<PathBuf>,
    /// Then give each group the same total weight
    #[arg(long, value_name = "GROUP", value_parser = one_of::<Balance>())]
    balance: Option<Balance>,
    /// Then follow the counts by component and path in this SHACL report, and leave 5% for all the rest
    #[arg(long, value_name = "REPORT")]
    like: Option<PathBuf>,
    /// Then set the shares of errors that only remove, replace and only add; fair is missing=0.35,wrong=0.45,extra=0.2
    #[arg(long, value_name = "SHARES")]
    mix: Option<String>,
}

impl From<TableFlags> for WeightTables {
    fn from(flags: TableFlags) -> Self {
        Self {
            weights: flags.weights,
            kind_weights: flags.kind_weights,
            balance: flags.balance,
            like: flags.like,
            mix: flags.mix,
        }
    }
}
