//! Writing the update.

use super::pattern::{ANY, Absent, Pattern};
use crate::{
    rdf::{Delta, Id, Quad, Terms},
    support::{Map, text::is_unprintable},
};

/// Writes terms, with a variable for each of some blank nodes.
struct Names<'a> {
    terms: &'a Terms<'a>,
    variables: Map<Id, String>,
}

impl<'a> Names<'a> {
    /// The variables are numbered from `first`.
    fn new(terms: &'a Terms<'a>, nodes: &[Id], first: usize) -> Self {
        Self { terms, variables: (first..).zip(nodes).map(|(number, &node)| (node, format!("?b{number}"))).collect() }
    }

    fn term(&self, id: Id) -> String {
        let text = self.terms.text(id);
        match (self.variables.get(&id), self.terms.literal(id).zip(text.rfind('"'))) {
            (Some(variable), _) => variable.clone(),
            (_, Some((literal, end))) => format!("\"{}{}", escaped(&literal.lexical), &text[end..]),
            _ => text.to_owned(),
        }
    }

    fn quad(&self, quad: Quad) -> String {
        let triple = quad.triple.ids().map(|id| self.term(id)).join(" ");
        match quad.graph.some() {
            Some(graph) => format!("GRAPH {} {{ {triple} }}", self.term(graph)),
            None => triple + " .",
        }
    }

    fn block(&self, keyword: &str, quads: &[Quad]) -> Option<String> {
        let mut quads = quads.to_vec();
        self.terms.sort_quads(&mut quads);
        let lines: String = quads.iter().map(|&quad| format!("  {}\n", self.quad(quad))).collect();
        (!lines.is_empty()).then(|| format!("{keyword} {{\n{lines}}}"))
    }

    fn differ(&self, a: &str, b: Id) -> String {
        format!("!sameTerm({a}, {})", self.term(b))
    }

    fn conditions(&self, pattern: &Pattern) -> Vec<String> {
        let absent = |Absent { quad, besides }: &Absent| {
            let filter = besides.as_ref().map_or(String::new(), |known| {
                let others: String = known.iter().map(|&node| format!(" && {}", self.differ(ANY, node))).collect();
                format!(" FILTER(isBlank({ANY}){others})")
            });
            format!("FILTER NOT EXISTS {{ {}{filter} }}", self.quad(*quad))
        };
        (pattern.quads.iter().map(|&quad| self.quad(quad)))
            .chain(pattern.nodes.iter().map(|&node| format!("FILTER(isBlank({}))", self.term(node))))
            .chain(pattern.distinct.iter().map(|&(a, b)| format!("FILTER({})", self.differ(&self.term(a), b))))
            .chain(pattern.absent.iter().map(absent))
            .collect()
    }
}

/// Some engines expand `\u` escapes before they parse, even after a backslash, and some read eight digits where
/// they can. So a `u` after a backslash is itself escaped, and only the long form is used.
fn escaped(lexical: &str) -> String {
    let (mut text, mut last) = (String::new(), ' ');
    for c in lexical.chars() {
        match c {
            '"' | '\\' => text.extend(['\\', c]),
            '\n' => text.push_str("\\n"),
            '\r' => text.push_str("\\r"),
            '\t' => text.push_str("\\t"),
            _ if is_unprintable(c) || last == '\\' && matches!(c, 'u' | 'U') => {
                text += &format!("\\U{:08X}", u32::from(c))
            }
            _ => text.push(c),
        }
        last = c;
    }
    text
}

/// An update whose `WHERE` clause is the pattern with no `LIMIT`, and the variable for each of its nodes.
pub fn solutions(terms: &Terms, pattern: &Pattern) -> (String, Vec<String>) {
    let names = Names::new(terms, &pattern.nodes, 0);
    let variables = pattern.nodes.iter().map(|&node| names.term(node)[1..].to_owned()).collect();
    (format!("INSERT {{}} WHERE {{\n{}\n}}", names.conditions(pattern).join("\n")), variables)
}

pub fn update(terms: &Terms, repair: &Delta<Quad>, patterns: &[Pattern]) -> String {
    let mut template = Names::new(terms, &[], 0);
    let (mut selects, mut first) = (String::new(), 0);
    for pattern in patterns {
        let names = Names::new(terms, &pattern.nodes, first);
        first += pattern.nodes.len();
        let edited = &pattern.nodes[..pattern.edited];
        let projection: Vec<String> = edited.iter().map(|&node| names.term(node)).collect();
        let body = names.conditions(pattern).join("\n    ");
        selects += &format!("  {{ SELECT {} WHERE {{\n    {body}\n  }} LIMIT 1 }}\n", projection.join(" "));
        template.variables.extend(edited.iter().copied().zip(projection));
    }
    let blocks = |delete: &str, insert: &str| -> Vec<String> {
        [template.block(delete, &repair.delete), template.block(insert, &repair.add)].into_iter().flatten().collect()
    };
    match patterns {
        [] => blocks("DELETE DATA", "INSERT DATA").join(" ;\n") + "\n",
        _ => format!("{}\nWHERE {{\n{selects}}}\n", blocks("DELETE", "INSERT").join("\n")),
    }
}
