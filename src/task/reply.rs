//! A repair as the reply that a prompt asks for, to train on.

use super::{Prompt, Task};
use crate::{
    rdf::vocab::RDF,
    shapes::tokens::{self, Token},
    support::Map,
};
use std::collections::BTreeSet;

impl Task {
    /// `update` has whole IRIs, and names each blank node as `<_:label>`. The reply declares only the prefixes that the
    /// prompt does not.
    pub fn reply(&self, update: &str, prompt: &Prompt) -> String {
        let (terms, prefixes, mut lost) = (self.world.terms(), &self.world.prefixes, Map::default());
        let typed = format!("<{RDF}type>");
        let tokens = tokens::split(update);
        let is_predicate = |position: usize| position >= 2 && [".", "{"].contains(&tokens[position - 2].text);
        let update = tokens::rewrite(update, &tokens, |position, token| match token.text {
            iri if iri == typed && is_predicate(position) => "a".into(),
            name if position > 0 && tokens[position - 1].is("GRAPH") => prefixes.shorten(name),
            // No model could know the label of a node that is gone.
            node if node.starts_with("<_:") && terms.find(node.trim_matches(['<', '>'])).is_none() => {
                let next = lost.len() + 1;
                format!("_:new{}", lost.entry(node).or_insert(next)).into()
            }
            iri if iri.starts_with('<') => prefixes.shorten(iri),
            other => other.into(),
        });
        let used: BTreeSet<&str> = tokens::split(&update).iter().filter_map(Token::prefix).collect();
        let mut prologue = String::new();
        for (prefix, namespace) in prefixes.iter().filter(|(prefix, _)| used.contains(prefix)) {
            if !prompt.input.contains(&format!("\n@prefix {prefix}: <{namespace}> .")) {
                prologue += &format!("PREFIX {prefix}: <{namespace}>\n");
            }
        }
        format!("```sparql\n{prologue}{update}```")
    }
}
