//! `reward`. The figures here are worked out from the formula in `docs/scoring.md`.

use crate::{
    common::{BUILDING, Scratch, WORLD, lines},
    score::has,
};
use serde_json::{Value, json};

/// Two lamps, each of which has the colour `ex:none` in the place of `ex:red`. A colour is optional.
fn lamps() -> Scratch {
    let data = "ex:a a ex:Lamp ; ex:colour ex:red ; ex:name 'A' . ex:b a ex:Lamp ; ex:colour ex:red ; ex:name 'B' .";
    let shapes =
        "ex:S sh:targetClass ex:Lamp ; sh:property [ sh:path ex:colour ; sh:in ( ex:red ex:blue ex:green ) ] .";
    let scratch = Scratch::world(data, shapes);
    scratch.sh(format!("misshape generate {WORLD} --kind substitute -k 2 -n 1 --exact --out suite")).ok();
    scratch
}

#[test]
fn it_ranks_the_reference_a_guess_progress_deletion_and_nothing() {
    let scratch = lamps();
    let clear = |lamp: &str| format!("DELETE WHERE {{ ex:{lamp} ex:colour ?c }}");
    let paint = |lamp: &str, colour: &str| format!("{} ; INSERT DATA {{ ex:{lamp} ex:colour {colour} }}", clear(lamp));
    let right = format!("{} ; {}", paint("a", "ex:red"), paint("b", "ex:red"));
    let expected = [
        (right.clone(), 1.0),
        (format!("{} ; {}", paint("a", "ex:red"), paint("b", "ex:blue")), 0.3 + 0.6 * 0.75),
        (format!("{} ; {}", paint("a", "ex:blue"), paint("b", "ex:blue")), 0.3 + 0.6 * 0.5),
        (paint("a", "ex:red"), 0.2 + 0.3 * 0.5),
        (format!("{} ; {}", paint("a", "ex:red"), clear("b")), 0.2 + 0.3 * 0.5),
        (paint("a", "ex:blue"), 0.2 + 0.3 * 0.25),
        (format!("{} ; {}", clear("a"), clear("b")), 0.1),
        // Neither a value that fails nor a triple elsewhere makes a guess of a deletion.
        (format!("{} ; {}", paint("a", "ex:pink"), paint("b", "ex:pink")), 0.1),
        (format!("{} ; {} ; INSERT DATA {{ ex:a ex:x 1 . ex:b ex:x 1 }}", clear("a"), clear("b")), 0.1),
        (clear("a"), 0.05),
        (String::new(), 0.0),
        ("CLEAR ALL".to_owned(), 0.0),
        ("DELETE WHERE { ?s a ex:Lamp }".to_owned(), 0.0),
        (format!("CLEAR ALL ; {right}"), 0.0),
        // To try every colour earns less than to guess one.
        (format!("{right} ; INSERT {{ ?s ex:colour ex:blue, ex:green }} WHERE {{ ?s a ex:Lamp }}"), 0.9 * 0.4096),
        (format!("{right} ; DELETE DATA {{ ex:a ex:name 'A' }}"), 0.9 * 0.25),
        (format!("{right} ; DELETE WHERE {{ ?s ex:name ?n }}"), 0.9 * 0.0625),
    ];
    let answers: Vec<_> = expected.iter().map(|(update, _)| json!({"id": "k02/case-000", "sparql": update})).collect();
    for (score, (_, reward)) in
        scratch.feed("misshape score suite", lines(&answers)).ok().all("score").iter().zip(expected)
    {
        has(score, json!({"reward": reward}));
    }
}

/// Scores each update on the one case of `suite`.
#[track_caller]
fn earns(scratch: &Scratch, expected: &[(String, f64)]) {
    let answers: Vec<_> = expected.iter().map(|(update, _)| json!({"id": "k01/case-000", "sparql": update})).collect();
    let scores = scratch.feed("misshape score suite", lines(&answers)).ok().all("score");
    assert_eq!(scores.len(), expected.len());
    for (score, (_, reward)) in scores.iter().zip(expected) {
        has(score, json!({"parses": true, "reward": reward}));
    }
}

#[test]
fn a_wrong_quad_that_is_moved_or_swapped_for_another_is_not_removed() {
    let shapes = "ex:S sh:targetClass ex:Lamp ; sh:property [ sh:path ex:colour ; sh:in ( ex:red ex:blue ) ] .";
    let scratch = Scratch::world("ex:a a ex:Lamp .", shapes);
    scratch.sh(format!("misshape generate {WORLD} -k 1 -n 1 --exact --out suite")).ok();
    let replace =
        |with: &str| format!("DELETE {{ ex:a ex:colour ?c }} INSERT {{ {with} }} WHERE {{ ex:a ex:colour ?c }}");
    earns(
        &scratch,
        &[
            (replace(""), 1.0),
            (replace("ex:a ex:colour ex:red"), 0.9 * 0.8),
            (replace("ex:a ex:colour 'junk'"), 0.1 * 0.8),
            (replace("GRAPH ex:g { ex:a ex:colour ?c }"), 0.0),
        ],
    );
}

#[test]
fn junk_that_fails_under_another_predicate_is_not_removed() {
    let closed = "sh:closed true ; sh:ignoredProperties ( rdf:type ex:note )";
    for shape in [closed.to_owned(), format!("sh:node [ {closed} ]")] {
        let scratch = Scratch::world("ex:a a ex:Lamp .", &format!("ex:S sh:targetNode ex:a ; {shape} ."));
        scratch.sh(format!("misshape generate {WORLD} -k 1 -n 1 --exact --out suite")).ok();
        let replace = |with: &str| {
            format!("DELETE {{ ex:a ?p ?o }} INSERT {{ {with} }} WHERE {{ ex:a ?p ?o FILTER (?p != rdf:type) }}")
        };
        earns(
            &scratch,
            &[
                (replace(""), 1.0),
                (replace("ex:a ex:note ?o"), 0.9 * 0.8),
                (replace("ex:a ex:elsewhere ?o"), 0.1 * 0.8),
                (replace("ex:a ex:elsewhere 'other junk'"), 0.1 * 0.8),
            ],
        );
    }
}

#[test]
fn a_copy_in_another_graph_is_no_guess() {
    let shapes =
        "ex:S sh:targetClass ex:Lamp ; sh:property [ sh:path ex:colour ; sh:in ( ex:red ex:blue ex:green ) ] .";
    let scratch = Scratch::world("ex:a a ex:Lamp ; ex:colour ex:red, ex:blue .", shapes);
    scratch.sh(format!("misshape generate {WORLD} --kind substitute -k 1 -n 1 --exact --out suite")).ok();
    let trim = "DELETE { ?s ex:colour ?c } WHERE { ?s ex:colour ?c FILTER(?c NOT IN (ex:red, ex:blue)) }";
    let copy = "INSERT { GRAPH ex:g { ?s ex:colour ?c } } WHERE { ?s ex:colour ?c }";
    earns(&scratch, &[(trim.to_owned(), 0.1), (format!("{trim} ; {copy}"), 0.1 * 0.8)]);
}

#[test]
fn only_new_nodes_that_a_guess_links_to_are_free() {
    let shapes = "ex:S sh:targetNode ex:a ; sh:property [ sh:path ex:bulb ; sh:minCount 1 ] .";
    let scratch = Scratch::world("ex:a a ex:Lamp ; ex:bulb ex:b .", shapes);
    scratch.sh(format!("misshape generate {WORLD} -k 1 -n 1 --exact --out suite")).ok();
    let guess = |more: &str| format!("INSERT DATA {{ ex:a ex:bulb ex:new . {more} }}");
    earns(
        &scratch,
        &[
            (guess(""), 0.6),
            (guess("ex:new ex:socket [ ex:size 27 ]"), 0.6),
            (guess("ex:elsewhere ex:size 27"), 0.6 * 0.8),
            (guess("ex:new a ex:Lamp . ex:Lamp ex:size 27"), 0.6 * 0.8),
        ],
    );
}

#[test]
fn no_lazy_or_destructive_policy_earns_as_much_as_mend() {
    let scratch = Scratch::building();
    scratch.sh(format!("misshape generate {BUILDING} --fair -k 1 -k 3 -n 15 --out suite")).ok();
    let cases = scratch.sh("misshape verify suite").ok().all("case");
    let play = |policy: &dyn Fn(&Value) -> String| {
        let answers: Vec<_> = cases.iter().map(|case| json!({"id": case["id"], "sparql": policy(case)})).collect();
        let scores = scratch.feed("misshape score suite", lines(&answers)).ok().all("score");
        assert!(scores.iter().all(|score| score["parses"] == true), "{scores:?}");
        scores.iter().map(|score| score["reward"].as_f64().unwrap()).collect::<Vec<_>>()
    };
    let mean = |rewards: Vec<f64>| rewards.iter().sum::<f64>() / rewards.len() as f64;
    let builtin = |name: &str| {
        scratch.sh(format!("misshape score suite --builtin {name}")).ok().one("summary")["reward"].as_f64().unwrap()
    };
    let mend = builtin("mend");
    assert!(["noop", "drop", "delete"].iter().all(|name| builtin(name) < mend));

    // Each of these is made once for each failure that has a plain path.
    for template in [
        "CLEAR ALL",
        "DELETE WHERE { ?s a ?class }",
        "DELETE WHERE { FOCUS a ?class }",
        "DELETE WHERE { ?s PATH ?o }",
        "DELETE WHERE { FOCUS PATH ?o }",
        "DELETE WHERE { FOCUS PATH ?o } ; INSERT DATA { FOCUS PATH 'unknown' }",
        "INSERT DATA { FOCUS PATH [] }",
        "INSERT { FOCUS PATH ?o } WHERE { ?s PATH ?o }",
        "INSERT { FOCUS ?p ?o } WHERE { ?s ?p ?o }",
        "INSERT { ?o a ?class } WHERE { FOCUS PATH ?o . [] a ?class }",
    ] {
        let policy = |case: &Value| {
            let update = |failure: &Value| {
                let path =
                    failure["path"].as_str().filter(|path| path.starts_with('<') && path.matches('<').count() == 1);
                let focus = failure["focus"].as_str()?;
                let focus = if focus.starts_with("_:") { format!("<{focus}>") } else { focus.to_owned() };
                Some(template.replace("FOCUS", &focus).replace("PATH", path.filter(|path| path.ends_with('>'))?))
            };
            case["failures"].as_array().unwrap().iter().filter_map(update).collect::<Vec<_>>().join(" ; ")
        };
        let earned = mean(play(&policy));
        assert!(earned < mend / 2.0, "{template} earns {earned}, and mend {mend}");
    }

    let overwrite = "DELETE { ?s ?p ?o } INSERT { ?s ?p 'x' } WHERE { ?s ?p ?o FILTER(isLiteral(?o)) }";
    let repair = |case: &Value| scratch.read(&format!("suite/{}/repair.ru", case["id"].as_str().unwrap()));
    assert!(play(&repair).iter().all(|&reward| reward == 1.0));
    assert!(play(&|case| format!("{} ; {overwrite}", repair(case))).iter().all(|&reward| reward <= 0.25));
}
