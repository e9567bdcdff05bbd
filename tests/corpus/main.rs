//! Tests that need the corpus named by `CORPUS`, or the outside validators: `make test-corpus test-audits`.

mod audits;
#[path = "../cli/common.rs"]
mod common;
mod conformance;
mod corpus;
mod evidence;
mod fixtures;
mod jobs;
#[path = "../cli/report.rs"]
mod report;
mod scores;
mod suites;
