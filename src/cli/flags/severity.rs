//! The flag of the commands that give a verdict on a graph.

use crate::{cli::choices::one_of, shapes::Severity};

#[derive(clap::Args)]
pub struct SeverityFlag {
    /// Results of a lower severity do not make a graph fail
    #[arg(long, value_name = "SEVERITY", default_value = "info", ignore_case = true, value_parser = one_of::<Severity>())]
    pub min_severity: Severity,
}
