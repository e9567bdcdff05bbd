//! The flags of every command that needs a graph.

use super::{choices::one_of, io};
use crate::{
    rdf::read::Format,
    record::{GraphMode, OnUnsupported, Options},
    support::error::{Error, Result},
    world,
};
use std::{mem::take, path::PathBuf, sync::Arc};

// Flatten this into a command's `Args`, last: its heading holds for the flags after it.
#[derive(clap::Args)]
#[command(next_help_heading = "Graphs")]
pub struct GraphFlags {
    /// The reference graph, or - for stdin; repeat it to merge files
    #[arg(short, long, value_name = "PATH")]
    data: Vec<PathBuf>,
    /// Shapes, or a folder of them; repeat it to merge files [default: those in the data]
    #[arg(short, long, value_name = "PATH")]
    shapes: Vec<PathBuf>,
    /// Background that validation sees; never edited, and never a source of focus nodes
    #[arg(long, value_name = "PATH")]
    ontology: Vec<PathBuf>,
    /// Follow owl:imports to the files under this folder that declare those ontologies; repeatable
    #[arg(long, value_name = "DIR")]
    imports: Vec<PathBuf>,
    /// Refuse a reference that has failures of its own
    #[arg(long)]
    strict: bool,
    /// The syntax of stdin, and of files whose extension does not tell [default: nquads]
    #[arg(long, ignore_case = true, value_parser = one_of::<Format>(), help_heading = "Syntax")]
    format: Option<Format>,
    /// The base of relative IRIs [default: file:/// and the file's name]
    #[arg(long, value_name = "IRI", value_parser = iri, help_heading = "Syntax")]
    base: Option<String>,
    /// A file that stands in for a remote JSON-LD context; nothing is ever fetched
    #[arg(long, value_name = "IRI=FILE", value_parser = context, help_heading = "Syntax")]
    context: Vec<(String, PathBuf)>,
    /// Keep the data's blank-node labels, in place of canonical ones
    #[arg(long, help_heading = "Syntax")]
    keep_labels: bool,
    /// What constraints and rules see [default: union]
    #[arg(long, value_name = "MODE", value_parser = one_of::<GraphMode>(), help_heading = "Validation")]
    graph_mode: Option<GraphMode>,
    /// Run SHACL-AF rules in every check (the default)
    #[arg(long, overrides_with = "no_infer", help_heading = "Validation")]
    infer: bool,
    /// Run no rules
    #[arg(long, help_heading = "Validation")]
    no_infer: bool,
    /// Infer by rdfs:subClassOf, subPropertyOf, domain and range in every check
    #[arg(long, help_heading = "Validation")]
    rdfs: bool,
    /// Stop rules that still infer after this many rounds [default: 1000]
    #[arg(long, value_name = "N", help_heading = "Validation")]
    max_rounds: Option<u32>,
    /// Stop rules that infer more triples than this [default: a million, or 20 times the data if that is more]
    #[arg(long, value_name = "N", help_heading = "Validation")]
    max_inferred: Option<u64>,
    /// What to do with a constraint or rule that cannot be evaluated [default: error]
    #[arg(long, value_name = "ACTION", value_parser = one_of::<OnUnsupported>(), help_heading = "Validation")]
    on_unsupported: Option<OnUnsupported>,
    /// The value of NOW(), such as 2030-01-31T00:00:00Z [default: the present in validate and infer, else today at 00:00 UTC]
    #[arg(long, value_name = "DATETIME", help_heading = "Validation")]
    now: Option<String>,
}

// The same, for a command that reads RDF.
#[derive(clap::Args)]
pub struct Rdf {
    /// Files of the reference graph, as with --data [default: stdin]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    inputs: GraphFlags,
}

impl Rdf {
    /// Every file and folder that is named.
    pub fn paths(&self) -> Vec<PathBuf> {
        [self.files.clone(), self.inputs.paths()].concat()
    }

    pub fn open(mut self) -> Result<world::Inputs> {
        self.inputs.data.append(&mut self.files);
        let mut graphs = self.inputs.graphs()?;
        if graphs.data.is_empty() {
            graphs.data.push(io::stdin("RDF, through a pipe or in a file named by --data")?);
        }
        Ok(graphs)
    }

    /// For a command that can do nothing without shapes.
    pub fn with_shapes(self) -> Result<world::Inputs> {
        Ok(world::Inputs { needs_shapes: true, ..self.open()? })
    }

    /// For a command that needs shapes, and can do without data. It reads stdin only if that is named.
    pub fn with_optional_data(mut self) -> Result<world::Inputs> {
        self.inputs.data.append(&mut self.files);
        if self.inputs.data.is_empty() && self.inputs.shapes.is_empty() {
            return Err(Error::input("there are no shapes; pass --shapes"));
        }
        Ok(world::Inputs { needs_shapes: true, ..self.inputs.graphs()? })
    }
}

impl GraphFlags {
    /// The files and folders that are given as graphs.
    pub fn graph_paths(&self) -> Vec<PathBuf> {
        [&self.data[..], &self.shapes, &self.ontology].concat()
    }

    /// Every file and folder that is named.
    pub fn paths(&self) -> Vec<PathBuf> {
        let contexts = self.context.iter().map(|(_, file)| file.clone());
        self.graph_paths().into_iter().chain(self.imports.clone()).chain(contexts).collect()
    }

    /// What is given here overrides the header of a stream.
    pub fn graphs(mut self) -> Result<world::Inputs> {
        let mut inputs = world::Inputs {
            data: io::sources(take(&mut self.data))?,
            shapes: io::sources(take(&mut self.shapes))?,
            ontology: io::sources(take(&mut self.ontology))?,
            imports: take(&mut self.imports),
            strict: self.strict,
            ..Default::default()
        };
        self.set(&mut inputs.options);
        Ok(world::Inputs { overrides: Some(Arc::new(move |options| self.set(options))), ..inputs })
    }

    /// Sets the options whose flags were given.
    fn set(&self, options: &mut Options) {
        options.infer = self.infer || options.infer && !self.no_infer;
        options.rdfs |= self.rdfs;
        options.graph_mode = self.graph_mode.unwrap_or(options.graph_mode);
        options.on_unsupported = self.on_unsupported.unwrap_or(options.on_unsupported);
        options.max_rounds = self.max_rounds.unwrap_or(options.max_rounds);
        options.max_inferred = self.max_inferred.or(options.max_inferred);
        options.now = self.now.clone().or(options.now.take());
        options.keep_labels |= self.keep_labels;
        options.format = self.format.or(options.format);
        options.base = self.base.clone().or(options.base.take());
        options.contexts.extend(self.context.iter().cloned());
    }
}

pub fn iri(text: &str) -> Result<String, &'static str> {
    Ok(text.strip_prefix('<').and_then(|iri| iri.strip_suffix('>')).unwrap_or(text).to_owned())
}

pub fn context(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, file) = text.rsplit_once('=').ok_or("expected IRI=FILE")?;
    Ok((iri(name)?, file.into()))
}
