//! A repair as the reply that a prompt asks for, to train on.

use super::Prompt;
use crate::{
    rdf::{Prefixes, vocab::RDF},
    shapes::tokens::{self, Token},
};
use std::collections::BTreeSet;

/// `update` has whole IRIs. The reply declares only the prefixes that the prompt does not.
pub fn reply(update: &str, prefixes: &Prefixes, prompt: &Prompt) -> String {
    let typed = format!("<{RDF}type>");
    let tokens = tokens::split(update);
    let is_predicate = |position: usize| position >= 2 && [".", "{"].contains(&tokens[position - 2].text);
    let update = tokens::rewrite(update, &tokens, |position, token| match token.text {
        iri if iri == typed && is_predicate(position) => "a".into(),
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
