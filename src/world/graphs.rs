//! Reading the data, the shapes and the ontology, with what they import.

use super::{
    bases,
    files::{self, documents, lasting_path},
    imports::{Catalog, Heading, IMPORTS},
    load::Inputs,
};
use crate::{
    rdf::{
        Dictionary,
        load::{Document, Loaded, Loader, Merge},
        read::Format,
        vocab::SH,
    },
    record::{GraphMode, Options, Role},
    support::{
        error::{Error, Result},
        input::Source,
        run::Run,
    },
};
use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
};

const DATA: usize = 0;
const SHAPES: usize = 1;
const ONTOLOGY: usize = 2;
const ROLES: [(Role, char); 3] = [(Role::Data, 'b'), (Role::Shapes, 's'), (Role::Ontology, 'o')];

pub(super) struct Graphs {
    pub dictionary: Dictionary,
    /// The data, the shapes and the ontology.
    pub loaded: [Loaded; 3],
    /// As typed, and then the imported files. A graph that has no entry travels in the stream.
    pub paths: BTreeMap<Role, Vec<String>>,
    pub unmet: Unmet,
    /// Of the files with queries, the likeliest first.
    pub query_bases: Vec<String>,
}

/// The imported ontologies that were not read, as terms.
pub(super) struct Unmet {
    pub all: Vec<String>,
    pub of_shapes: Vec<String>,
}

/// Takes the sources out of `inputs`.
pub(super) fn read(inputs: &mut Inputs, run: Run) -> Result<Graphs> {
    let lacks_shapes = inputs.needs_shapes && !inputs.has_shapes();
    if lacks_shapes {
        // The data has all that its own shapes have.
        inputs.options.graph_mode = GraphMode::Data;
    }
    files::check_folders(inputs, run)?;
    let sources = [take(&mut inputs.data), take(&mut inputs.shapes), take(&mut inputs.ontology)];
    let options = &inputs.options;
    let mut paths: BTreeMap<Role, Vec<String>> =
        ROLES.iter().filter(|_| !inputs.embed).map(|&(role, _)| (role, Vec::new())).collect();
    let mut merges = merges_of(sources, options, &mut paths)?;
    for (merge, (role, _)) in merges.iter_mut().zip(ROLES) {
        if let Some(text) = inputs.embedded.remove(&role).filter(|_| merge.documents.is_empty()) {
            merge.documents.push(n_quads("the embedded graph", text));
            merge.keeps_labels = true;
            paths.remove(&role);
        } else if let Some(text) = inputs.in_memory.remove(&role) {
            merge.documents.push(n_quads("the quads given", text));
            paths.remove(&role);
        }
    }
    let mut loader = Loader::new(&options.contexts, run);
    loader.placed = inputs.keeps_places.then_some(SHAPES);
    loader.read(merges)?;
    // What is imported is not the user's to mend.
    loader.placed = None;
    let named = loader.origins.len();
    if lacks_shapes {
        loader.copy(DATA, SHAPES, is_about_shapes);
        paths.remove(&Role::Shapes);
    }
    let mut supplied = BTreeSet::new();
    if !inputs.imports.is_empty() {
        let catalog = Catalog::new(&inputs.imports, options, run)?;
        let [data, shapes, ontology] = headings(&loader, lacks_shapes);
        let given = &(&data.declares | &shapes.declares) | &ontology.declares;
        supplied.clone_from(&given);
        let to_shapes = catalog.follow(shapes.imports, &mut supplied, run);
        // What the data imports is background, which it sees only in one of these two ways.
        let mut seen = if options.graph_mode == GraphMode::Union { supplied.clone() } else { given };
        let to_ontology = catalog.follow(&data.imports | &ontology.imports, &mut seen, run);
        supplied.extend(seen);
        let sources = [Vec::new(), to_shapes, to_ontology].map(|paths| paths.into_iter().map(Source::File).collect());
        loader.read(merges_of(sources, options, &mut paths)?)?;
    }
    if lacks_shapes && !loader.statements(SHAPES).any(uses_shacl) {
        return Err(Error::input("there are no shapes, in the data or beside it; pass --shapes"));
    }
    if options.base.is_none() && inputs.skipped_before.is_none() {
        bases::check(&loader, named)?;
    }
    let headings = headings(&loader, lacks_shapes);
    supplied.extend(headings.iter().flat_map(|heading| heading.declares.iter().cloned()));
    let unmet = |imports: &BTreeSet<String>| imports.difference(&supplied).map(|name| format!("<{name}>")).collect();
    let all = headings.iter().flat_map(|heading| heading.imports.iter().cloned()).collect();
    let unmet = Unmet { all: unmet(&all), of_shapes: unmet(&headings[SHAPES].imports) };
    let query_bases = bases::of_queries(&loader, if lacks_shapes { DATA } else { SHAPES });
    let (dictionary, loaded) = loader.finish()?;
    Ok(Graphs { dictionary, loaded, paths, unmet, query_bases })
}

/// Of each graph. Shapes that came from the data import what it does.
fn headings(loader: &Loader<3>, are_shapes_in_data: bool) -> [Heading; 3] {
    let mut headings: [Heading; 3] = Default::default();
    for origin in &loader.origins {
        headings[origin.graph].add(loader.statements_with(origin, &Heading::PREDICATES), loader.statements_of(origin));
    }
    if are_shapes_in_data {
        let imports = headings[DATA].imports.clone();
        headings[SHAPES].imports.extend(imports);
    }
    headings
}

fn n_quads(name: &str, text: String) -> Document {
    Document { source: Source::stream(name, std::io::Cursor::new(text)), format: Format::NQuads, base: String::new() }
}

/// Adds the sources to `paths` too. A role with a source that has no path loses its entry there.
fn merges_of(
    mut sources: [Vec<Source>; 3],
    options: &Options,
    paths: &mut BTreeMap<Role, Vec<String>>,
) -> Result<[Merge; 3]> {
    let mut merge = |graph: usize| -> Result<Merge> {
        let ((role, letter), sources) = (ROLES[graph], take(&mut sources[graph]));
        let typed: Option<Vec<String>> = sources.iter().map(lasting_path).collect();
        if let Some((earlier, typed)) = paths.remove(&role).zip(typed) {
            paths.insert(role, [earlier, typed].concat());
        }
        let (documents, is_data) = (documents(sources, role, options)?, role == Role::Data);
        Ok(Merge { documents, letter, keeps_labels: is_data && options.keep_labels, keeps_graph_names: is_data })
    };
    Ok([merge(DATA)?, merge(SHAPES)?, merge(ONTOLOGY)?])
}

fn uses_shacl([_, p, o]: [&str; 3]) -> bool {
    [p, o].iter().any(|term| term.strip_prefix('<').is_some_and(|iri| iri.starts_with(SH)))
}

/// Whether the subject of a triple of the data belongs in the shapes that the data holds. Classes do, since a class
/// of shapes or of classes gives its instances their meaning.
fn is_about_shapes(statement @ [_, p, o]: [&str; 3]) -> bool {
    const OTHERS: [&str; 2] =
        ["<http://www.w3.org/2000/01/rdf-schema#subClassOf>", "<http://www.w3.org/1999/02/22-rdf-syntax-ns#first>"];
    let is_extension =
        |term: &str| term.starts_with("<http://datashapes.org/dash#") || term.starts_with("<http://spinrdf.org/");
    // A blank list is reached from the shape that holds it.
    uses_shacl(statement)
        || p == IMPORTS
        || OTHERS.contains(&p) && statement[0].starts_with('<')
        || is_extension(p)
        || is_extension(o)
}
