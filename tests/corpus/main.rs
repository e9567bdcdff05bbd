//! Tests that need the corpus named by `CORPUS`, or the outside validators beside it: `make test-corpus`.

#[path = "../cli/common.rs"]
mod common;
mod conformance;
mod corpus;
mod scores;
mod suites;
#[path = "../cli/report.rs"]
mod report;
