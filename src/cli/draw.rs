//! `misshape draw`

use super::{Console, flags::CaseFlags, inputs::GraphFlags, io, records::Records};
use crate::{
    pipeline,
    record::{Count, End, Shard},
    support::{error::Result, text::counted},
};

/// Sample injections, and combine them into cases
///
/// Each case takes a weighted sample of the injections and tries them in turn. One is kept if it fails its target alone,
/// conflicts with none already chosen, and neither masks one nor is masked. The order of the input does not matter.
#[derive(clap::Args)]
pub struct Args {
    /// Take share I of N of the cases; cat joins the shares
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    records: Records,
    #[command(flatten)]
    cases: CaseFlags,
    #[command(flatten)]
    inputs: GraphFlags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let (input, graphs) = (args.records.open("injections from `misshape expand`")?, args.inputs.graphs()?);
    let options = args.cases.into();
    let end = io::stdout(|out| pipeline::draw::draw(input, graphs, &options, args.shard, console.run(), out))?;
    console.note(summary(&end));
    Ok(())
}

pub fn summary(end: &End) -> String {
    let (cases, injections) =
        (counted(end.count(Count::Cases), "case"), counted(end.count(Count::Injections), "injection"));
    let equal = Some(end.count(Count::EqualDeltas)).filter(|&equal| equal > 0);
    let equal = equal.map(|equal| format!(", {equal} with the edits of an earlier one"));
    let uncovered = end.uncovered.as_ref().map(|left| format!(", {} uncovered", counted(left.len(), "constraint")));
    format!("{cases} from {injections}{}{}", equal.unwrap_or_default(), uncovered.unwrap_or_default())
}
