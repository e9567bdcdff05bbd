//! A query that says `?tank` where it means `$this` fails every tank when one is wrong.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    shapes::{Check, Target, tokens},
};

pub const RULE: Rule = Rule {
    name: "query-without-this",
    family: Family::ChecksNothing,
    level: Level::Warning,
    about: "The query of a constraint never uses `$this`, so all focus nodes get one verdict.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (shapes, mut flaws) = (linter.shapes, Vec::new());
    for (constraint, check) in linter.checks() {
        let (Check::Select(validator) | Check::Ask(validator)) = check else { continue };
        // A check of the whole graph is hung on one named node.
        let source = shapes.source(constraint);
        if matches!(source.targets[..], [Target::Node(_)]) && source.users.is_empty() {
            continue;
        }
        let (site, is_ask) = (shapes[validator.query].site, matches!(check, Check::Ask(_)));
        let texts = linter.graph.all(site.node, if is_ask { "ask" } else { "select" });
        for text in texts.filter_map(|text| linter.terms.string(text)) {
            let tokens = tokens::split(&text);
            let mut variables = tokens.iter().skip_while(|token| !token.is("{")).filter_map(|token| token.variable());
            if !variables.any(|name| name == "this" || is_ask && name == "value") {
                let flaw =
                    Flaw::new(site, "the query's pattern never uses $this, so every focus node gets the same verdict");
                flaws.push(flaw.help("write $this for the variable that stands for the focus node"));
            }
        }
    }
    flaws
}
