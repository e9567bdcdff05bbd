//! Which cases to draw.

use crate::draw::DrawOptions;

#[derive(clap::Args)]
#[command(next_help_heading = "Cases")]
pub struct CaseFlags {
    /// Injections in a case; repeatable [default: 5]
    #[arg(short, value_name = "K", value_delimiter = ',')]
    k: Vec<u32>,
    /// Cases for each k [default: 1 in draw, 10 in generate]
    #[arg(short = 'n', long, value_name = "N")]
    cases: Option<u32>,
    /// Any number below 2^53; different seeds give independent cases
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Put NAME/ before each case's id
    #[arg(long)]
    name: Option<String>,
    /// Candidates kept for each case [default: 8 times k, and at least 64]
    #[arg(long, value_name = "N")]
    sample: Option<u32>,
    /// Keep an injection only if leaving it out would remove one of its failures
    #[arg(long)]
    necessary: bool,
    /// Fail if a case holds fewer than k, or if a cover misses a constraint that should be breakable
    #[arg(long)]
    exact: bool,
    /// Draw one case of one injection for each constraint, in place of -k and -n
    #[arg(long)]
    cover: bool,
    /// Draw no case twice
    #[arg(long)]
    distinct: bool,
    /// Repeat one mistake over k nodes in each case, as a faulty export does
    #[arg(long)]
    alike: bool,
    /// Give k as a share of the graph's focus nodes, such as 0.05 or 5%; repeatable
    #[arg(long, value_name = "R", value_delimiter = ',', value_parser = share, allow_negative_numbers = true)]
    rate: Vec<f64>,
    /// Let at most this share of the cases for each k have the clue `report`
    #[arg(long, value_name = "SHARE", value_parser = share, allow_negative_numbers = true)]
    max_easy: Option<f64>,
    /// Keep an injection only if the default prompt of its case holds its evidence and the terms of its repair
    #[arg(long)]
    evident: bool,
    /// Keep an injection only if the mend baseline does not undo it
    #[arg(long)]
    beyond_mend: bool,
    /// Draw from the hard families in even shares
    #[arg(long)]
    even_families: bool,
}

impl From<CaseFlags> for DrawOptions {
    fn from(flags: CaseFlags) -> Self {
        Self {
            k: flags.k,
            cases: flags.cases,
            seed: flags.seed,
            name: flags.name,
            sample: flags.sample,
            necessary: flags.necessary,
            exact: flags.exact,
            cover: flags.cover,
            distinct: flags.distinct,
            alike: flags.alike,
            rate: flags.rate,
            max_easy: flags.max_easy,
            evident: flags.evident,
            beyond_mend: flags.beyond_mend,
            even_families: flags.even_families,
        }
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    let number =
        text.strip_suffix('%').map_or_else(|| text.parse(), |percent| percent.parse().map(|it: f64| it / 100.0));
    number.map_err(|_| "expected a share, such as 0.05 or 5%")
}
