//! What the stages before this one were told. This is the one place that reads settings out of a recipe.

use crate::{
    expand::Limits,
    record::Stage,
    select::{Filter, Matcher},
};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The bounds of a universe: how far `expand` searched, and what was kept of that.
pub struct Bounds {
    pub limits: Limits,
    pub filters: Vec<Matcher>,
}

impl Bounds {
    /// `None` if the recipe has no `expand`, or a setting that this release does not know.
    pub fn of(recipe: &[Value]) -> Option<Self> {
        let steps = |stage: Stage| recipe.iter().filter(move |step| stage.wrote(step));
        let limits: Limits = settings(steps(Stage::Expand).next()?)?;
        limits.check().ok()?;
        // A recipe's names are resolved already. `probe` has one of the flags of `filter`.
        let matcher = |step| Matcher::new(&settings::<Filter>(step)?, &mut |name| Ok(name.to_owned())).ok();
        let filters = steps(Stage::Filter).chain(steps(Stage::Probe)).map(matcher).collect::<Option<_>>()?;
        Some(Self { limits, filters })
    }

    /// Whether `generate` would leave part of the universe unsearched, and so could not count what the limits cut.
    pub fn is_narrow(&self) -> bool {
        self.filters.iter().any(|filter| filter.narrowing().is_some())
    }
}

fn settings<T: DeserializeOwned>(step: &Value) -> Option<T> {
    let mut fields = step.as_object()?.clone();
    fields.remove("stage");
    serde_json::from_value(fields.into()).ok()
}
