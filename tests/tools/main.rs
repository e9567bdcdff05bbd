//! Tests with other programs (jq, rapper, serdi, gzip, GNU parallel), which must be installed: `make test-tools`.

#[path = "../cli/common.rs"]
mod common;
mod corpus;
mod docs;
mod example;
mod rdf;
mod shards;
mod terminal;
