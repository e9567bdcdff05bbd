//! A case holds of its graph as that is written to a file, where a label means nothing outside the file.

use crate::common::{Scratch, WORLD, lines, records};
use serde_json::json;

const DATA: &str = "ex:a a ex:A; ex:name \"A\" . ex:b a ex:A; ex:name \"B\" .";

/// Each `ex:A` gets an `ex:part` from a rule, and `constraints`.
fn shapes(part: &str, constraints: &str) -> String {
    format!(
        r#"ex:S sh:targetClass ex:A; {constraints};
        sh:rule [ a sh:SPARQLRule; sh:construct "CONSTRUCT {{ $this ex:part ?part . ?part a ex:Part }} WHERE {{ BIND({part} AS ?part) }}" ] ."#
    )
}

/// Draws a cover, and validates the file of each of its cases in a run of its own.
#[track_caller]
fn each_graph_fails(scratch: &Scratch) {
    scratch.sh(format!("misshape generate {WORLD} --cover --out suite")).ok();
    let graphs = scratch.tree("suite").into_keys().filter(|path| path.ends_with("graph.nt")).collect::<Vec<_>>();
    assert!(!graphs.is_empty());
    for graph in graphs {
        scratch.sh(format!("misshape validate -d suite/{} -s shapes.ttl", graph.display())).exits(1);
    }
}

#[test]
fn no_edit_names_a_node_that_only_a_rule_makes() {
    let constraints = "sh:property [ sh:path (ex:part ex:label); sh:maxCount 0 ], [ sh:path ex:name; sh:minCount 1 ],
        [ sh:path ex:part; sh:disjoint ex:spare; sh:node [ sh:property [ sh:path ex:size; sh:maxCount 0 ] ] ],
        [ sh:path ex:other; sh:not [ sh:class ex:Part ] ]";
    for (part, made) in [("BNODE()", "_:r"), ("UUID()", "urn:uuid"), ("IRI(CONCAT(STR($this), '-made'))", "-made>")] {
        let scratch = Scratch::world(DATA, &shapes(part, constraints));
        let inferred = scratch.sh(format!("misshape infer {WORLD}")).ok().stdout.clone();
        let nodes: Vec<&str> = inferred.split(' ').filter(|term| term.contains(made)).collect();
        assert!(!nodes.is_empty());
        let injections = scratch.sh(format!("misshape expand {WORLD}")).ok().all("injection");
        assert!(injections.iter().any(|injection| injection["component"] == "MaxCount"));
        for added in injections.iter().map(|injection| injection["add"].to_string()) {
            assert!(!nodes.iter().any(|node| added.contains(node.rsplit('\n').next().unwrap())), "{added}");
        }
        each_graph_fails(&scratch);
    }
}

#[test]
fn no_edit_names_a_blank_node_of_the_shapes() {
    let shapes = "ex:S sh:targetClass ex:A; sh:property [ sh:path ex:name; sh:minCount 1 ],
            [ sh:path ex:kind; sh:not [ sh:in ( _:secret ) ] ], [ sh:path ex:sort; sh:not [ sh:class _:class ] ] .
        _:secret a _:class .";
    let scratch = Scratch::world(DATA, shapes);
    let injections = scratch.sh(format!("misshape expand {WORLD}")).ok().all("injection");
    assert!(injections.iter().all(|injection| !injection["add"].to_string().contains("_:s")));
    each_graph_fails(&scratch);
}

#[test]
fn an_edit_of_a_rule_made_node_is_neither_drawn_nor_verified() {
    let constraints = "sh:property [ sh:path (ex:part ex:label); sh:maxCount 0 ]";
    for (part, words) in [("BNODE()", "lists a failure that the graph does not have"), ("UUID()", "draws at random")] {
        let scratch = Scratch::world("ex:a a ex:A .", &shapes(part, constraints));
        let inferred = scratch.sh(format!("misshape infer {WORLD} | grep '/part>'")).ok().stdout.clone();
        let made = inferred.split(' ').nth(2).unwrap();
        let cases = scratch.sh(format!("misshape expand {WORLD} | tee all | misshape draw -k 1"));
        let mut stream = cases.ok().records();
        let edit = json!([format!("{made} <http://example.org/label> <x:any> .")]);
        for place in ["/injections/0/add", "/injections/0/operations/0/add", "/delta/add", "/repair/delete"] {
            *stream[1].pointer_mut(place).unwrap() = edit.clone();
        }
        scratch.feed("misshape verify", lines(&stream)).exits(1).says(words);

        let mut universe = records(&scratch.read("all"));
        universe.iter_mut().filter(|record| record["type"] == "injection").for_each(|it| it["add"] = edit.clone());
        scratch.feed("misshape draw -k 1", lines(&universe)).exits(1).says("nothing to draw");
    }
}
