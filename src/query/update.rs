//! SPARQL 1.1 Update on a set of quads, within a limit on work.

pub use super::dataset::Graphs;
use super::{
    Evaluator, Frame, Place, Slots,
    dataset::Dataset,
    lower::{BLANK_NODE_IRI, Lowering, constant},
};
use crate::{
    rdf::{Delta, Flow, GO, Id, Prefixes, Quad, Terms, Triple, load::blank_label, read},
    shapes::{
        syntax,
        tokens::{self, Token},
        walk::Part,
    },
    support::{
        Map, Set,
        error::{Error, Result},
        hash, text,
    },
};
use oxiri::Iri;
use oxrdf::Term;
use spargebra::{
    GraphUpdateOperation as Operation, SparqlParser,
    algebra::{GraphPattern, GraphTarget},
    term::{GraphName, GraphNamePattern, GroundTermPattern, QuadPattern, TermPattern},
};

pub struct Update {
    /// Each with the base IRI that holds where it stands.
    operations: Vec<(Operation, Option<Iri<String>>)>,
}

impl Update {
    /// SPARQL cannot name a blank node of the graph. Here, as in Jena, `<_:label>` does.
    pub fn parse(text: &str, prefixes: &Prefixes) -> Result<Self> {
        Self::parse_naming(text, prefixes, &|_| false)
    }

    /// As [`Self::parse`], and a bare `_:label` that `is_known` names that node too.
    pub fn parse_naming(text: &str, prefixes: &Prefixes, is_known: &dyn Fn(&str) -> bool) -> Result<Self> {
        let written = text;
        let (text, mut parser) = prepare("update", written, prefixes, is_known)?;
        let (mut operations, mut start) = (Vec::new(), 0);
        // SPARQL allows a prologue after each semicolon, and spargebra only at the start.
        let tokens = tokens::split(&text);
        let mut parts = tokens.chunk_by(|a, b| !(a.is(";") && (b.is("PREFIX") || b.is("BASE")))).peekable();
        while let Some(part) = parts.next() {
            let end = parts.peek().map_or(text.len(), |next| next[0].offset);
            let update = parse_part(&parser, written, &text[..end], start)
                .map_err(|error| explain(error, &tokens, prefixes, false))?;
            parser = with_prologue(parser, part, update.base_iri.as_ref())?;
            operations.extend(update.operations.into_iter().map(|operation| (operation, update.base_iri.clone())));
            start = end;
        }
        operations.iter().try_for_each(|(operation, _)| refuse_fetching(operation))?;
        Ok(Self { operations })
    }

    pub fn is_empty(&self) -> bool {
        self.operations.is_empty()
    }

    /// `quads` and the result are sorted, with no repeats.
    pub fn apply(&self, terms: &Terms, quads: Vec<Quad>, steps: u64) -> Result<Vec<Quad>> {
        let mut editor = Editor::new(terms, quads, steps, None);
        editor.run(self)?;
        Ok(editor.finish())
    }

    /// For an update that is one `DELETE`/`INSERT`: visits the values of `variables` in each solution of its
    /// `WHERE` clause.
    pub fn solutions(
        &self,
        terms: &Terms,
        graphs: &Graphs,
        variables: &[String],
        steps: u64,
        visit: &mut dyn FnMut(Vec<Id>) -> Flow,
    ) -> Result<()> {
        let [(Operation::DeleteInsert { pattern, .. }, _)] = &self.operations[..] else { return Ok(()) };
        let mut lowering = Lowering::new(terms, None, 0);
        let root = lowering.root(pattern, &Slots::new());
        let plan = lowering.finish(root);
        let slots: Vec<_> = variables.iter().filter_map(|name| plan.slot(name)).collect();
        let evaluator = Evaluator::with_steps(&graphs.library, steps);
        evaluator.solutions(&plan, graphs.view(terms), &[], &mut |frame| {
            visit(slots.iter().map(|&slot| frame.row[slot].get()).collect())
        });
        evaluator.finish()
    }
}

/// An update or a query as the parser takes it, and a parser that knows the prefixes.
pub(super) fn prepare(
    noun: &str,
    text: &str,
    prefixes: &Prefixes,
    is_known: &dyn Fn(&str) -> bool,
) -> Result<(String, SparqlParser)> {
    let tokens = tokens::split(text);
    tokens::check_size(text, &tokens).map_err(|why| Error::limit(format!("the {noun} is refused: {why}")))?;
    let text = tokens::rewrite(text, &tokens, |position, token| {
        let bare = token.text.strip_prefix("_:").filter(|_| is_known(token.text));
        let label = bare.or_else(|| token.text.strip_prefix("<_:")?.strip_suffix('>'));
        match label.filter(|label| oxrdf::BlankNodeRef::new(label).is_ok()) {
            Some(label) => format!("<{BLANK_NODE_IRI}{label}>").into(),
            None => syntax::parsable(&tokens, position),
        }
    });
    let known = prefixes
        .iter()
        .try_fold(SparqlParser::new(), |parser, (prefix, namespace)| parser.with_prefix(prefix, namespace));
    Ok((text, known.map_err(|error| Error::input(error.to_string()))?))
}

/// Parses `text`, which is `written` made parsable, from `start` on.
fn parse_part(parser: &SparqlParser, written: &str, text: &str, start: usize) -> Result<spargebra::Update> {
    let parse = |text: &str| parser.clone().parse_update(text);
    parse(&text[start..]).map_err(|_| {
        // Behind white space, so that the position is one in the whole text.
        let (line, column) = text::position(text.as_bytes(), start);
        let padded = "\n".repeat(line - 1) + &" ".repeat(column - 1) + &text[start..];
        Error::input(format!("not a SPARQL update: {}", syntax::explain(written, &padded, &|it| parse(it).err())))
    })
}

/// Names some common mistakes, for which the parser only lists what it expected.
pub(super) fn explain(error: Error, tokens: &[Token], known: &Prefixes, wants_query: bool) -> Error {
    let declared = tokens.windows(2).filter(|pair| pair[0].is("PREFIX")).filter_map(|pair| pair[1].prefix());
    let declared: Set<&str> = declared.chain(known.iter().map(|entry| entry.0)).collect();
    let is_any = |words: &[&str]| tokens.iter().any(|token| words.iter().any(|word| token.is(word)));
    match (wants_query, is_any(&["INSERT", "DELETE"]), is_any(&["SELECT", "CONSTRUCT", "ASK", "DESCRIBE"])) {
        (true, true, _) => return error.hint("this looks like an update"),
        (false, false, true) => return error.hint("this looks like a query"),
        // In prose or another syntax, any word may have a colon.
        (_, false, false) => return error,
        _ => {}
    }
    let follows = |first: &str, second: &str| tokens.windows(2).any(|pair| pair[0].is(first) && pair[1].is(second));
    if follows("@", "prefix") {
        return error.hint("SPARQL has no @prefix, but PREFIX name: <iri> before an operation");
    }
    if tokens.windows(3).any(|run| run[0].is("}") && run[2].is("DATA") && (run[1].is("INSERT") || run[1].is("DELETE")))
    {
        return error.hint("a semicolon must stand between two operations");
    }
    match tokens.iter().filter_map(Token::prefix).find(|prefix| !declared.contains(prefix)) {
        Some(prefix) => error.hint(format_args!("the prefix {}: is not declared", text::shortened(prefix, 40))),
        None => error,
    }
}

/// A parser that knows what `part`, which has been parsed, declares.
fn with_prologue(mut parser: SparqlParser, part: &[Token], base: Option<&Iri<String>>) -> Result<SparqlParser> {
    let wrong = |error: oxiri::IriParseError| Error::input(format!("not a SPARQL update: {error}"));
    if let Some(base) = base {
        parser = parser.with_base_iri(base.as_str()).map_err(wrong)?;
    }
    for declaration in part.windows(3).filter(|tokens| tokens[0].is("PREFIX")) {
        let written = declaration[2].text.trim_matches(['<', '>']);
        let namespace = base.map_or_else(|| Iri::parse(written.to_owned()), |base| base.resolve(written));
        if let (Some(prefix), Ok(namespace)) = (declaration[1].prefix(), namespace) {
            parser = parser.with_prefix(prefix, namespace.into_inner()).map_err(wrong)?;
        }
    }
    Ok(parser)
}

pub(super) fn calls_out(pattern: &GraphPattern) -> bool {
    Part::Pattern(pattern).all().any(|part| matches!(part, Part::Pattern(GraphPattern::Service { .. })))
}

fn refuse_fetching(operation: &Operation) -> Result<()> {
    match operation {
        Operation::Load { .. } => Err(Error::input("LOAD is refused: nothing is fetched")),
        Operation::DeleteInsert { pattern, .. } if calls_out(pattern) => {
            Err(Error::input("SERVICE is refused: nothing is fetched"))
        }
        _ => Ok(()),
    }
}

/// Makes one update or patch after another, all within one limit on work.
pub struct Editor<'a> {
    work: Work<'a>,
    dataset: Dataset,
    operations: u64,
}

impl<'a> Editor<'a> {
    /// `quads` are sorted, with no repeats. `now` is the value of `NOW()`.
    pub fn new(terms: &'a Terms<'a>, quads: Vec<Quad>, steps: u64, now: Option<Id>) -> Self {
        let work = Work { terms, steps, base: None, now, new_nodes: Map::default(), earlier_nodes: 0 };
        Self { work, dataset: Dataset::new(quads), operations: 0 }
    }

    pub fn run(&mut self, update: &Update) -> Result<()> {
        for (operation, base) in &update.operations {
            self.work.base.clone_from(base);
            let edits = self.work.edits(operation, &mut self.dataset, self.operations)?;
            self.dataset.edit(&edits);
            self.operations += 1;
        }
        // A label names a new node within one update only.
        self.work.earlier_nodes += std::mem::take(&mut self.work.new_nodes).len();
        Ok(())
    }

    pub fn edit(&mut self, edits: &Delta<Quad>) {
        self.dataset.edit(edits);
    }

    /// How many times a quad has come or gone so far.
    pub fn changes(&self) -> u64 {
        self.dataset.changes
    }

    /// Sorted, with no repeats.
    pub fn finish(self) -> Vec<Quad> {
        self.dataset.into_quads()
    }
}

struct Work<'a> {
    terms: &'a Terms<'a>,
    steps: u64,
    base: Option<Iri<String>>,
    now: Option<Id>,
    /// The parser names `[]` at random, so new blank nodes are numbered as they come.
    new_nodes: Map<Id, Id>,
    earlier_nodes: usize,
}

impl Work<'_> {
    fn spend(&mut self, steps: u64) -> Result<()> {
        self.steps = self
            .steps
            .checked_sub(steps)
            .ok_or_else(|| Error::limit("the update needs more steps than the work limit allows"))?;
        Ok(())
    }

    fn quad(
        &mut self,
        s: impl Into<oxrdf::NamedOrBlankNode>,
        p: &oxrdf::NamedNode,
        o: impl Into<Term>,
        graph: &GraphName,
    ) -> Quad {
        let graph = match graph {
            GraphName::NamedNode(name) => name.clone().into(),
            GraphName::DefaultGraph => oxrdf::GraphName::DefaultGraph,
        };
        let quad = oxrdf::Quad::new(s, p.clone(), o, graph);
        let [s, p, o, graph] = read::terms_of(&quad).map(|term| match term {
            None => Id::NONE,
            Some(term) if term.is_blank_node() => {
                let label = blank_label('u', hash::pair(0, (self.earlier_nodes + self.new_nodes.len()) as u64));
                *self.new_nodes.entry(self.terms.intern_term(term)).or_insert_with(|| self.terms.intern(&label))
            }
            Some(term) => constant(self.terms, term),
        });
        Triple::new(s, p, o).in_graph(graph)
    }

    fn edits(&mut self, operation: &Operation, dataset: &mut Dataset, salt: u64) -> Result<Delta<Quad>> {
        let mut edits = Delta::default();
        match operation {
            Operation::InsertData { data } => {
                edits.add = data
                    .iter()
                    .map(|q| self.quad(q.subject.clone(), &q.predicate, q.object.clone(), &q.graph_name))
                    .collect();
                edits.add.retain(|quad| self.terms.is_legal(quad.triple));
            }
            Operation::DeleteData { data } => {
                edits.delete = data
                    .iter()
                    .map(|q| self.quad(q.subject.clone(), &q.predicate, q.object.clone(), &q.graph_name))
                    .collect();
            }
            Operation::Clear { graph, .. } | Operation::Drop { graph, .. } => {
                let name = if let GraphTarget::NamedNode(name) = graph {
                    syntax::restored(self.terms, self.terms.intern_term(name))
                } else {
                    Id::NONE
                };
                let is_cleared = |quad: &&Quad| match graph {
                    GraphTarget::NamedNode(_) | GraphTarget::DefaultGraph => quad.graph == name,
                    GraphTarget::NamedGraphs => quad.graph != Id::NONE,
                    GraphTarget::AllGraphs => true,
                };
                self.spend(dataset.size() / 16)?;
                edits.delete = dataset.quads().iter().filter(is_cleared).copied().collect();
            }
            Operation::DeleteInsert { delete, insert, using, pattern } => {
                let open = |term: &GroundTermPattern| TermPattern::from(term.clone());
                let delete = delete.iter().map(|q| QuadPattern {
                    subject: open(&q.subject),
                    predicate: q.predicate.clone(),
                    object: open(&q.object),
                    graph_name: q.graph_name.clone(),
                });
                if !dataset.is_indexed(using.as_ref()) {
                    self.spend(dataset.size() / 4)?;
                }
                let graphs = dataset.index(self.terms, using.as_ref());
                graphs.library.now = self.now;
                edits = self.fill(&Delta { delete: delete.collect(), add: insert.clone() }, pattern, graphs, salt)?;
            }
            Operation::Create { .. } | Operation::Load { .. } => {}
        }
        Ok(edits)
    }

    /// The quads that the templates give for each solution of the pattern.
    fn fill(
        &mut self,
        templates: &Delta<QuadPattern>,
        pattern: &GraphPattern,
        graphs: &Graphs,
        salt: u64,
    ) -> Result<Delta<Quad>> {
        let mut lowering = Lowering::new(self.terms, self.base.clone(), salt);
        let root = lowering.root(pattern, &Slots::new());
        let solution = root.binds();
        let templates = templates.map(|quad| {
            let graph = match &quad.graph_name {
                GraphNamePattern::NamedNode(name) => lowering.template([&name.clone().into()], &solution)[0],
                GraphNamePattern::Variable(name) => lowering.template([&name.clone().into()], &solution)[0],
                GraphNamePattern::DefaultGraph => Place::Term(Id::NONE),
            };
            (lowering.template([&quad.subject, &quad.predicate.clone().into(), &quad.object], &solution), graph)
        });
        let plan = lowering.finish(root);
        let evaluator = Evaluator::with_steps(&graphs.library, self.steps);
        let mut edits = Delta::default();
        evaluator.solutions(&plan, graphs.view(self.terms), &[], &mut |frame: Frame| {
            evaluator.spend(4 * templates.len() as u64)?;
            let quad =
                |&(triple, graph): &([Place; 3], Place)| {
                    Some(frame.triple(triple)?.in_graph(
                        frame.get(graph).filter(|&graph| graph == Id::NONE || !self.terms.is_literal(graph))?,
                    ))
                };
            edits.delete.extend(templates.delete.iter().filter_map(quad));
            edits.add.extend(templates.add.iter().filter_map(quad));
            GO
        });
        self.steps = evaluator.steps_left();
        evaluator.finish().map(|()| edits)
    }
}
