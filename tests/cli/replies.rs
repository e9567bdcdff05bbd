//! Which part of a model's reply is its answer.

use crate::{
    common::{Scratch, WORLD, lines},
    score::{CASE, has},
};
use serde_json::{Value, json};

/// It holds what would be a mark or a fence outside a literal.
const RIGHT: &str = r#"INSERT DATA { ex:sign ex:text "a </think> b <think> ``` c" }"#;
const DRAFT: &str = "INSERT DATA { ex:sign ex:text 'draft' }";

fn scores(replies: &[&str]) -> Vec<Value> {
    let data = r#"ex:sign a ex:Sign ; ex:text "a </think> b <think> ``` c" ."#;
    let scratch =
        Scratch::world(data, "ex:S sh:targetClass ex:Sign ; sh:property [ sh:path ex:text ; sh:minCount 1 ] .");
    scratch.sh(format!("misshape generate {WORLD} --kind remove -k 3 -n 1 --out suite")).ok();
    let row = r#"A <http://example.org/sign> <http://example.org/text> "a </think> b <think> ``` c" ."#;
    let filled = |reply: &&str| reply.replace("RIGHT", RIGHT).replace("DRAFT", DRAFT).replace("ROW", row);
    let answers: Vec<_> = replies.iter().map(|reply| json!({"id": CASE, "completion": filled(reply)})).collect();
    scratch.feed("misshape score suite", lines(&answers)).ok().all("score")
}

#[test]
fn the_answer_is_the_last_update_or_patch_outside_the_thinking() {
    let replies = [
        "RIGHT",
        "<think>It's a sign, isn't it?</think>RIGHT",
        "<think>\n```sparql\nDRAFT\n```\n</think>\nRIGHT",
        "<THINKING>```sparql\nINSERT DATA { ex:sign\nno.</THINKING>\n```sparql\nRIGHT\n```",
        "```sparql\nDRAFT\n```\nNo.\n</think>\n\nRIGHT",
        "[THINK]DRAFT[/THINK]RIGHT",
        "<|channel|>analysis<|message|>DRAFT<|end|><|start|>assistant<|channel|>final<|message|>RIGHT<|return|>",
        "<think>a</think>\n```\nRIGHT\n```\n<think>Or\n```\nDRAFT\n```",
        "<think>a</think>\nRIGHT\n</think>",
        "<think>a</think><answer>RIGHT</answer>",
        "I need no `<think>` here.\n```sparql\nRIGHT\n```",
        "```sparql\nRIGHT\n```\nCheck:\n```sparql\nASK { ?s ex:text 'DELETE DATA {' }\n```\n```turtle\nex:a ex:b 1 .\n```",
        "```sparql\nRIGHT\n```\n```text\nA sign has a text.\n```",
        "```sparql\nRIGHT\n```\nThe `INSERT DATA { … }` puts it back.",
        "```sparql\nDRAFT\n```\nOr rather:\n\nRIGHT\n\nDelete nothing else.",
        "<|channel>thought\nDRAFT<channel|>RIGHT",
        "I need no <think> tag.\n```sparql\nRIGHT\n```",
        "<details><summary>Fix</summary>\n\n```sparql\nRIGHT\n```\n</details>",
        "```sparql\nDRAFT\n```\nNo.\n\n**Final answer:** `RIGHT`.",
        "```sparql\nDELETE WHERE { ?s ex:text ?o } ; RIGHT\n```\nFirst it clears: `DELETE WHERE { ?s ex:text ?o . }`",
        "```sparql\nRIGHT\n```\nA <http://example.org/Sign> needs a text.\n```text\nDELETE the cache\n```",
        "RIGHT\n```\nThat is all.",
        "The fix is `RIGHT`.",
        "Here:\nPREFIX a: <a:>\nDRAFT ;\ndelete where { ?s ex:text ?o } ;\nRIGHT\nHope that's fine.",
        "<think>DRAFT</think>The patch:\nTX .\nROW\nTC .\nA good one.",
        "```\nROW\n```\n```json\n{}\n```",
    ];
    for (reply, score) in replies.iter().zip(scores(&replies)) {
        assert_eq!(score["isomorphic"], true, "{reply}: {}", score["error"]);
    }
}

#[test]
fn a_draft_or_half_an_answer_earns_nothing() {
    let replies = [
        ("<think>Perhaps\n```sparql\nRIGHT\n```\nBut", "ends inside its thinking"),
        ("<think><thought>a</thought>\nRIGHT", "ends inside its thinking"),
        ("<think>\n```sparql\nRIGHT\n```\n</think>I cannot tell.", "no code block"),
        ("So:\nRIGHT ;\nINSRT DATA { ex:a ex:b 1 }", "INSRT"),
        ("DELTE DATA { ex:a ex:b 1 } ;\nRIGHT", "DELTE"),
        ("DRAFT\nRIGHT", "a semicolon must stand"),
        ("```\n@prefix a: <a:> .\nRIGHT\n```", "SPARQL has no @prefix"),
        ("<|START_THINKING|>\nRIGHT\nBut", "ends inside its thinking"),
        ("<mm:think>RIGHT", "ends inside its thinking"),
        ("<inner_thoughts depth=\"2\">RIGHT</inner_thoughts> I cannot.", "no code block"),
        ("<details type=\"reasoning\" done=\"true\">\nRIGHT\n</details> I cannot.", "no code block"),
        ("```thinking\nRIGHT\n```\nI cannot.", "outside its thinking"),
        ("```sparql\nRIGHT\n```\nNo, better:\n```sparql\nPREFIX a: <http://exa", "last code block"),
        ("RIGHT\n</think>", "no update or patch"),
        ("```sparql\nRIGHT\n```\nNo, better:\n```sparql\nINSERT DATA { ex:sign", "last code block"),
        ("```sparql\nRIGHT\n```\nNo, better:\nINSERT DATA { ex:sign", "last update"),
    ];
    for ((reply, why), score) in replies.iter().zip(scores(&replies.map(|reply| reply.0))) {
        has(&score, json!({"parses": false, "reward": 0}));
        assert!(score["error"].as_str().unwrap().contains(why), "{reply}: {}", score["error"]);
    }
}
