//! The examples that a folder has, old and new, and what they show between them.

use super::{
    folder::{Change, Folder, Nameless, path},
    names::{Names, folded},
    point::Point,
    text::{ALSO_FAILS, Example, Maker, Purpose},
};
use crate::{
    engine::Failure,
    examples::{
        Mismatch, Outcome, Status, Verdict,
        claims::Claim,
        graph::{Graph, read_example},
        manifest::{self, Additions, Entry, Manifest},
        outcome::Kind,
        run::{problems, unreadable},
    },
    find::{Standing, Standings, Translation, Truth},
    populate::Edges,
    shapes::ConstraintId,
    support::{
        Set,
        error::{At, Result},
        input::Source,
    },
};
use std::{collections::BTreeMap, io::Cursor};

/// What a run did to a folder. Files go by their paths as the user would type them.
#[derive(Default)]
pub struct Made {
    pub kept: usize,
    pub added: Vec<String>,
    pub rewritten: Vec<String>,
    pub removed: Vec<String>,
    /// Those that no longer hold, and are still there.
    pub stale: Vec<Outcome>,
    /// How many of the stale ones someone has edited, so that they are not ours to change.
    pub edited: usize,
}

/// An old example that no longer holds.
struct Stale {
    entry: Entry,
    outcome: Outcome,
    is_ours: bool,
}

pub struct Stock<'a> {
    maker: &'a Maker<'a>,
    translation: &'a Translation<'a>,
    folder: Folder,
    kept: BTreeMap<String, Entry>,
    stale: BTreeMap<String, Stale>,
    /// Those that are kept only because this is no update.
    outdated: Vec<String>,
    new: Vec<(Example, Entry)>,
    /// The folded names that the kept examples have, and that the new ones would like best.
    wished: Set<String>,
    pub points: Set<Point>,
    pub edges: Edges,
    /// The constraints that some example is there to fail, whether or not it guards them.
    pub explained: Set<ConstraintId>,
}

impl<'a> Stock<'a> {
    pub fn new(maker: &'a Maker, translation: &'a Translation<'a>, edges: Edges, folder: Folder) -> Self {
        let (kept, stale, outdated, new, wished, points, explained) = Default::default();
        Self { maker, translation, folder, kept, stale, outdated, new, wished, points, edges, explained }
    }

    /// Tests an old example. One that is gone will be made again, if it is still needed.
    pub fn review(&mut self, name: String, entry: Entry, standings: &Standings) -> Result<()> {
        let (world, terms, file) = (self.maker.world, self.translation.logic.terms, self.folder.root.join(&name));
        let Some(verdict) = Verdict::of_name(&file).filter(|_| file.is_file()) else { return Ok(()) };
        let text = std::fs::read(&file).at(file.display())?;
        let is_ours = self.folder.is_plain_file(&name) && entry.digest == Some(manifest::digest(&text));
        let triples = read_example(world, terms, Source::File(file.clone()), self.maker.run);
        let mismatches = match triples.and_then(|triples| Graph::new(world, terms, &triples)) {
            Err(error) => vec![unreadable(verdict, &error)],
            Ok(graph) => {
                let mut reason = graph.causes();
                let mismatches = problems(&graph, &reason, verdict, &entry.recorded);
                let is_any = entry.recorded.reason.is_empty();
                reason.retain(|cause| is_any || entry.recorded.reason.contains(&Claim::of(world, terms, cause)));
                // A severity is in the manifest, which is ours even where the file is not.
                let is_excused = |own: &Mismatch| self.maker.updates && !is_ours && own.kind == Kind::Severity;
                let is_outdated = is_ours && !is_any && is_outdated(&graph, &reason, &text, standings)?;
                if mismatches.iter().all(is_excused) && !(is_outdated && self.maker.updates) {
                    self.outdated.extend(is_outdated.then(|| name.clone()));
                    self.count(&graph, &reason)?;
                    let recorded = if is_any { Vec::new() } else { narrowed(&graph, reason)? };
                    self.wished.insert(folded(&name));
                    self.kept.insert(name, Entry::new(&graph, &recorded, entry.recorded.label, entry.digest));
                    return Ok(());
                }
                mismatches
            }
        };
        let outcome = Outcome::new(file.display().to_string(), verdict, mismatches);
        self.stale.insert(name, Stale { entry, outcome, is_ours });
        Ok(())
    }

    /// Tells whether the graph shows anything new.
    fn count(&mut self, graph: &Graph, reason: &[Failure]) -> Result<bool> {
        if graph.failures().is_empty() {
            let new = self.edges.new_in(&Truth::new(self.translation, &graph.validator()));
            self.edges.mark_shown(&new);
            let before = self.points.len();
            self.points.extend(graph.guarded_through_rules()?.into_iter().map(Point::Constraint));
            return Ok(!new.is_empty() || self.points.len() > before);
        }
        let before = self.points.len() + self.explained.len();
        self.points.extend(Point::shown(self.translation, graph)?);
        self.explained.extend(reason.iter().map(|failure| failure.constraint));
        Ok(self.points.len() + self.explained.len() > before)
    }

    /// Whether no valid example has, or is about to get, the first of these names.
    pub fn lacks(&self, names: &Names) -> bool {
        !self.wished.contains(&folded(&path(&names.folder, &names.stems[0], Verdict::Valid)))
    }

    /// Takes a new example if, read back from its text, it shows something that none before it does. Tells whether it
    /// has its verdict, and its reason, with the background and without it.
    pub fn offer(&mut self, example: Example) -> Result<bool> {
        let (world, terms) = (self.maker.world, self.translation.logic.terms);
        let source = Source::stream("an example", Cursor::new(example.text.clone()));
        let triples = read_example(world, terms, source, self.maker.run)?;
        let graphs = Graph::both(world, terms, &triples).collect::<Result<Vec<_>>>()?;
        let (graph, verdict) = (&graphs[0], example.purpose.verdict());
        let failures = match &example.purpose {
            Purpose::Invalid(point) => point.failures(graph),
            Purpose::Valid(_) => Vec::new(),
        };
        let reason = match &example.purpose {
            // Any one of the group is reason enough, so that deleting one fails no test.
            Purpose::Invalid(Point::Group(_)) => Vec::new(),
            _ => {
                let claims: Set<Claim> = failures.iter().map(|failure| Claim::of(world, terms, failure)).collect();
                let alike = graph.causes().into_iter().filter(|cause| claims.contains(&Claim::of(world, terms, cause)));
                narrowed(graph, alike.collect())?
            }
        };
        let entry = Entry::new(
            graph,
            &reason,
            Some(example.purpose.label(world)),
            Some(manifest::digest(example.text.as_bytes())),
        );
        if graphs.iter().any(|graph| !problems(graph, &graph.causes(), verdict, &entry.recorded).is_empty()) {
            return Ok(false);
        }
        if self.count(graph, &failures)? || verdict == Verdict::Valid && self.lacks(&example.names) {
            self.wished.insert(folded(&path(&example.names.folder, &example.names.stems[0], verdict)));
            self.new.push((example, entry));
        }
        Ok(true)
    }

    pub fn len(&self) -> usize {
        self.kept.len() + self.stale.len() + self.new.len()
    }

    /// Changes the folder. `additions` are what people added to its manifest.
    pub fn write(self, additions: Additions) -> Result<Made> {
        let Self { maker, translation, mut folder, kept: mut entries, stale, mut outdated, new, .. } = self;
        // A run that will ask for an update leaves these names to it. Otherwise their replacements would get others.
        outdated.retain(|_| stale.values().any(|stale| stale.is_ours));
        let nameless = new.iter().map(|(example, _)| Nameless {
            names: &example.names,
            verdict: example.purpose.verdict(),
            text: &example.text,
        });
        let freed: Vec<&str> = stale.keys().chain(&outdated).map(String::as_str).collect();
        let names = folder.name_all(&nameless.collect::<Vec<_>>(), &freed);

        let (mut made, mut gone) = (Made { kept: entries.len(), ..Made::default() }, BTreeMap::new());
        let mut held: Set<String> = outdated.iter().map(|name| folded(name)).collect();
        for (name, Stale { entry, outcome, is_ours }) in stale {
            if maker.updates && is_ours && outcome.status != Status::Error {
                gone.insert(name, entry.digest.unwrap_or_default());
                continue;
            }
            made.edited += usize::from(!is_ours);
            made.stale.push(outcome);
            held.insert(folded(&name));
            entries.insert(name, entry);
        }
        // What would replace an example waits for as long as that one does.
        let mut texts = BTreeMap::new();
        for (name, (example, entry)) in names.into_iter().zip(new).filter(|(name, _)| !held.contains(&folded(name))) {
            entries.insert(name.clone(), entry);
            texts.insert(name, example.text);
        }
        let typed = |name: &String| folder.root.join(name).display().to_string();
        made.removed = gone.keys().filter(|name| !texts.contains_key(*name)).map(typed).collect();
        made.rewritten = gone.keys().filter(|name| texts.contains_key(*name)).map(typed).collect();
        made.added = texts.keys().filter(|name| !gone.contains_key(*name)).map(typed).collect();

        let shapes = folder.shapes_paths(maker.world)?;
        let manifest =
            Manifest { entries, additions, ..Manifest::default() }.text(maker.world, translation.logic.terms, &shapes);
        folder.change(Change { removed: gone, written: texts, manifest })?;
        Ok(made)
    }
}

/// Of failures that a manifest cannot tell apart, those of the constraints that the graph guards, if it guards any.
/// The others are then redundant here, and may go.
fn narrowed(graph: &Graph, failures: Vec<Failure>) -> Result<Vec<Failure>> {
    if failures.iter().all(|failure| failure.constraint == failures[0].constraint) {
        return Ok(failures);
    }
    let guarded = graph.guarded()?;
    let own: Vec<Failure> = failures.iter().filter(|failure| guarded.contains(&failure.constraint)).cloned().collect();
    Ok(if own.is_empty() { failures } else { own })
}

/// Whether an invalid example now fails more than its comment says, or is there for a constraint that needs none.
fn is_outdated(graph: &Graph, reason: &[Failure], text: &[u8], standings: &Standings) -> Result<bool> {
    let validator = graph.validator();
    let is_beside = |result: &Failure| !validator.causes(result).any(|(_, cause)| reason.contains(&cause));
    let is_spoiled = graph.failures().iter().any(is_beside) && !String::from_utf8_lossy(text).contains(ALSO_FAILS);
    let is_needless = |failure: &Failure| standings.of(failure.constraint) != Standing::Open;
    Ok(is_spoiled || !reason.is_empty() && graph.guarded()?.is_empty() && reason.iter().all(is_needless))
}
