//! Pipes into and out of other programs.

use crate::common::{BUILDING, Scratch};

const DRAW: &str = "misshape draw -k 3 -n 4 --seed 7";

/// With a universe in `u`, and its cases in `cases`.
fn drawn() -> Scratch {
    let scratch = Scratch::building();
    scratch.capped(format!("misshape expand {BUILDING} > u; {DRAW} u > cases")).ok();
    scratch
}

#[test]
fn graphs_from_other_tools_give_the_same_cases() {
    let scratch = drawn();
    let expected = scratch.sh("cat cases").all("case");
    for script in [
        "serdi -o nquads model.ttl | sort -r | misshape expand -s shapes.ttl",
        "rapper -q -i turtle -o ntriples model.ttl | misshape expand -s <(serdi shapes.ttl)",
        "rapper -q -i turtle -o rdfxml model.ttl | misshape expand --format rdfxml -s shapes.ttl",
        "serdi model.ttl | gzip > model.nt.gz; misshape expand -d model.nt.gz -s shapes.ttl",
    ] {
        assert_eq!(scratch.capped(format!("{script} | {DRAW}")).ok().all("case"), expected, "{script}");
    }
}

#[test]
fn records_survive_jq_sort_and_gzip() {
    let scratch = drawn();
    let expected = scratch.sh("cat cases").all("case");
    for script in ["jq -c . u", "jq -cSa . u | misshape filter | misshape weight", "sort u", "gzip < u | gzip -dc"] {
        assert_eq!(scratch.capped(format!("{script} | {DRAW}")).ok().all("case"), expected, "{script}");
    }
    let by_jq = scratch.capped(format!(r#"jq -c 'select(.type != "injection" or .kinds == ["remove"])' u | {DRAW}"#));
    let by_filter = scratch.capped(format!("misshape filter --kind remove u | {DRAW}"));
    assert_eq!(by_jq.ok().all("case"), by_filter.ok().all("case"));
}

#[test]
fn an_annotation_reaches_the_verified_case() {
    let script = format!("jq -c '.mine = 1' u | misshape weight | {DRAW} | misshape apply | misshape verify");
    assert_eq!(drawn().capped(script).ok().all("case")[0]["injections"][0]["mine"], 1);
}

#[test]
fn broken_graphs_come_back_through_other_tools() {
    let scratch = drawn();
    for script in [
        "misshape apply cases | sort -r | misshape verify",
        "misshape apply cases | serdi -i nquads -o nquads -p other - | misshape verify --cases cases",
        "misshape apply cases | rapper -q -i nquads -o nquads - file:/// | sort | misshape verify --cases cases",
    ] {
        let cases = scratch.capped(script).ok().all("case");
        assert!(cases.len() == 4 && cases.iter().all(|case| case["verified"] == true), "{script}");
    }
}

#[test]
fn other_parsers_read_every_graph_that_we_write() {
    let scratch = drawn();
    let script = format!(
        "for command in 'canon -d model.ttl' 'validate {BUILDING}' 'apply cases'; do
           misshape $command > out.nq; serdi -i nquads out.nq; rapper -q -c -i nquads out.nq
         done
         misshape verify --out suite cases
         for file in $(find suite -name '*.ttl' -o -name '*.nt'); do serdi $file; rapper -q -c -i turtle $file; done"
    );
    scratch.capped(script).ok();
}
