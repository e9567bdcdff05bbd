//! `manifest.ttl`: the cases as tests in the form of the W3C test suite.

use super::{Row, Suite, layout::file};
use crate::{
    rdf::{
        Id, Prefixes, literal, turtle,
        vocab::{MF, SHT},
    },
    record::{Failure, GraphMode},
    shapes::{Check, Target},
    support::{error::Result, run::Run, staging::Staging, text::percent_encoded_path},
    world::World,
};
use std::io::Write;

/// Adds the manifest to a suite that is otherwise whole, if a W3C test runner would get the same results.
pub fn write(staging: &Staging, world: &World, run: Run) -> Result<()> {
    let suite = Suite::open(&staging.folder())?;
    let obstacle = match beyond_w3c(&suite, world) {
        None if !reads_alike(&suite, world, run)? => Some(
            "its results rest on rules, an ontology or triples of the shapes, which a runner does not add to the data",
        ),
        obstacle => obstacle,
    };
    if let Some(obstacle) = obstacle {
        run.warn(format!("the suite has no {} for W3C test runners: {obstacle}", file::MANIFEST));
        return Ok(());
    }
    let mut prefixes = Prefixes::default().with_defaults();
    prefixes.declare("mf", MF);
    prefixes.declare("sht", SHT);
    staging.write(file::MANIFEST, |out| {
        turtle::write_prefixes(out, prefixes.iter())?;
        writeln!(out, "\n<> a mf:Manifest ;\n    mf:entries (")?;
        for row in &suite.summary.cases {
            writeln!(out, "        <{}>", percent_encoded_path(&row.path))?;
        }
        writeln!(out, "    ) .")?;
        suite.summary.cases.iter().enumerate().try_for_each(|entry| write_test(out, &suite, world, &prefixes, entry))
    })
}

/// What the suite rests on that a runner does not know.
fn beyond_w3c(suite: &Suite, world: &World) -> Option<&'static str> {
    let shapes = world.shapes();
    let is_advanced = !shapes.functions.is_empty()
        || shapes.shapes.iter().flat_map(|shape| &shape.targets).any(|target| matches!(target, Target::Query(_)))
        || shapes.constraints.iter().any(|constraint| matches!(constraint.check, Check::Expression { .. }));
    let obstacles = [
        (suite.summary.no_graphs, "--no-graphs left out the graphs that it would name"),
        (!world.baseline().is_empty(), "the reference has failures of its own, which no case lists"),
        (world.reference.has_named_graphs(), "the data has named graphs"),
        (shapes.uses_now, "a query uses NOW(), which a runner does not fix"),
        (!shapes.skipped.is_empty(), "a runner would check what was skipped"),
        (is_advanced, "the shapes use functions, SPARQL targets or expressions of SHACL-AF"),
        (shapes.uses_base, "a query has a relative IRI, which a runner would resolve in another way"),
        (
            !shapes.borrowed_prefixes.is_empty(),
            "a query uses a prefix that neither sh:prefixes nor a PREFIX line declares",
        ),
    ];
    obstacles.into_iter().find(|obstacle| obstacle.0).map(|obstacle| obstacle.1)
}

/// Whether each graph has its failures when it is read alone, with no rules run.
fn reads_alike(suite: &Suite, world: &World, run: Run) -> Result<bool> {
    if world.options.graph_mode == GraphMode::Data && world.ontology.is_empty() && world.shapes().rules.is_empty() {
        return Ok(true);
    }
    let mut inputs = suite.inputs();
    (inputs.ontology, inputs.options.graph_mode, inputs.options.infer) = (Vec::new(), GraphMode::Data, false);
    inputs.options.rdfs = false;
    let alone = World::load(inputs, run.quietly())?;
    if !alone.baseline().is_empty() {
        return Ok(false);
    }
    for row in &suite.summary.cases {
        let (terms, case) = (&alone.terms(), suite.case(row)?);
        let found = alone.check(terms, &alone.delta(terms, &case.delta.delete, &case.delta.add)?)?;
        let found: Vec<Failure> = found.iter().map(|failure| alone.describe(terms, failure)).collect();
        if !found.iter().map(Failure::identity).eq(case.failures.iter().map(Failure::identity)) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn write_test(
    out: &mut dyn Write,
    suite: &Suite,
    world: &World,
    prefixes: &Prefixes,
    (number, row): (usize, &Row),
) -> Result<()> {
    let terms = &world.terms();
    let mut report = suite.report(terms, row)?.unwrap_or_default();
    // A runner compares the messages that a test lists, and each validator words its own.
    report.retain(|quad| terms.sh_name(quad.triple.p) != Some("resultMessage"));
    let own =
        |id: Id| terms.text(id).strip_prefix("_:").map_or(id, |label| terms.intern(&format!("_:t{number}_{label}")));
    let triples = report.iter().map(|quad| quad.map(own).triple);
    let Some(first) = triples.clone().next() else { return Ok(()) };
    let path = percent_encoded_path(&row.path);
    writeln!(out, "\n<{path}> a sht:Validate ;\n    rdfs:label {} ;", literal::string(&row.path))?;
    writeln!(
        out,
        "    mf:action [ sht:dataGraph <{path}/{}> ; sht:shapesGraph <{}> ] ;",
        file::graph(false),
        file::SHAPES
    )?;
    writeln!(out, "    mf:result {} ;\n    mf:status sht:approved .", terms.text(first.s))?;
    Ok(turtle::write_triples(out, terms, prefixes, triples)?)
}
