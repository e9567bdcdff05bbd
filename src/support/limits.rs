//! Limits of size and nesting. `docs/limits.md` states them for users.

/// Bytes in one term.
pub const TERM_BYTES: usize = 16 << 20;
/// Bytes in one line of RDF or of records. A record may hold a long literal several times.
pub const LINE_BYTES: usize = 256 << 20;
/// Bytes in a file that is read whole: JSON-LD, RDF/XML, a context, weights.
pub const DOCUMENT_BYTES: usize = 1 << 30;
/// Nesting of JSON-LD and RDF/XML.
pub const DOCUMENT_DEPTH: usize = 500;
/// Shapes inside shapes, a recursive group counting once.
pub const SHAPE_DEPTH: usize = 500;
/// Nesting of paths, node expressions and regex groups.
pub const EXPRESSION_DEPTH: usize = 100;
/// Parts of one path or node expression, shared parts counted each time.
pub const EXPRESSION_PARTS: usize = 10_000;
/// Brackets inside brackets in a query or update.
pub const QUERY_DEPTH: usize = 64;
/// Tokens in a query, or in the `WHERE` clauses of one update operation.
pub const QUERY_TOKENS: usize = 20_000;
/// Tokens that the parser may read again as it backtracks. Each nested `!`, `REGEX` or `REPLACE` doubles them.
pub const QUERY_REREAD_TOKENS: u64 = 2_000_000;
/// SPARQL functions that call functions.
pub const CALL_DEPTH: usize = 64;
/// Bytes in a regular expression.
pub const REGEX_BYTES: usize = 100_000;
/// Bytes in a compiled regular expression.
pub const REGEX_COMPILED_BYTES: usize = 64 << 20;
/// Times that a regular expression may backtrack on one text.
pub const REGEX_STEPS: usize = 1_000_000;
/// Digits in a number that a query computes with.
pub const NUMBER_DIGITS: usize = 10_000;
/// Steps of one query or update, so that a cross product ends.
pub const QUERY_STEPS: u64 = 200_000_000;
/// Solutions that one query holds at a time.
pub const QUERY_ROWS: usize = 10_000_000;
/// Bytes of text that one query makes.
pub const QUERY_TEXT_BYTES: usize = 512 << 20;
/// Steps allowed to an answer, besides [`ANSWER_STEPS_PER_QUAD`] for each quad of its case.
pub const ANSWER_STEPS: u64 = 2_000_000;
pub const ANSWER_STEPS_PER_QUAD: u64 = 50;
/// Derivations, repeats included, for each triple that `--max-inferred` allows.
pub const DERIVATIONS_PER_INFERRED: u64 = 20;
/// Repeats of one result in a W3C report, in all.
pub const REPEATED_RESULTS: usize = 1_000_000;
/// Steps spent telling symmetric blank nodes apart.
pub const LABEL_STEPS: u64 = 100_000_000;
/// Steps spent on one query, or on comparing its solutions, to prove a `repair.ru`.
pub const REPAIR_STEPS: u64 = 20_000_000;
/// Conditions in one pattern of a `repair.ru`, besides the triples that it deletes.
pub const REPAIR_CONDITIONS: usize = 200;
/// Injections in a case.
pub const K: u32 = 10_000;
/// Cases for each k.
pub const CASES: u32 = 1_000_000;
/// Ids in one case's sample.
pub const SAMPLE: u32 = 1_000_000;
/// Ids in the samples of all cases together.
pub const SAMPLED_IDS: u64 = 100_000_000;
/// Threads.
pub const JOBS: usize = 1024;
/// Quads in the graphs that are verified side by side.
pub const VERIFIED_QUADS: usize = 16_000_000;
/// Values that one injection adds or removes to pass a count.
pub const EDITED_VALUES: u64 = 1_000;
/// Characters in a string that is built to pass a length.
pub const BUILT_CHARACTERS: u64 = 100_000;
/// States of the automaton for the patterns on one value.
pub const AUTOMATON_STATES: usize = 20_000;
/// Steps spent on listing the texts that such an automaton accepts.
pub const TEXT_STEPS: usize = 4_000_000;
/// Steps spent on editing one text until such an automaton accepts it.
pub const TEXT_EDITS: usize = 20_000;
/// Ways kept to cut one inferred triple.
pub const CUTS: usize = 3;
/// Asserted triples in one such cut.
pub const CUT_TRIPLES: usize = 64;
/// Triples followed back from an inferred one.
pub const ANCESTORS: usize = 1_000;
/// Combinations of `UNION` branches that the SPARQL search takes apart.
pub const GOALS: usize = 32;
/// Patterns of one query that the search makes true by editing.
pub const ASSUMED: u32 = 5;
/// Solutions tried for one choice of such patterns.
pub const ATTEMPTS: usize = 3;
/// Real values that the search draws from, for one predicate or variable.
pub const POOL: usize = 1_024;
/// Steps of a query that the search runs to gather such values, or to find what to cut.
pub const LOOKUPS: u64 = 50_000;
/// Steps spent on filling a query's patterns in, for each of `--max-steps`.
pub const LOOKUPS_PER_STEP: u64 = 500;
/// Nodes that `populate` makes up so that one node can conform.
pub const SPECIMEN_NODES: usize = 2_000;
/// Steps that the finder may spend on one question.
pub const FINDER_STEPS: usize = 1_000_000;
/// Triples that `populate --nodes` makes up.
pub const MADE_UP_TRIPLES: u64 = 100_000_000;
/// Triples of an example that are tried one by one, to see whether it needs them.
pub const SHRUNK_TRIPLES: usize = 2_000;
