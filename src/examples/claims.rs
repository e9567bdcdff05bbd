//! What is recorded of an example's failures, in terms that outlast an edit to the shapes.
//!
//! An edit changes the ids of constraints and the labels of blank shapes, and a shape may be renamed or a constraint
//! moved. So a failure is known by its focus, path and component, and those that share all three are counted.

use crate::{
    engine::Failure,
    rdf::{Id, Terms, vocab::SH},
    record::Headline,
    shapes::{ConstraintId, Path},
    support::Map,
    world::World,
};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Claim {
    /// None for a blank node.
    focus: Option<String>,
    path: Option<String>,
    component: String,
}

impl Claim {
    pub fn new(terms: &Terms, focus: Id, path: Option<Path>, component: &str) -> Self {
        let name =
            component.strip_prefix('<').and_then(|iri| iri.strip_prefix(SH)?.strip_suffix("ConstraintComponent>"));
        Self {
            focus: (!terms.is_blank(focus)).then(|| terms.text(focus).to_owned()),
            path: path.map(|path| path.unordered(terms).sparql(terms)),
            component: name.unwrap_or(component).to_owned(),
        }
    }

    pub fn of(world: &World, terms: &Terms, failure: &Failure) -> Self {
        let of_shape = || world.shapes().path_of(world.shapes()[failure.constraint].shape).cloned();
        let path = failure.path.map(Path::Predicate).or_else(of_shape);
        Self::new(terms, failure.focus, path, world.component(failure.constraint))
    }

    /// Such as `MinCount on ex:author at ex:emma`.
    pub fn words(&self, world: &World) -> String {
        let focus = self.focus.as_deref().unwrap_or("a blank node");
        Headline { focus, component: &self.component, path: self.path.as_deref() }.words(&world.prefixes)
    }
}

/// What a manifest says of one example.
#[derive(Clone, Default)]
pub struct Recorded {
    /// The constraint that it is about, by name.
    pub label: Option<String>,
    /// Its report, each result with its severity as records write it.
    pub results: Vec<(Claim, String)>,
    /// The failures that it is there to show, which may lie inside nested shapes.
    pub reason: Vec<Claim>,
}

/// A graph's failures, nested ones included, held against a recorded reason.
pub struct Reason<'a> {
    needed: Map<&'a Claim, usize>,
    /// The constraint of each failure, by its claim.
    found: Map<Claim, Vec<ConstraintId>>,
}

impl<'a> Reason<'a> {
    pub fn new(world: &World, terms: &Terms, recorded: &'a [Claim], causes: &[Failure]) -> Self {
        let (mut needed, mut found) = (Map::default(), Map::<_, Vec<_>>::default());
        recorded.iter().for_each(|claim| *needed.entry(claim).or_default() += 1);
        causes.iter().for_each(|cause| found.entry(Claim::of(world, terms, cause)).or_default().push(cause.constraint));
        Self { needed, found }
    }

    fn found(&self, claim: &Claim) -> &[ConstraintId] {
        self.found.get(claim).map_or(&[], Vec::as_slice)
    }

    /// The first claim that is not met, with how often it is needed and how often found.
    pub fn missing(&self) -> Option<(&'a Claim, usize, usize)> {
        let counts = self.needed.iter().map(|(&claim, &needed)| (claim, needed, self.found(claim).len()));
        counts.filter(|(_, needed, found)| found < needed).min()
    }
}

/// Each failure that was recorded with another severity, and that severity.
pub fn regraded<'a>(
    world: &World,
    terms: &Terms,
    recorded: &'a [(Claim, String)],
    failures: &'a [Failure],
) -> Vec<(&'a Failure, &'a str)> {
    let mut unmatched: Map<&Claim, Vec<&str>> = Map::default();
    recorded.iter().for_each(|(claim, severity)| unmatched.entry(claim).or_default().push(severity));
    let mut others = Vec::new();
    for failure in failures {
        let claim = Claim::of(world, terms, failure);
        let Some(severities) = unmatched.get_mut(&claim) else { continue };
        match severities.iter().position(|&severity| severity == world.severity(failure.constraint)) {
            Some(position) => drop(severities.remove(position)),
            None => others.push((failure, claim)),
        }
    }
    others.into_iter().filter_map(|(failure, claim)| Some((failure, unmatched.get_mut(&claim)?.pop()?))).collect()
}
