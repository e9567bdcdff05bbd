//! Commands on a terminal, which util-linux's `script` provides.

use crate::common::{BUILDING, Outcome, Scratch};

/// What the terminal got, stderr included, is the outcome's stdout.
fn on_terminal(scratch: &Scratch, script: &str) -> Outcome {
    scratch.write("run.sh", script).sh("TERM=xterm timeout 60 script -qec 'bash -o pipefail run.sh' /dev/null")
}

#[test]
fn a_command_that_would_wait_says_what_it_expects() {
    let scratch = Scratch::building();
    for (command, expected) in
        [("expand -s shapes.ttl", "RDF"), ("filter", "injections or cases"), ("draw", "injections")]
    {
        let outcome = on_terminal(&scratch, &format!("misshape {command}"));
        assert!(outcome.exits(2).stdout.contains(&format!("stdin is a terminal; expected {expected}")), "{command}");
    }
}

#[test]
fn only_a_terminal_sees_progress_and_each_stage_has_its_own_columns() {
    let scratch = Scratch::building();
    scratch.sh(format!("misshape expand {BUILDING} > u")).ok();
    // The pause is what makes it long work.
    let slow = |flags| format!("{{ sleep 2; cat u; }} | misshape probe {flags} | misshape draw {flags} > /dev/null");
    let seen = on_terminal(&scratch, &slow("")).ok().stdout.clone();
    assert!(seen.contains("\x1b[16Gprobe ") && seen.contains("\x1b[31Gdraw "), "{seen:?}");
    assert!(seen.contains("\r\x1b[Kmisshape draw: "), "{seen:?}");
    assert!(!on_terminal(&scratch, &slow("--quiet")).ok().stdout.contains("draw"));
    assert!(!scratch.sh(slow("")).ok().stderr.contains(['\x1b', '\r']));
}

#[test]
fn controls_beyond_ascii_reach_a_terminal_escaped() {
    let scratch = Scratch::world("ex:a ex:p 'x\u{9b}2J\u{202e}' .", "");
    assert!(on_terminal(&scratch, "misshape canon -d data.ttl").ok().stdout.contains(r#""x\u009B2J\u202E""#));
}
