//! The queries in a shapes graph: their prefixes, `$PATH`, and the rules of pre-binding.

use super::{
    Query, QueryId, SHAPES_GRAPH, ShapeId, Topic,
    graph::{Fault, Graph, Parsed, ill, unsupported},
    parse::Parser,
    syntax,
    tokens::{self, Token},
    walk::Part,
};
use crate::{
    rdf::{
        Id, Prefixes, odd, regex,
        vocab::{OWL, XSD},
        xsd,
    },
    support::{Set, closure, hash},
};
use spargebra::{
    SparqlParser,
    algebra::{Expression, Function, GraphPattern},
};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Validator,
    Rule,
    Target,
    Function,
}

/// What a query is for, and what is pre-bound in it.
pub struct Use {
    pub role: Role,
    pub shape: Option<ShapeId>,
    pub arguments: Vec<String>,
    pub constants: Vec<(String, Id)>,
}

impl Use {
    /// With `$this` pre-bound to each focus of a shape, and no parameters.
    pub fn at_focus(role: Role, shape: ShapeId) -> Self {
        Self { role, shape: Some(shape), arguments: vec!["this".into()], constants: Vec::new() }
    }
}

/// The XSD types that can be called as casts, besides the integer types.
const CASTS: &str = "string boolean decimal float double dateTime date time duration yearMonthDuration dayTimeDuration";

impl Parser<'_> {
    /// Parses the value of `sh:FORM` at `node`.
    pub(super) fn query(&mut self, node: Id, form: &str, usage: Use) -> Parsed<QueryId> {
        let text = self.graph.string(form, self.graph.required(node, form)?)?;
        let outer = self.graph.site.get();
        self.graph.visit(node, form);
        let query = self.parse_query(node, form, &text, usage);
        // A fault is placed at the query.
        query.inspect(|_| self.graph.site.set(outer)).map_err(|fault| fault.within(&format!("its sh:{form} query")))
    }

    pub(super) fn parse_query(&mut self, node: Id, form: &str, text: &str, mut usage: Use) -> Parsed<QueryId> {
        let terms = self.graph.terms;
        let tokens = tokens::split(text);
        tokens::check_size(text, &tokens).map_err(Fault::IllFormed)?;
        check_keywords(text, &tokens, &usage)?;
        let path = usage.shape.and_then(|shape| self.shapes.path_of(shape)).map(|path| path.operand(terms));
        let ungrouped =
            if usage.arguments.iter().any(|name| name == "this") { ungrouped_this(&tokens) } else { Set::default() };
        let parsable = tokens::rewrite(text, &tokens, |position, token| match &path {
            Some(path) if token.text == "$PATH" => syntax::parsable_text(path).into(),
            // Binding a pre-bound variable does nothing, and this way the parser accepts it.
            _ if ungrouped.contains(&position) => "(1 AS ?this)".into(),
            _ => syntax::parsable(&tokens, position),
        });
        let parser = self.sparql_parser(node, &tokens)?;
        // The base is part of the world only where a query cannot do without it.
        let absolute = parser.clone().parse_query(&parsable);
        let is_relative = absolute.is_err();
        let algebra = absolute.or_else(|_| {
            let parser = parser.clone().with_base_iri(self.settings.base).unwrap_or(parser);
            let parse = |text: &str| parser.clone().parse_query(text);
            let algebra = parse(&parsable).or_else(|_| ill(syntax::explain(text, &parsable, &|it| parse(it).err())));
            self.shapes.uses_base |= algebra.is_ok();
            algebra
        })?;
        if is_relative {
            let mut written = tokens.iter().filter_map(|token| token.text.strip_prefix('<')?.strip_suffix('>'));
            written.try_for_each(|iri| self.check_base(iri))?;
        }
        self.check_patterns(&algebra)?;
        check_form(&algebra, form)?;
        if usage.role == Role::Validator {
            check_subqueries(text, &tokens, &algebra)?;
        }

        let words = tokens.iter().map(|token| hash::text(token.text));
        let values =
            usage.constants.iter().map(|&(_, value)| if terms.is_blank(value) { 0 } else { terms.hash(value) });
        let hash = hash::words(&words.chain(values).collect::<Vec<_>>());
        usage.constants.push(("shapesGraph".into(), terms.intern_iri(SHAPES_GRAPH)));
        usage.constants.extend(usage.shape.map(|shape| ("currentShape".into(), self.shapes[shape].node)));
        let id = QueryId(self.shapes.queries.len() as u32);
        self.shapes.queries.push(Query {
            algebra: algebra.clone(),
            site: self.graph.site.get(),
            hash,
            arguments: usage.arguments,
            optional: Vec::new(),
            constants: usage.constants,
        });
        if usage.role == Role::Function {
            // Known before its calls are looked at, since it may call itself.
            self.shapes.functions.insert(node, id);
        }
        self.check_calls(&algebra)?;
        Ok(id)
    }

    fn check_calls(&mut self, query: &spargebra::Query) -> Parsed<()> {
        for part in Part::of(query).all() {
            let Part::Expression(Expression::FunctionCall(function, arguments)) = part else { continue };
            match function {
                Function::Now => self.shapes.uses_now = true,
                Function::Regex => check_regex(arguments.get(1), arguments.get(2))?,
                Function::Replace => check_regex(arguments.get(1), arguments.get(3))?,
                Function::Custom(iri) => {
                    let is_cast =
                        |name| CASTS.split(' ').any(|cast| cast == name) || xsd::integer_range(name).is_some();
                    if !iri.as_str().strip_prefix(XSD).is_some_and(is_cast) {
                        self.function(self.graph.terms.intern_iri(iri.as_str()))?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A parser that knows the prefixes that the query uses: from `sh:prefixes`, or else from the files' `@prefix`.
    fn sparql_parser(&mut self, node: Id, tokens: &[Token]) -> Parsed<SparqlParser> {
        let own: Set<&str> =
            tokens.windows(2).filter(|pair| pair[0].is("PREFIX")).filter_map(|pair| pair[1].prefix()).collect();
        let used: BTreeSet<&str> =
            tokens.iter().filter_map(Token::prefix).filter(|prefix| !own.contains(prefix)).collect();
        let declared = if used.is_empty() { BTreeMap::new() } else { declarations(self.graph, node)? };
        let mut parser = SparqlParser::new();
        for prefix in used {
            let namespaces = declared.get(prefix).cloned().unwrap_or_else(|| {
                let namespaces = self.borrowed(prefix);
                self.shapes
                    .borrowed_prefixes
                    .extend(namespaces.iter().map(|namespace| (prefix.to_owned(), namespace.clone())));
                namespaces
            });
            parser = match &Vec::from_iter(namespaces)[..] {
                [] => return ill(format!("the prefix {prefix}: is not declared")),
                [namespace] => parser
                    .with_prefix(prefix, self.namespace(namespace)?)
                    .or_else(|error| ill(format!("the prefix {prefix}: is wrong: {error}")))?,
                [a, b, ..] => {
                    return ill(format!(
                        "the prefix {prefix}: is declared as both <{a}> and <{b}>; add a PREFIX line to the query"
                    ));
                }
            };
        }
        Ok(parser)
    }

    /// What the files' own `@prefix`, or else custom, gives for a prefix that a query lacks.
    fn borrowed(&self, prefix: &str) -> BTreeSet<String> {
        let in_files = self.settings.declared_prefixes.iter().filter(|known| known.0 == prefix);
        let mut namespaces: BTreeSet<String> = in_files.map(|known| known.1.clone()).collect();
        if namespaces.is_empty() {
            let usual = Prefixes::default().with_defaults();
            namespaces.extend(usual.iter().filter(|known| known.0 == prefix).map(|known| known.1.to_owned()));
        }
        if namespaces.len() == 1 {
            let message =
                format!("a query uses the prefix {prefix}:, which neither sh:prefixes nor a PREFIX line declares");
            self.graph.remark(Topic::UndeclaredPrefix, message);
        }
        namespaces
    }

    /// A namespace as the parser takes it. That of `sh:namespace` may be relative.
    fn namespace(&mut self, written: &str) -> Parsed<String> {
        match resolved(self.settings.base, written) {
            Some(resolved) if !odd::has_scheme(written) => {
                self.shapes.uses_base = true;
                self.check_base(written).map(|()| resolved)
            }
            _ => Ok(syntax::parsable_iri(&odd::escaped(written)).into_owned()),
        }
    }

    /// The shapes are one graph, which does not say from which file a query came.
    fn check_base(&self, iri: &str) -> Parsed<()> {
        let base = self.settings.base;
        match self.settings.other_bases.iter().find(|other| resolved(other, iri) != resolved(base, iri)) {
            Some(other) => unsupported(format!("the relative IRI <{iri}>, whose base may be <{base}> or <{other}>,")),
            None => Ok(()),
        }
    }
}

fn resolved(base: &str, iri: &str) -> Option<String> {
    Some(oxiri::Iri::parse(base).ok()?.resolve(iri).ok()?.into_inner())
}

/// `sh:prefixes/owl:imports*/sh:declare`.
fn declarations(graph: &Graph, node: Id) -> Parsed<BTreeMap<String, BTreeSet<String>>> {
    let imports = graph.terms.named(OWL, "imports");
    let mut declared: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for holder in closure(graph.all(node, "prefixes"), |holder| graph.index.objects(holder, imports)) {
        for declaration in graph.all(holder, "declare") {
            let part = |name| {
                graph
                    .required(declaration, name)
                    .map(|value| graph.terms.string(value).unwrap_or_default().into_owned())
            };
            declared.entry(part("prefix")?).or_default().insert(part("namespace")?);
        }
    }
    Ok(declared)
}

fn check_keywords(text: &str, tokens: &[Token], usage: &Use) -> Parsed<()> {
    let is_pre_bound = |name: &str| {
        matches!(name, "shapesGraph" | "currentShape")
            || usage
                .arguments
                .iter()
                .chain(usage.constants.iter().map(|constant| &constant.0))
                .any(|known| known == name)
    };
    for (position, token) in tokens.iter().enumerate() {
        if token.is("SERVICE") || token.is("FROM") {
            return unsupported(format!("{} at {}", token.text.to_uppercase(), token.place(text)));
        }
        if usage.role == Role::Validator && (token.is("MINUS") || token.is("VALUES")) {
            return ill(format!(
                "at {}: SHACL forbids {} where variables are pre-bound",
                token.place(text),
                token.text.to_uppercase()
            ));
        }
        if let Some(name) =
            tokens.get(position + 1).and_then(Token::variable).filter(|name| token.is("AS") && is_pre_bound(name))
        {
            return ill(format!("at {}: ${name} is pre-bound, so AS cannot bind it", token.place(text)));
        }
    }
    Ok(())
}

fn check_form(query: &spargebra::Query, form: &str) -> Parsed<()> {
    use spargebra::Query::{Ask, Construct, Select};
    match (query, form) {
        (Select { .. }, "select") | (Ask { .. }, "ask") | (Construct { .. }, "construct") => Ok(()),
        _ => ill(format!("it is not a {} query", form.to_uppercase())),
    }
}

fn check_regex(pattern: Option<&Expression>, flags: Option<&Expression>) -> Parsed<()> {
    let constant = |expression: Option<&'_ Expression>| match expression {
        Some(Expression::Literal(literal)) => Some(literal.value().to_owned()),
        _ => None,
    };
    match constant(pattern).map(|pattern| (regex::compile(&pattern, &constant(flags).unwrap_or_default()), pattern)) {
        Some((Err(regex::Fault::Unsupported(what)), _)) => unsupported(format!("{what} in a regular expression")),
        // Flags that are known only when it runs may make the pattern plain text.
        Some((Err(regex::Fault::Invalid(_)), _)) if flags.is_some() && constant(flags).is_none() => Ok(()),
        Some((Err(regex::Fault::Invalid(why)), pattern)) => ill(format!(
            "the regular expression \"{}\" is refused: {why}",
            crate::support::text::shortened(&pattern, 80)
        )),
        _ => Ok(()),
    }
}

fn check_subqueries(text: &str, tokens: &[Token], query: &spargebra::Query) -> Parsed<()> {
    let projections = Part::of(query).all().filter_map(|part| match part {
        Part::Pattern(GraphPattern::Project { variables, .. }) => Some(variables),
        _ => None,
    });
    // The parser wraps the whole query in a projection of its own, whatever its form.
    if projections.skip(1).all(|variables| variables.iter().any(|variable| variable.as_str() == "this")) {
        return Ok(());
    }
    let names_this = |at: usize| {
        tokens[at..].iter().take_while(|token| !token.is("{")).any(|token| token.variable() == Some("this"))
    };
    let culprit = (1..tokens.len()).find(|&at| tokens[at].is("SELECT") && tokens[at - 1].is("{") && !names_this(at));
    let place = culprit.map_or(String::new(), |at| format!("at {}: ", tokens[at].place(text)));
    ill(format!("{place}a subquery must return $this, since it is pre-bound"))
}

/// The positions where `$this` is selected beside aggregates without being grouped. Being pre-bound, it
/// has one value, so real shapes do this; SPARQL's grammar does not know that.
fn ungrouped_this(tokens: &[Token]) -> Set<usize> {
    const AGGREGATING: [&str; 8] = ["GROUP", "COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT"];
    let mut found = Set::default();
    for start in (0..tokens.len()).filter(|&at| tokens[at].is("SELECT")) {
        let (mut braces, mut parentheses, mut clause) = (0, 0, "SELECT");
        let (mut selected, mut aggregates, mut is_grouped) = (None, false, false);
        for (position, token) in tokens.iter().enumerate().skip(start) {
            match token.text {
                "}" if braces == 0 => break,
                "{" => braces += 1,
                "}" => braces -= 1,
                _ if braces > 0 => {}
                "(" => parentheses += 1,
                ")" => parentheses -= 1,
                _ if token.variable() == Some("this") && parentheses == 0 => match clause {
                    "SELECT" => selected = Some(position),
                    _ => is_grouped |= clause == "GROUP",
                },
                _ => {
                    aggregates |= AGGREGATING.iter().any(|word| token.is(word));
                    clause = ["GROUP", "HAVING", "ORDER"].into_iter().find(|word| token.is(word)).unwrap_or(clause);
                }
            }
        }
        found.extend(selected.filter(|_| aggregates && !is_grouped));
    }
    found
}
