//! `FILTER (?levle > 100)` is an error for every solution, so the query never finds a failure.

use crate::{
    lint::{Family, Flaw, Level, Linter, Rule},
    rdf::vocab::split,
    shapes::{tokens, walk::Part},
    support::{Map, Set, text::nearest},
};
use spargebra::algebra::Expression;

pub const RULE: Rule = Rule {
    name: "unbound-variable",
    family: Family::ChecksNothing,
    level: Level::Warning,
    about: "A query tests or computes with a variable that nothing binds.",
    check,
};

fn check(linter: &Linter) -> Vec<Flaw> {
    let (mut flaws, mut seen) = (Vec::new(), Set::default());
    // Whether a parameter has a value depends on the shape.
    let parameters = linter.triples("parameter").flat_map(|triple| linter.graph.all(triple.o, "path"));
    let parameters: Set<&str> = parameters.filter_map(|path| Some(split(linter.terms.iri(path)?).1)).collect();
    for query in linter.shapes.queries.iter().filter(|query| seen.insert(query.site)) {
        let written = query.site.predicate.and_then(|form| linter.graph.index.objects(query.site.node, form).next());
        let Some(text) = written.and_then(|text| linter.terms.string(text)) else { continue };
        // How often each variable is written, less how often an expression reads it.
        let mut bindings = Map::<&str, isize>::default();
        let tokens = tokens::split(&text);
        tokens.iter().filter_map(|token| token.variable()).for_each(|name| *bindings.entry(name).or_default() += 1);
        let mut read = Vec::new();
        for part in Part::of(&query.algebra).all() {
            if let Part::Expression(Expression::Variable(variable) | Expression::Bound(variable)) = part {
                bindings.entry(variable.as_str()).and_modify(|count| *count -= 1);
                read.push(variable.as_str());
            }
        }
        let is_given = |name: &str| {
            parameters.contains(name)
                || query
                    .arguments
                    .iter()
                    .chain(query.constants.iter().map(|constant| &constant.0))
                    .any(|own| own == name)
        };
        for name in read.into_iter().filter(|name| bindings.get(name) == Some(&0) && !is_given(name)) {
            let bound = bindings.iter().filter(|(_, count)| **count > 0).map(|(name, _)| *name);
            let flaw = Flaw::new(query.site, format!("the query reads ?{name}, which nothing binds"));
            flaws.push(flaw.meant(nearest(name, bound).map(|near| format!("?{near}"))));
        }
    }
    flaws
}
