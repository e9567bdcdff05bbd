//! Holding the files that were found to what their manifests list.

use super::{
    Mismatch, Outcome, Verdict,
    claims::Recorded,
    find::{Example, Found},
    manifest::{self, Manifest},
    outcome::Kind,
};
use crate::{
    rdf::read::Format,
    support::{
        Map,
        error::{At, Result},
        run::Run,
        staging::check_settled,
    },
    world::World,
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

pub struct Listed {
    /// Sorted.
    pub examples: Vec<Example>,
    /// By the place of the example.
    pub records: Map<PathBuf, Recorded>,
    /// A failure for each file that should have been run, and cannot be.
    pub unrun: Vec<Outcome>,
}

impl Listed {
    /// Reads the manifests in each example's folder, and in the one above.
    pub fn new(world: &World, found: Found, run: Run) -> Result<Self> {
        let Found { mut examples, manifests, folders: given, mut passed_over } = found;
        let beside = examples.iter().flat_map(|example| example.place.ancestors().skip(1).take(2));
        let folders = beside.chain(manifests.iter().filter_map(|manifest| manifest.parent()));
        let folders: BTreeSet<PathBuf> = folders.map(Path::to_owned).collect();
        // Of a place inside a folder that was given.
        let typed = |place: &Path| {
            given.iter().find_map(|(top, typed)| Some(typed.join(place.strip_prefix(top).ok()?).display().to_string()))
        };
        let (mut records, mut unrun) = (Map::default(), Vec::new());
        for folder in folders {
            check_settled(&folder)?;
            let file = folder.join(manifest::FILE);
            if !file.is_file() {
                continue;
            }
            let bytes = std::fs::read(&file).at(file.display())?;
            let manifest = Manifest::parse(world, &world.terms(), &file, &bytes, run)?;
            if manifest.is_cut_short {
                unrun.extend(typed(&file).map(cut_short));
            }
            for (name, entry) in manifest.entries {
                let place = folder.join(name);
                if let Some(verdict) = entry.verdict.filter(|_| Format::of_path(&place).is_some())
                    && let Some(file) = passed_over.remove(&place)
                {
                    examples.push(Example { file, place: place.clone(), verdict });
                }
                // `examples` starts each file with a comment, so one of no bytes has lost its text.
                let is_emptied = entry.digest.is_some() && place.metadata().is_ok_and(|file| file.len() == 0);
                let is_gone = !place.symlink_metadata().is_ok_and(|found| !found.is_dir());
                if let Some(file) = typed(&place).filter(|_| is_gone || is_emptied) {
                    examples.retain(|example| example.place != place);
                    unrun.push(missing(file, Verdict::of_name(&place).or(entry.verdict), &entry.recorded));
                }
                records.insert(place, entry.recorded);
            }
            let is_valid = |example: &Example| example.verdict == Verdict::Valid && example.place.starts_with(&folder);
            if manifest.is_ours && !examples.iter().any(is_valid) {
                unrun.extend(typed(&file).map(without_valid_example));
            }
        }
        unrun.extend(passed_over.values().map(|file| not_run(file)));
        examples.sort_by(|a, b| a.file.cmp(&b.file));
        Ok(Self { examples, records, unrun })
    }
}

fn missing(file: String, verdict: Option<Verdict>, recorded: &Recorded) -> Outcome {
    let found = "no such file, or an empty one; restore it, or delete it and run `misshape examples` again";
    let problem = Mismatch::new(Kind::Missing, format!("the example that {} lists", manifest::FILE), found);
    Outcome::new(file, verdict, vec![Mismatch { constraint: recorded.label.clone(), ..problem }])
}

fn cut_short(manifest: String) -> Outcome {
    let found = "one that is empty or cut short; restore it, or delete it and run `misshape examples` again";
    Outcome::new(manifest, None, vec![Mismatch::new(Kind::Missing, "a manifest that describes each test", found)])
}

fn without_valid_example(manifest: String) -> Outcome {
    let found = "no valid example, so shapes that reject every graph would pass; add one";
    Outcome::new(manifest, None, vec![Mismatch::new(Kind::NoValidExample, "a valid example in this folder", found)])
}

fn not_run(file: &Path) -> Outcome {
    let expected = match Format::of_path(file) {
        Some(_) => ".valid. or .invalid. in the name",
        None => "a name that ends in an RDF extension, such as .valid.ttl",
    };
    let problem = Mismatch::new(Kind::NotRun, expected, "a file that was not run; rename it, or move it elsewhere");
    Outcome::new(file.display().to_string(), Verdict::of_name(file), vec![problem])
}
