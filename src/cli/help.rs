//! The examples and exit statuses in `--help`. The man pages are made from the same.

use clap::{Arg, Command};

/// What it does, and the command line.
pub type Example = (&'static str, &'static str);

pub const STATUSES: [(u8, &str); 3] = [
    (0, "Done, or the reader of the output went away."),
    (1, "A check said no, as when a graph does not conform, a test fails or a case is false."),
    (2, "Bad usage, bad input, a limit, or failed I/O."),
];

/// Each heading, and the command with which its group starts.
const GROUPS: [(&str, &str); 4] = [
    ("Commands to test shapes:", "lint"),
    ("Commands to benchmark a repair tool:", "generate"),
    ("Commands that are the stages of generate, to join with pipes:", "populate"),
    ("Other commands:", "infer"),
];

/// The flags that most runs need, in the groups that several commands share. `-h` leaves out the others.
const USUAL: [(&str, &[&str]); 8] = [
    ("Graphs", &["data", "shapes", "ontology", "imports"]),
    ("Syntax", &["format"]),
    ("Validation", &["on_unsupported"]),
    ("Stream", &[]),
    ("Cases", &["k", "cases", "seed", "cover", "exact"]),
    ("Filter", &["shape", "component", "not_predicate"]),
    ("Weights", &["balance"]),
    ("Limits of the search", &["sample_foci"]),
];

/// Whether `-h` shows a flag of a command.
fn is_usual(command: &str, flag: &Arg) -> bool {
    let (heading, id) = (flag.get_help_heading().unwrap_or_default(), flag.get_id().as_str());
    match (command, heading) {
        ("draw", "Cases") | ("filter", "Filter") | ("weight", "Weights") => true,
        // These take their graphs from a stream's header, unless edited shapes are being tested.
        ("probe" | "draw" | "apply" | "verify" | "show", "Graphs" | "Syntax" | "Validation") => {
            command == "verify" && id == "shapes"
        }
        ("lint", "Validation") => false,
        ("test" | "examples", "Syntax") => false,
        ("test", "Graphs") if id == "data" => false,
        _ => USUAL.iter().find(|group| group.0 == heading).is_none_or(|group| group.1.contains(&id)),
    }
}

/// In the order of the commands, these run in a folder that holds `model.ttl` and `shapes.ttl`. A test runs them.
pub fn examples(command: &str) -> &'static [Example] {
    match command {
        "misshape" => &[
            (
                "Write examples for some shapes, and run them",
                "misshape examples -s shapes.ttl --out first/\nmisshape test -s shapes.ttl first/",
            ),
            (
                "Make a benchmark, and score a baseline on it",
                "misshape generate -d model.ttl -s shapes.ttl --fair --out second/\nmisshape score --builtin mend second/ | misshape stats --by clue",
            ),
        ],
        "lint" => &[
            ("Find the bugs in some shapes", "misshape lint -s shapes.ttl"),
            ("Look for near spellings in real data too", "misshape lint -s shapes.ttl -d model.ttl"),
            (
                "Accept today's findings, and fail only on new ones",
                "misshape lint -s shapes.ttl --json > accepted.json || true\nmisshape lint -s shapes.ttl --baseline accepted.json",
            ),
        ],
        "examples" => &[
            ("Write examples from the shapes alone", "misshape examples -s shapes.ttl --out tests/"),
            ("Follow a deliberate change to the shapes", "misshape examples -s shapes.ttl --out tests/ --update"),
        ],
        "prompt" => &[
            ("Write a task for each case", "misshape prompt suite/ > tasks.jsonl"),
            ("Show less, and keep the answers back", "misshape prompt --graph-context read --blind suite/"),
        ],
        "populate" => &[
            ("Make up a graph from the shapes alone", "misshape populate -s shapes.ttl > made-up.nq"),
            (
                "Add what the data lacks, and break the result",
                "misshape populate -d model.ttl -s shapes.ttl | misshape expand -s shapes.ttl",
            ),
        ],
        "expand" => &[
            ("Find the injections", "misshape expand -d model.ttl -s shapes.ttl > universe.jsonl"),
            ("Do a quarter of that work", "misshape expand -d model.ttl -s shapes.ttl --shard 1/4 > 1.jsonl"),
        ],
        "filter" => &[
            ("Leave types alone", "misshape filter --not-predicate rdf:type universe.jsonl"),
            ("Hold out a fifth of the focus nodes", "misshape filter --share 1/5 --by focus universe.jsonl"),
            ("Keep the other four fifths", "misshape filter --share 1/5 --by focus --invert universe.jsonl"),
        ],
        "weight" => &[
            ("Edit labels less often", "misshape weight --predicate rdfs:label=0.2 universe.jsonl"),
            (
                "Set the shares of the kinds of error",
                "misshape weight --mix missing=0.5,wrong=0.4,extra=0.1 universe.jsonl",
            ),
            ("Give rare components the odds of common ones", "misshape weight --balance component universe.jsonl"),
        ],
        "probe" => &[(
            "Keep the injections that break nothing else",
            "misshape probe universe.jsonl | misshape filter --max-side-effects 0",
        )],
        "draw" => &[
            ("Ten cases of three injections", "misshape draw -k 3 -n 10 --seed 7 universe.jsonl > cases.jsonl"),
            ("One mistake at a tenth of the nodes", "misshape draw --alike --rate 10% universe.jsonl"),
            ("One case for each constraint", "misshape draw --cover universe.jsonl"),
        ],
        "apply" => &[("Write one broken graph", "misshape apply --case k03/case-000 cases.jsonl > broken.nq")],
        "verify" => &[
            ("Check the cases and write a suite", "misshape apply cases.jsonl | misshape verify --out drawn/"),
            ("Test edited shapes against a suite", "misshape verify --recheck --shapes shapes.ttl drawn/"),
        ],
        "generate" => &[
            (
                "Ten fair cases each of one and of three injections",
                "misshape generate -d model.ttl -s shapes.ttl --fair -k 1 -k 3 --seed 7 --out suite/",
            ),
            (
                "A case for each constraint, from the shapes alone",
                "misshape generate -s shapes.ttl --populate --cover --out cover/",
            ),
        ],
        "score" => &[
            (
                "Grade one answer",
                r#"echo '{"case":"k03/case-000","sparql":"DELETE WHERE { ?s rdfs:label ?o }"}' \
  | misshape score suite/"#,
            ),
            ("Score a baseline", "misshape score --builtin mend suite/ > scores.jsonl"),
        ],
        "stats" => &[
            ("Make a table of models", "misshape stats --by model scores.jsonl"),
            ("Make a page of a suite and its scores", "misshape stats --html suite/ scores.jsonl > report.html"),
            ("Give a suite's figures as JSON", "misshape stats --json suite/"),
        ],
        "show" => &[("Read a case as a diff", "misshape show --case k03/case-000 suite/")],
        "test" => &[
            (
                "Run a folder of examples, as a CI job would",
                "misshape test -s shapes.ttl tests/ --min-coverage 90 --junit junit.xml",
            ),
            ("Hold a file of your own to be valid", "misshape test -s shapes.ttl --valid model.ttl"),
        ],
        "diff" => &[
            (
                "See what an edit means, and which of your own nodes it would fail",
                "sed 's/sh:maxInclusive 500/sh:maxInclusive 50/' shapes.ttl > edited.ttl\nmisshape diff shapes.ttl edited.ttl --data model.ttl --fail-on never",
            ),
            ("Write a comment for a pull request", "misshape diff edited.ttl shapes.ttl --markdown > comment.md"),
        ],
        "validate" => &[
            ("Write the W3C report", "misshape validate -d model.ttl -s shapes.ttl"),
            ("Read the failures", "misshape validate --text -d model.ttl -s shapes.ttl"),
        ],
        "infer" => &[("Write what the rules add", "misshape infer -d model.ttl -s shapes.ttl")],
        "canon" => &[("Sort a graph and label its blank nodes", "misshape canon -d model.ttl > reference.nq")],
        "completions" => &[("Complete commands and flags in this bash", "source <(misshape completions bash)")],
        _ => &[],
    }
}

/// Adds examples and statuses to the help of a command and its subcommands, and shortens their `-h`.
pub fn extended(command: Command) -> Command {
    let name = command.get_name().to_owned();
    let command = command.mut_args(|flag| {
        let is_rare = !is_usual(&name, &flag);
        flag.hide_short_help(is_rare)
    });
    let mut short = format!("{0}Examples:{0:#}", command.get_styles().get_header());
    for (purpose, line) in examples(command.get_name()) {
        short += &format!("\n  # {purpose}\n  {}", line.replace('\n', "\n  "));
    }
    let mut long = format!("{short}\n\n{0}Exit status:{0:#}", command.get_styles().get_header());
    for (status, meaning) in STATUSES {
        long += &format!("\n  {status}  {meaning}");
    }
    if command.get_arguments().any(Arg::is_hide_short_help_set) {
        short += &format!("\n\nThese are the usual flags. `misshape {name} --help` has them all.");
    }
    command.after_help(short).after_long_help(long).mut_subcommands(extended)
}

/// Lists the subcommands under the headings of [`GROUPS`], which clap cannot do.
pub fn grouped(command: Command) -> Command {
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut list = String::new();
    for own in command.get_subcommands() {
        let (name, about) = (own.get_name(), own.get_about().map(ToString::to_string).unwrap_or_default());
        list.extend(
            GROUPS
                .iter()
                .filter(|group| group.1 == name)
                .map(|(heading, _)| format!("\n{header}{heading}{header:#}\n")),
        );
        list += &format!("  {literal}{name:12}{literal:#} {about}\n");
    }
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n{list}\n{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template)
}
