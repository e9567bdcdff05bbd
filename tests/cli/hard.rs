//! The hard families, and `--hard`.

use crate::common::{Scratch, WORLD};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const SHAPES: &str = "
    ex:PumpShape sh:targetClass ex:Pump ; sh:property
        [ sh:path ex:feeds ; sh:minCount 1 ; sh:maxCount 1 ; sh:class ex:Tank ] ,
        [ sh:path ex:built ; sh:minCount 1 ; sh:datatype xsd:date ] .
    ex:LineShape sh:targetClass ex:Line ; sh:property
        [ sh:path ( ex:pump ex:feeds ex:holds ) ; sh:equals ex:carries ] , [ sh:path ex:carries ; sh:minCount 1 ] .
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

/// The errors of a world that have a `detail`.
fn with_detail(data: &str, shapes: &str, detail: &str) -> Vec<Value> {
    let all = Scratch::world(data, shapes).sh(format!("misshape expand {WORLD} --families")).ok().all("injection");
    all.into_iter().filter(|own| own["operations"][0]["detail"] == detail).collect()
}

#[test]
fn a_wrong_unit_is_made_only_where_the_bounds_tell_the_right_one() {
    let shapes =
        "ex:S sh:targetClass ex:Fan ; sh:property [ sh:path ex:load ; sh:minInclusive 0 ; sh:maxInclusive 1 ] .";
    let numbers = |loads: [&str; 3]| {
        let fans = loads.iter().enumerate().map(|(n, load)| format!("ex:fan{n} a ex:Fan ; ex:load {load} .\n"));
        let number = |line: &Value| line.as_str().unwrap().split('"').nth(1).unwrap().to_owned();
        let added = |own: &Value| own["add"].as_array().unwrap().iter().map(number).collect::<Vec<_>>().join(" ");
        let errors = with_detail(&fans.collect::<String>(), shapes, "another unit throughout");
        errors.iter().map(added).collect::<BTreeSet<_>>()
    };
    assert_eq!(numbers(["0.2", "0.5", "0.85"]), ["20 50 85".to_owned(), "200 500 850".to_owned()].into());
    // 2, 5 and 8 might as well have been 0.2, 0.5 and 0.8.
    assert!(numbers(["0.02", "0.05", "0.08"]).is_empty());
    // Nothing would say that 50 had been 0.50.
    assert!(numbers(["0.2", "0.50", "0.85"]).is_empty());
}

#[test]
fn a_class_that_the_shapes_ask_for_is_no_evidence_where_a_subclass_would_do() {
    let shapes = "ex:S sh:targetClass ex:Rack ; sh:property [ sh:path ex:holds ; sh:class ex:Device ] .";
    let racks: String = ["a", "b", "c"].map(|it| format!("ex:rack ex:holds ex:{it} . ex:{it} a ex:Device .")).concat();
    let retypes = |more: &str| {
        let data = format!("ex:rack a ex:Rack . ex:Router rdfs:subClassOf ex:Device . {racks} {more}");
        !with_detail(&data, shapes, "another class throughout").is_empty()
    };
    assert!(retypes("") && !retypes("ex:rack ex:holds ex:d . ex:d a ex:Router ."));
}

#[test]
fn two_links_that_disagree_are_no_error_unless_something_says_which_is_wrong() {
    let shapes = "ex:S sh:targetClass ex:Plug ; sh:property [ sh:path ( ex:in ex:gives ) ; sh:equals ex:takes ] .";
    let replaced = |has_circuits: bool| {
        let pair = |n: usize| {
            let (plug, socket, circuit, volts) = (n + 10, n + 50, n + 80, ["Low", "Mains", "High"][n % 3]);
            let on = format!("ex:s{socket} ex:on ex:c{circuit} . ex:c{circuit} ex:supplies ex:{volts} .");
            format!(
                "ex:p{plug} a ex:Plug ; ex:in ex:s{socket} ; ex:takes ex:{volts} .
                ex:s{socket} a ex:Socket ; ex:gives ex:{volts} . {}\n",
                if has_circuits { &on } else { "" }
            )
        };
        let copied = "copied from a similar node, with one reference left as it was";
        let errors = with_detail(&(0..12).map(pair).collect::<String>(), shapes, copied);
        errors.iter().filter(|own| short(own, "delete")[0].contains(" gives ")).count()
    };
    assert_eq!(replaced(false), 0);
    assert!(replaced(true) > 0);
}

#[test]
fn a_link_that_fails_already_is_left_alone() {
    let scratch = plant();
    let feeding = |scratch: &Scratch| {
        let all = scratch.sh(format!("misshape expand {WORLD} --families")).ok().all("injection");
        all.iter().filter(|own| short(own, "delete").contains(&"pump-11 feeds tank-11".to_owned())).count()
    };
    assert!(feeding(&scratch) > 0);
    scratch.sh("sed -i 's/ex:tank-11 a ex:Tank/ex:tank-11 a ex:Pond/' data.ttl").ok();
    assert_eq!(feeding(&scratch), 0);
}

#[test]
fn a_date_is_respelt_only_where_one_shows_which_number_is_the_day() {
    let shapes = "ex:S sh:targetClass ex:Clerk ; sh:property [ sh:path ex:hired ; sh:datatype xsd:date ] .";
    let respelt = |days: [&str; 3]| {
        let clerk = |day: &str| format!("ex:c{day} a ex:Clerk ; ex:hired '2010-02-{day}'^^xsd:date .");
        with_detail(&days.map(clerk).concat(), shapes, "a date in another spelling")
    };
    assert!(respelt(["03", "05", "12"]).is_empty());
    assert!(respelt(["03", "05", "13"])[0]["evidence"].to_string().contains("02/13/2010"));
}

#[test]
fn names_that_agree_at_a_few_nodes_are_no_scheme() {
    let shapes = "ex:S sh:targetClass ex:Agent ; sh:property [ sh:path ex:team ; sh:minCount 1 ] .";
    let lost = |teams: [usize; 8]| {
        let agent = |(n, team)| format!("ex:agent{n} a ex:Agent ; ex:team ex:team{team} . ex:team{team} a ex:Team .");
        with_detail(&teams.into_iter().enumerate().map(agent).collect::<String>(), shapes, "a link lost").len()
    };
    assert!(lost([0, 1, 2, 3, 4, 5, 6, 7]) > 0);
    assert_eq!(lost([0, 1, 2, 1, 0, 2, 1, 0]), 0);
}

#[test]
fn a_block_goes_wrong_together_and_its_quiet_part_weighs_more() {
    let injections = of_family(&plant(), "distant");
    let block = injections.iter().find(|own| short(own, "delete").len() == 2 && short(own, "add").is_empty()).unwrap();
    let lost = short(block, "delete");
    let (number, medium) = (&lost[0][5..7], lost[0].rsplit(' ').next().unwrap());
    // No shape reads `moves`. The line says what the pump moves, and the pump what the tank holds.
    assert_eq!(lost, [format!("pump-{number} moves {medium}"), format!("tank-{number} holds {medium}")]);
    assert!(short(block, "evidence").contains(&format!("line{number} carries {medium}")));

    let heaviest = |all: &[Value]| all.iter().map(|own| own["weight"].as_f64().unwrap()).fold(0.0, f64::max);
    let mut formats = of_family(&plant(), "systematic");
    formats.retain(|own| own["clue"] == "value");
    assert!(!formats.is_empty() && heaviest(&injections) > heaviest(&formats));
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
            "{shards} | misshape filter --used-predicates \\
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
    bare.sh(format!("misshape generate {WORLD} --hard --out suite"))
        .exits(1)
        .says("nothing to draw")
        .says("try --fair");
}

#[test]
fn a_link_that_the_next_node_gives_by_one_change_of_name_weighs_least() {
    let shapes = "ex:S sh:targetClass ex:Gauge ; sh:property [ sh:path ex:watches ; sh:minCount 1 ] .";
    let gauge = |name: &str| format!("ex:g{name} a ex:Gauge ; ex:watches ex:t{name} . ex:t{name} a ex:Tank .");
    let mut errors = with_detail(&["11", "12", "13", "14", "70-80"].map(gauge).concat(), shapes, "a link lost");
    errors.sort_by(|a, b| b["weight"].as_f64().unwrap().total_cmp(&a["weight"].as_f64().unwrap()));
    assert!(errors.len() == 5 && short(&errors[0], "delete") == ["g70-80 watches t70-80"], "{errors:?}");
}
