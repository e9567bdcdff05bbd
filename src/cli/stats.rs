//! `misshape stats`

use super::{console::Console, io, records::Records};
use crate::{
    pipeline::open,
    record::{Input, Reader},
    suite::Member,
    support::{
        error::{Error, Result},
        run::Run,
    },
    view::{Stats, groups::Groups, html},
};

/// Count injections, cases or scores
///
/// For a universe: counts by shape, component, kind, predicate and clue, and what the limits cut. For cases, a
/// suite or a folder of suites: also sizes, side effects and coverage. For scores with --by: a row for each group, with its marks, their 95%
/// intervals over cases, and pass@k. Only --html loads a graph.
#[derive(clap::Args)]
pub struct Args {
    /// Group scores by a field of theirs or of their answers, such as model, suite, k, clue or cut; repeatable
    #[arg(long, value_name = "FIELD")]
    by: Vec<String>,
    /// With --by model: give each model's difference from this one over the same cases, with a 95% interval
    #[arg(long, value_name = "NAME", requires = "by")]
    against: Option<String>,
    /// Write the groups of scores as CSV: a header, and a row for each
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Write the figures as one JSON object, with whole IRIs
    #[arg(long)]
    json: bool,
    /// Write a web page of a suite, of scores, or of both; it is one file that loads nothing
    #[arg(long, conflicts_with_all = ["by", "csv", "json"])]
    html: bool,
    /// List every row of a chart, not only the 20 largest
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    records: Records,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let run = console.run();
    if args.html {
        let subject = io::names(&args.records.files);
        let mut gathered = html::Gathered::new();
        for Stream { prefix, input } in streams(args.records, "cases or scores", run)? {
            let mut reader = Reader::new(input);
            // Coverage is of one shapes graph, so the page of several suites has none.
            let has_world = prefix.is_empty() && reader.header()?.is_some();
            let opened = has_world.then(|| open::world(&mut reader, Default::default(), run));
            let warn =
                |error: &Error| run.warn(format!("the page has no coverage, since that needs the graphs: {error}"));
            let world = opened.and_then(|opened| opened.inspect_err(warn).ok()).map(|opened| opened.world);
            gathered.read(reader, &prefix, world.as_ref(), run)?;
        }
        let mut report = gathered.report()?;
        report.subject = subject;
        report.warnings.extend(console.warnings());
        return io::stdout(|out| report.write(out));
    }
    if args.csv || !args.by.is_empty() {
        // Scores are one stream. A suite among the files comes first, and is refused for holding cases.
        let input = streams(args.records, "scores", run)?.swap_remove(0).input;
        let mut groups = Groups::read(input, args.by, run)?;
        if let Some(model) = &args.against {
            groups.compare_with(model)?;
        }
        return io::stdout(|out| match (args.csv, args.json) {
            (true, _) => groups.write_csv(out),
            (_, true) => groups.write_json(out),
            _ => groups.write_text(io::style(), out),
        });
    }
    let mut stats = Stats::default();
    for stream in streams(args.records, "injections, cases or scores", run)? {
        stats.read(stream.input, run)?;
    }
    io::stdout(|out| if args.json { stats.write_json(out) } else { stats.write_text(io::style(), args.all, out) })
}

struct Stream {
    /// What goes before the ids of its cases.
    prefix: String,
    input: Input,
}

/// One for each suite in a folder of suites, since their worlds may differ, and one for all the other files.
fn streams(mut records: Records, expected: &str, run: Run) -> Result<Vec<Stream>> {
    let mut streams = Vec::new();
    for path in std::mem::take(&mut records.files) {
        let members = if path.is_dir() { Member::all(&path, run)? } else { Vec::new() };
        if members.iter().all(|member| member.prefix.is_empty()) {
            records.files.push(path);
            continue;
        }
        for Member { suite, prefix, .. } in members {
            streams.push(Stream { prefix, input: Input { sources: vec![suite.records()], ..Input::default() } });
        }
    }
    if streams.is_empty() || !records.files.is_empty() {
        streams.push(Stream { prefix: String::new(), input: records.open(expected)? });
    }
    Ok(streams)
}
