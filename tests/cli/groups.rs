//! `stats --by` and `--csv`.

use crate::{
    common::{Outcome, Scratch, lines},
    score::has,
};
use serde_json::{Value, json};

/// A score of the given tier.
fn score(model: &str, case: usize, tier: u8) -> Value {
    json!({
        "type": "score", "case": format!("c{case}"), "model": model, "k": if case < 5 { 10 } else { 2 },
        "parses": tier > 0, "conforms": tier > 1, "relaxed": tier > 2, "isomorphic": tier > 3,
    })
}

fn stats(flags: &str, scores: &[Value]) -> Outcome {
    Scratch::new().feed(format!("misshape stats {flags}"), lines(scores))
}

fn groups(flags: &str, scores: &[Value]) -> Vec<Value> {
    stats(&format!("{flags} --json"), scores).ok().records()[0]["groups"].as_array().unwrap().clone()
}

#[test]
fn intervals_are_wilsons_over_cases() {
    // Newcombe (1998), "Two-sided confidence intervals for the single proportion": 81 of 263, and 0 of 20.
    let mut scores: Vec<_> = (0..263).map(|case| score("a", case, if case < 81 { 4 } else { 1 })).collect();
    scores.extend((0..20).map(|case| score("b", case, 0)));
    let interval =
        |row: &Value| ["low", "high"].map(|end| format!("{:.4}", row[format!("isomorphic_{end}")].as_f64().unwrap()));
    let rows = groups("--by model", &scores);
    assert_eq!(rows.iter().map(interval).collect::<Vec<_>>(), [["0.2553", "0.3662"], ["0.0000", "0.1611"]]);
    has(&rows[0], json!({"by": {"model": "a"}, "n": 263, "parses": 1, "pass@1": null}));

    // To answer each case again adds no case.
    let twice = groups("--by model", &[&scores[..], &scores].concat());
    assert_eq!(interval(&twice[0]), interval(&rows[0]));
    has(&twice[0], json!({"n": 263, "answers": 526}));
    stats("--by model", &scores).ok().says("b answered 20 of 263");
}

#[test]
fn pass_at_k_is_the_chance_of_a_right_answer_among_k() {
    // One case has one right answer in four, and three of the six pairs hold it. The other has none.
    let scores: Vec<_> = [(0, 4), (0, 2), (0, 0), (0, 0), (1, 2), (1, 2), (1, 2), (1, 2)]
        .map(|(case, tier)| score("a", case, tier))
        .into();
    let row = &groups("--by model", &scores)[0];
    has(row, json!({"isomorphic": 0.125, "pass@1": 0.125, "pass@2": 0.25, "pass@4": 0.5, "pass@5": null}));
    has(row, json!({"tier": 1.75, "conforms_pass@2": 0.916667}));
    assert!(stats("--by model", &scores).ok().stdout.contains("12.5%   25.0%   37.5%   50.0%"));
    stats("--by model", &scores[1..]).ok().says("differ in their number of answers");
}

#[test]
fn any_field_makes_groups() {
    let mut scores = vec![score("b", 0, 4), score("a", 5, 2), score("a", 0, 1)];
    scores[0]["components"] = json!(["In", "Class"]);
    scores[1]["components"] = json!(["In"]);
    scores[1]["run"] = json!({"hot": true});
    let labels = |flags| groups(flags, &scores).iter().map(|row| json!([row["by"], row["answers"]])).collect::<Value>();
    assert_eq!(
        labels("--by model --by k"),
        json!([[{"model": "a", "k": 2}, 1], [{"model": "a", "k": 10}, 1], [{"model": "b", "k": 10}, 1]])
    );
    assert_eq!(
        labels("--by components"),
        json!([[{"components": "Class"}, 1], [{"components": "In"}, 2], [{"components": null}, 1]])
    );
    assert_eq!(labels("--by run.hot"), json!([[{"run.hot": true}, 1], [{"run.hot": null}, 2]]));
    stats("--by k", &scores).ok().says("averages different values of `model`");
    stats("--by modle", &scores).refuses("--by modle: no score has this field").says("model");
}

#[test]
fn the_cases_of_two_worlds_are_apart() {
    let mut scores = vec![score("a", 0, 4), score("a", 0, 4)];
    scores[1]["world"] = json!("other");
    has(&groups("--by model", &scores)[0], json!({"n": 2}));
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_on_a_terminal() {
    let scores = ["=lazy", "+1", "-x", "@a", "a,\"b\"", "two\nlines\u{1b}[2J"].map(|model| score(model, 0, 4));
    let outcome = stats("--by model --csv", &scores);
    let rows: Vec<&str> = outcome.ok().stdout.lines().collect();
    assert!(rows[0].starts_with("model,n,answers,parses,parses_low,parses_high,"));
    let names: Vec<_> = rows[1..].iter().map(|row| row.split_once(",1,1,1.0,").unwrap().0).collect();
    assert_eq!(names, ["'+1", "'-x", "'=lazy", "'@a", r#""a,""b""""#, r"two\nlines\u001B[2J"]);
    assert!(!stats("--by model", &scores).ok().stdout.contains('\u{1b}'));
    assert_eq!(stats("--csv", &scores).ok().stdout.lines().count(), 2);
}

#[test]
fn only_scores_are_grouped() {
    let scratch = Scratch::new();
    scratch.sh("misshape stats --by k $FIXTURES/format-1/cases.jsonl").refuses("reads scores");
    let summary = json!({"type": "summary", "unanswered": 3});
    stats("--by k", std::slice::from_ref(&summary)).refuses("no score");
    stats("--by k", &[score("a", 0, 1), summary]).ok().says("3 cases had no answer");
    let baselines = "for name in noop oracle; do misshape score --builtin $name $FIXTURES/format-1/suite; done";
    let table = scratch.sh(format!("{baselines} | misshape stats --by model --csv | cut -d, -f1,2,13"));
    assert_eq!(table.ok().stdout, "model,n,isomorphic\nnoop,4,0.0\noracle,4,1.0\n");
}

#[test]
fn models_are_compared_case_by_case() {
    // Student's sleep data (1908), scaled by a tenth about 0.2. Their paired 95% interval is 0.7001142 to 2.4598858.
    let first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
    let second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
    let mut scores = Vec::new();
    for (model, hours) in [("a", first), ("b", second)] {
        for (case, hours) in hours.into_iter().enumerate() {
            scores.push(score(model, case, 2));
            scores.last_mut().unwrap()["reward"] = json!(0.2 + hours / 10.0);
        }
    }
    // A case that only one of them was scored on is in no pair.
    scores.push(score("b", 10, 4));
    let rows = groups("--by model --against a", &scores);
    has(&rows[0], json!({"paired": null, "reward_diff": null}));
    has(
        &rows[1],
        json!({"paired": 10, "reward_diff": 0.158, "reward_diff_low": 0.070011, "reward_diff_high": 0.245989}),
    );
    assert!(stats("--by model --against a", &scores).ok().stdout.contains("+0.16 [+0.07, +0.25]"));
    has(&groups("--by k --by model --against a", &scores)[3], json!({"by": {"k": 10, "model": "b"}, "paired": 5}));
    stats("--by model --against c", &scores).refuses("they are of a, b");
    stats("--by k --against a", &scores).refuses("needs --by model");
}

#[test]
fn a_stored_score_has_no_reward_and_no_relaxed_without_conforms() {
    let mut stored = score("a", 0, 1);
    stored["relaxed"] = true.into();
    has(&groups("--by model", &[stored])[0], json!({"reward": null, "relaxed": 0}));
}
