//! What `test` and `examples` did, for a terminal.

use super::{
    findings,
    page::{Ink, Page, Style},
};
use crate::{
    examples::{Change, Coverage, Covered, Made, Mismatch, Outcome, State, Status, Tested},
    support::text::counted,
};

/// Quiet for what passes.
pub fn tested(tested: &Tested, style: Style) -> String {
    let mut page = Page::new(style);
    page.line(0, &[(Ink::Plain, &format!("running {}", counted(tested.results.len(), "example")))]);
    outcomes(&mut page, tested.results.iter().filter(|outcome| outcome.status != Status::Passed).collect());
    gaps(&mut page, &tested.coverage);
    for finding in &tested.findings {
        page.gap();
        findings::add(&mut page, finding);
    }
    let Tested { passed, failed, errors, coverage, .. } = tested;
    let verdict = if tested.ok { (Ink::Green, "ok") } else { (Ink::Red, "FAILED") };
    let counts = format!(". {passed} passed; {failed} failed; {}", counted(*errors, "error"));
    page.gap();
    page.line(0, &[(Ink::Plain, "test result: "), verdict, (Ink::Plain, &counts)]);
    let (guarded, all) = (coverage.guarded, counted(coverage.guarded + coverage.unguarded, "constraint"));
    let beside = |count: usize, what: &str| if count == 0 { String::new() } else { format!("; {count} more {what}") };
    let (redundant, dead) = (beside(coverage.redundant, "implied by others"), beside(coverage.dead, "can never fail"));
    let skipped = match coverage.skipped {
        0 => String::new(),
        count => format!("; {} of the shapes not evaluated", counted(count, "part")),
    };
    let line = format!("coverage: {guarded} of {all} guarded ({}){redundant}{dead}{skipped}", coverage.shown());
    page.line(0, &[(Ink::Plain, &line)]);
    for reason in tested.flaws().into_iter().chain(tested.shortfall()) {
        page.line(0, &[(Ink::Red, &reason)]);
    }
    page.text
}

/// What a later run of `examples` changed, and what no longer holds. A first run would only list its folder.
pub fn made(made: &Made, style: Style) -> String {
    let mut page = Page::new(style);
    let is_first = made.kept + made.stale.len() + made.rewritten.len() + made.removed.len() == 0;
    for (ink, what, files) in [
        (Ink::Green, "added ", &made.added),
        (Ink::Yellow, "rewritten ", &made.rewritten),
        (Ink::Red, "removed ", &made.removed),
    ] {
        files.iter().filter(|_| !is_first).for_each(|file| page.line(0, &[(ink, what), (Ink::Plain, file)]));
    }
    outcomes(&mut page, made.stale.iter().collect());
    page.text
}

/// Under a heading for what has become of each.
fn outcomes(page: &mut Page, mut outcomes: Vec<&Outcome>) {
    outcomes.sort_by_key(|outcome| (outcome.change.is_none(), outcome.change));
    let has_headings = outcomes.iter().any(|outcome| outcome.change.is_some());
    for alike in outcomes.chunk_by(|a, b| a.change == b.change) {
        if has_headings {
            page.gap();
            page.line(0, &[(Ink::Yellow, &format!("{}:", alike[0].change.map_or("other problems", Change::words)))]);
        }
        alike.iter().for_each(|own| outcome(page, own));
    }
}

fn outcome(page: &mut Page, outcome: &Outcome) {
    let word = if outcome.status == Status::Error { "ERROR " } else { "FAILED " };
    page.gap();
    page.line(0, &[(Ink::Red, word), (Ink::Bold, &outcome.file)]);
    for (indent, line) in outcome.problems.iter().flat_map(Mismatch::lines) {
        page.line(2 + indent, &[(Ink::Plain, &line)]);
    }
}

fn gaps(page: &mut Page, coverage: &Coverage) {
    for (state, heading) in [(State::Dead, "can never fail:"), (State::Unguarded, "not guarded:")] {
        let listed: Vec<&Covered> = coverage.constraints.iter().filter(|covered| covered.state == state).collect();
        if !listed.is_empty() {
            page.gap();
            page.line(0, &[(Ink::Yellow, heading)]);
        }
        for of_shape in listed.chunk_by(|a, b| a.name.shape == b.name.shape) {
            page.line(2, &[(Ink::Bold, &of_shape[0].name.shape)]);
            for Covered { name, why, .. } in of_shape {
                page.line(4, &[(Ink::Plain, &name.rest()), (Ink::Faint, &format!("  ({why})"))]);
            }
        }
    }
}
