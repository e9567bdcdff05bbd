//! The hard families, and `--hard`.

use crate::common::{Scratch, WORLD};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const SHAPES: &str = "
    ex:PumpShape sh:targetClass ex:Pump ; sh:property
        [ sh:path ex:feeds ; sh:minCount 1 ; sh:maxCount 1 ; sh:class ex:Tank ] ,
        [ sh:path ex:built ; sh:minCount 1 ; sh:datatype xsd:date ] .
    ex:LineShape sh:targetClass ex:Line ; sh:property
        [ sh:path ( ex:pump ex:feeds ex:holds ) ; sh:equals ex:carries ] .
    ex:GaugeShape sh:targetClass ex:Gauge ; sh:property
        [ sh:path ex:watches ; sh:minCount 1 ; sh:maxCount 1 ; sh:class ex:Tank ] .
    ex:OldShape sh:targetClass ex:Meter ; sh:not [ sh:class ex:Meter ] .
    ex:Meter ex:isReplacedBy ex:Gauge .";

/// Twelve lines, each with a pump, a tank and a gauge that share a number. Two more tanks are spare.
fn plant() -> Scratch {
    let line = |n: usize| {
        let medium = ["Water", "Oil", "Brine"][n % 3];
        format!(
            "ex:line{n} a ex:Line ; ex:pump ex:pump-{n} ; ex:carries ex:{medium} .
            ex:pump-{n} a ex:Pump ; ex:feeds ex:tank-{n} ; ex:built '2020-01-{n}'^^xsd:date ; ex:moves ex:{medium} .
            ex:tank-{n} a ex:Tank ; ex:holds ex:{medium} .
            ex:gauge-{n} a ex:Gauge ; ex:watches ex:tank-{n} .\n"
        )
    };
    let spare = "ex:tank-98 a ex:Tank ; ex:holds ex:Oil . ex:tank-99 a ex:Tank ; ex:holds ex:Water .";
    Scratch::world(&((11..23).map(line).collect::<String>() + spare), SHAPES)
}

/// The lines of a field, in local names.
fn short(injection: &Value, field: &str) -> Vec<String> {
    let local = |term: &str| term.trim_end_matches('>').rsplit(['/', '#']).next().unwrap().to_owned();
    let line = |line: &Value| line.as_str().unwrap().split(' ').take(3).map(local).collect::<Vec<_>>().join(" ");
    injection[field].as_array().unwrap().iter().map(line).collect()
}

fn of_family(scratch: &Scratch, family: &str) -> Vec<Value> {
    let script = format!("misshape expand {WORLD} --families | misshape filter --family {family} | misshape probe");
    let injections = scratch.sh(script).ok().all("injection");
    assert!(!injections.is_empty() && injections.iter().all(|injection| injection["family"] == family));
    injections
}

#[test]
fn a_systematic_error_is_one_injection_on_many_nodes() {
    let injections = of_family(&plant(), "systematic");
    let adding = |end: &str| injections.iter().find(|own| short(own, "add").iter().all(|line| line.ends_with(end)));
    let retired = adding(" type Meter").unwrap();
    assert_eq!(short(retired, "delete").len(), 12);
    assert!(short(retired, "evidence").contains(&"Meter isReplacedBy Gauge".to_owned()));
    let is_undated = |own: &&Value| own["operations"][0]["detail"] == "the datatype left out";
    assert_eq!(short(injections.iter().find(is_undated).unwrap(), "add").len(), 12);
}

#[test]
fn a_distant_error_touches_no_focus_and_a_chain_vouches_for_its_repair() {
    let injections = of_family(&plant(), "distant");
    for injection in &injections {
        let edits = format!("{}{}", injection["delete"], injection["add"]);
        let mut foci = injection["failures"].as_array().unwrap().iter().map(|it| it["focus"].as_str().unwrap());
        assert!(!foci.any(|focus| edits.contains(focus)), "{injection}");
    }
    let holding = injections.iter().find(|own| short(own, "delete")[0].contains(" holds ")).unwrap();
    let lost = &short(holding, "delete")[0];
    let (number, medium) = (&lost[5..7], lost.rsplit(' ').next().unwrap());
    let chain = [format!("pump-{number} feeds tank-{number}"), format!("pump-{number} moves {medium}")];
    assert_eq!(short(holding, "evidence"), chain);
}

#[test]
fn an_ambiguous_error_has_other_repairs_that_conform() {
    let scratch = plant();
    let injections = of_family(&scratch, "ambiguous");
    let unwatched =
        injections.iter().find(|own| own["component"] == "MinCount" && own["path"] == "<http://example.org/watches>");
    let gauge = &short(unwatched.unwrap(), "delete")[0][..8];
    // Any tank would do, and only its number tells which it was.
    let number = &gauge[6..];
    assert_eq!(
        short(unwatched.unwrap(), "evidence"),
        [format!("{gauge} type Gauge"), format!("tank-{number} type Tank")]
    );
    scratch.sh(format!("sed -i 's/ex:watches ex:tank-{number}/ex:watches ex:tank-99/' data.ttl")).ok();
    scratch.sh(format!("misshape validate {WORLD}")).ok();
}

#[test]
fn a_crossed_error_takes_its_wrong_value_from_a_similar_node() {
    let scratch = plant();
    let reference = scratch.sh("misshape canon -d data.ttl").ok().stdout.clone();
    for injection in of_family(&scratch, "crossed") {
        for added in injection["add"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()) {
            assert!(added.split(' ').all(|term| reference.contains(term)), "{added}");
        }
    }
}

#[test]
fn hard_is_its_pipeline_and_mend_restores_none_of_it() {
    let scratch = plant();
    scratch.sh(format!("misshape generate {WORLD} --hard -k 1 -k 2 -n 8 -j 1 --out hard")).ok();
    let shards = format!("for i in 2 1; do misshape expand {WORLD} --families --shard $i/2; done");
    scratch
        .sh(format!(
            "{shards} | misshape filter --used-predicates | misshape weight --balance constraint \\
            | misshape draw --distinct --evident --beyond-mend --even-families -k 1 -k 2 -n 8 -j 3 \\
            | misshape verify --out piped"
        ))
        .ok();
    assert!(scratch.tree("hard") == scratch.tree("piped"));

    let scores = scratch.sh("misshape score hard --builtin mend | tee scores").ok().all("score");
    assert!(scores.len() == 16 && scores.iter().all(|score| score["isomorphic"] == false));
    let mut counts = BTreeMap::<&str, usize>::new();
    for score in scores.iter().filter(|score| score["k"] == 1) {
        *counts.entry(score["family"][0].as_str().unwrap()).or_default() += 1;
    }
    assert!(counts.len() >= 3 && counts.values().collect::<BTreeSet<_>>().len() <= 2, "{counts:?}");
    let table = scratch.sh("misshape stats --by family scores").ok().stdout.clone();
    assert!(counts.keys().all(|family| table.contains(family)), "{table}");
}

#[test]
fn a_family_that_the_graph_cannot_supply_is_named() {
    let scratch = plant();
    let only = scratch.sh(format!("misshape generate {WORLD} --hard --family distant -k 1 -n 2 --out suite"));
    only.ok().says("supply no systematic injection and no ambiguous injection and no crossed injection");
    scratch.sh(format!("misshape expand {WORLD} | misshape draw --even-families")).refuses("expand --families");
    scratch.sh(format!("misshape generate {WORLD} --hard --cover --out cover")).refuses("--hard");

    let bare =
        Scratch::world("ex:a ex:p 1 .", "ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:p ; sh:minCount 1 ] .");
    bare.sh(format!("misshape generate {WORLD} --hard --out suite")).exits(1).says("nothing to draw");
}
