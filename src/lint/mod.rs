//! Finds the bugs in the shapes themselves.

mod finding;
mod linter;
mod ontology;
mod rules;
mod spelling;
mod uses;

pub use finding::{Baseline, Finding, Level, Report};
pub use rules::RULES;

use crate::{
    find::Clashing,
    shapes::Site,
    support::{
        error::{Error, Result},
        run::Run,
        text::nearest,
    },
    world::World,
};
use linter::Linter;

pub struct Rule {
    pub name: &'static str,
    pub family: Family,
    /// A flaw may be [milder](Flaw::mild).
    pub level: Level,
    /// What it finds, for `lint --rules`.
    pub about: &'static str,
    check: fn(&Linter) -> Vec<Flaw>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Family {
    IllFormed,
    Misspelt,
    Impossible,
    ChecksNothing,
    Ontology,
    Portability,
    Data,
    /// Harmless, and so off unless it is selected.
    Style,
}

impl Family {
    pub fn name(self) -> &'static str {
        match self {
            Self::IllFormed => "syntax",
            Self::Misspelt => "misspelt",
            Self::Impossible => "impossible",
            Self::ChecksNothing => "checks-nothing",
            Self::Ontology => "ontology",
            Self::Portability => "portability",
            Self::Data => "data",
            Self::Style => "style",
        }
    }
}

/// What a rule found at one place. Those with one message are one [`Finding`].
struct Flaw {
    site: Site,
    message: String,
    help: Option<String>,
    is_mild: bool,
    /// Loading refuses it, unless it is told to skip it.
    is_skippable: bool,
}

impl Flaw {
    fn new(site: impl Into<Site>, message: impl Into<String>) -> Self {
        Self { site: site.into(), message: message.into(), help: None, is_mild: false, is_skippable: false }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn meant(self, name: Option<String>) -> Self {
        Self { help: name.map(|name| format!("did you mean {name}?")).or(self.help), ..self }
    }

    /// Makes it a warning, whatever the level of its rule, if it `is_mild`.
    fn mild(self, is_mild: bool) -> Self {
        Self { is_mild, ..self }
    }
}

#[derive(Default)]
pub struct Options {
    /// Rules and families that are off by default, to run too.
    pub select: Vec<String>,
    /// Rules and families not to run.
    pub allow: Vec<String>,
    pub baseline: Baseline,
    /// Leave out the warnings.
    pub errors_only: bool,
    /// Leave out what `--on-unsupported skip` has skipped.
    pub accepts_skipped: bool,
}

const ALL: &str = "all";

/// Refuses a name that is no rule's or family's.
pub fn check_name(name: &str) -> Result<()> {
    let names = || RULES.iter().flat_map(|rule| [rule.name, rule.family.name()]).chain([ALL]);
    if names().any(|known| known == name) {
        return Ok(());
    }
    let error = Error::input(format!("there is no rule or family {name}"));
    Err(match nearest(name, names()) {
        Some(near) => error.hint(format_args!("did you mean {near}?")),
        None => error.hint("`misshape lint --rules` lists them"),
    })
}

impl Options {
    fn runs(&self, rule: &Rule) -> bool {
        let is_among =
            |names: &[String]| names.iter().any(|name| [rule.name, rule.family.name(), ALL].contains(&&**name));
        (rule.family != Family::Style || is_among(&self.select))
            && !is_among(&self.allow)
            && (rule.level == Level::Error || !self.errors_only)
    }
}

/// The world must have been loaded with its places.
pub fn lint(world: &World, options: &Options) -> Result<Report> {
    let terms = world.terms();
    let without_data = (!world.reference.quads().is_empty()).then(|| world.schema.model(&terms, [])).transpose()?;
    let linter = Linter::new(world, without_data.as_ref().unwrap_or(&world.model), &terms);
    let mut found = Vec::new();
    for rule in RULES.iter().filter(|rule| options.runs(rule)) {
        let mut flaws = (rule.check)(&linter);
        flaws.retain(|flaw| !(flaw.is_mild && options.errors_only || flaw.is_skippable && options.accepts_skipped));
        found.push((*rule, flaws));
    }
    linter.finish()?;
    Ok(Report::new(&linter, found, &options.baseline))
}

/// Warns of each error but the clashes, which making up nodes names too.
pub fn warn_of_errors(world: &World, run: Run) -> Result<()> {
    let allow = [Clashing::OF_NODES, Clashing::OF_VALUES].map(String::from).into();
    let options = Options { allow, errors_only: true, accepts_skipped: true, ..Options::default() };
    lint(world, &options)?.findings.iter().for_each(|finding| run.warn(finding.to_string()));
    Ok(())
}
