//! The examples that a folder has, old and new, and what they show between them.

use super::{
    Draft, Maker, Purpose,
    edge::{Edge, Gauge},
    folder::{Change, Folder, Nameless, path},
    names::{Names, folded},
    point::Point,
};
use crate::{
    engine::Failure,
    examples::{
        Mismatch, Outcome, Status, Verdict,
        claims::Claim,
        graph::{Graph, read_example},
        manifest::{self, Additions, Entry, Manifest, Notes},
        outcome::Kind,
        run::{problems, unreadable},
    },
    rdf::Terms,
    support::{
        Set,
        error::{At, Result},
        input::Source,
        run::Run,
    },
};
use std::collections::BTreeMap;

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
    terms: &'a Terms<'a>,
    gauge: &'a Gauge,
    folder: Folder,
    kept: BTreeMap<String, Entry>,
    stale: BTreeMap<String, Stale>,
    new: Vec<(Draft, Entry)>,
    /// The folded names that the kept examples have, and that the new ones would like best.
    wished: Set<String>,
    pub points: Set<Point>,
    pub edges: Set<Edge>,
    /// The text of each invalid example, with the failures of its report.
    pub failing: Vec<(String, Vec<Failure>)>,
}

impl<'a> Stock<'a> {
    pub fn new(maker: &'a Maker, terms: &'a Terms, gauge: &'a Gauge, folder: Folder) -> Self {
        let (kept, stale, new, wished, points, edges, failing) = Default::default();
        Self { maker, terms, gauge, folder, kept, stale, new, wished, points, edges, failing }
    }

    /// Tests an old example. One that is gone will be made again, if it is still needed.
    pub fn review(&mut self, name: String, entry: Entry, run: Run) -> Result<()> {
        let (world, terms, file) = (self.maker.world, self.terms, self.folder.root.join(&name));
        let Some(verdict) = Verdict::of_name(&file).filter(|_| file.is_file()) else { return Ok(()) };
        let text = std::fs::read(&file).at(file.display())?;
        let is_ours = self.folder.is_plain_file(&name) && entry.notes.digest == Some(manifest::digest(&text));
        let triples = read_example(world, terms, Source::File(file.clone()), run);
        let mismatches = match triples.and_then(|triples| Graph::new(world, terms, &triples)) {
            Err(error) => vec![unreadable(verdict, &error)],
            Ok(graph) => {
                let mut causes = graph.causes();
                let mismatches = problems(&graph, &causes, verdict, &entry.recorded);
                // A severity is in the manifest, which is ours even where the file is not.
                let is_excused = |own: &Mismatch| self.maker.updates && !is_ours && own.kind == Kind::Severity;
                if mismatches.iter().all(is_excused) {
                    causes.retain(|cause| entry.recorded.reason.contains(&Claim::of(world, terms, cause)));
                    let entry = Entry::new(&graph, &causes, entry.recorded.label, entry.notes);
                    self.count(&graph, &entry, &String::from_utf8_lossy(&text));
                    self.wished.insert(folded(&name));
                    self.kept.insert(name, entry);
                    return Ok(());
                }
                mismatches
            }
        };
        let outcome = Outcome::new(file.display().to_string(), verdict, mismatches);
        self.stale.insert(name, Stale { entry, outcome, is_ours });
        Ok(())
    }

    fn count(&mut self, graph: &Graph, entry: &Entry, text: &str) {
        if graph.failures().is_empty() {
            self.edges.extend(self.gauge.edges(&graph.validator()));
        } else {
            self.points.extend(Point::shown(graph, entry));
            self.failing.push((text.to_owned(), graph.failures().to_vec()));
        }
    }

    /// Whether no valid example has, or is about to get, the first of these names.
    pub fn lacks(&self, names: &Names) -> bool {
        !self.wished.contains(&folded(&path(&names.folder, &names.stems[0], Verdict::Valid)))
    }

    /// Takes a new example if, read back from its text, it shows something that none before it does.
    pub fn offer(&mut self, draft: Draft) -> Result<()> {
        let (world, triples) = (self.maker.world, self.maker.parse(self.terms, &draft.text)?);
        let graphs = Graph::both(world, self.terms, &triples).collect::<Result<Vec<_>>>()?;
        let (graph, verdict) = (&graphs[0], draft.purpose.verdict());
        if graphs.iter().any(|graph| graph.failures().is_empty() != (verdict == Verdict::Valid)) {
            return Ok(());
        }
        let digest = Some(manifest::digest(draft.text.as_bytes()));
        let entry = match draft.purpose {
            Purpose::Invalid(point) => {
                let notes = Notes { digest, bound: point.bound(world) };
                let entry = Entry::new(graph, &point.reason(graph), Some(point.label(world)), notes);
                if self.points.contains(&point) || !Point::shown(graph, &entry).contains(&point) {
                    return Ok(());
                }
                entry
            }
            Purpose::Valid(topic) => {
                if !self.lacks(&draft.names) && self.gauge.edges(&graph.validator()).is_subset(&self.edges) {
                    return Ok(());
                }
                Entry::new(graph, &[], Some(topic.label(world)), Notes { digest, bound: None })
            }
        };
        self.count(graph, &entry, &draft.text);
        self.wished.insert(folded(&path(&draft.names.folder, &draft.names.stems[0], verdict)));
        self.new.push((draft, entry));
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.kept.len() + self.stale.len() + self.new.len()
    }

    /// Changes the folder. `additions` are what people added to its manifest.
    pub fn write(self, additions: Additions) -> Result<Made> {
        let Self { maker, terms, mut folder, kept: mut entries, stale, new, .. } = self;
        let nameless = new.iter().map(|(draft, _)| Nameless {
            names: &draft.names,
            verdict: draft.purpose.verdict(),
            text: &draft.text,
        });
        let freed: Vec<&str> = stale.keys().map(String::as_str).collect();
        let names = folder.name_all(&nameless.collect::<Vec<_>>(), &freed);

        let (mut made, mut gone, mut held) =
            (Made { kept: entries.len(), ..Made::default() }, BTreeMap::new(), Set::default());
        for (name, Stale { entry, outcome, is_ours }) in stale {
            if maker.updates && is_ours && outcome.status != Status::Error {
                gone.insert(name, entry.notes.digest.unwrap_or_default());
                continue;
            }
            made.edited += usize::from(!is_ours);
            made.stale.push(outcome);
            held.insert(folded(&name));
            entries.insert(name, entry);
        }
        // What would replace an example waits for as long as that one does.
        let mut texts = BTreeMap::new();
        for (name, (draft, entry)) in names.into_iter().zip(new).filter(|(name, _)| !held.contains(&folded(name))) {
            entries.insert(name.clone(), entry);
            texts.insert(name, draft.text);
        }
        let typed = |name: &String| folder.root.join(name).display().to_string();
        made.removed = gone.keys().filter(|name| !texts.contains_key(*name)).map(typed).collect();
        made.rewritten = gone.keys().filter(|name| texts.contains_key(*name)).map(typed).collect();
        made.added = texts.keys().filter(|name| !gone.contains_key(*name)).map(typed).collect();

        let shapes = folder.shapes_paths(maker.world)?;
        let manifest = Manifest { is_ours: true, entries, additions }.text(maker.world, terms, &shapes);
        folder.change(Change { removed: gone, written: texts, manifest })?;
        Ok(made)
    }
}
