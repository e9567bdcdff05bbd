//! `validate --text`: a graph's failures, grouped by constraint, the gravest first.

use super::page::{Ink, Page, Style};
use crate::{
    engine::Failure,
    shapes::ConstraintId,
    support::{error::Result, text::counted},
    world::World,
};
use std::{collections::BTreeMap, io::Write};

const SEVERITIES: [(&str, Ink); 3] = [("Violation", Ink::Red), ("Warning", Ink::Yellow), ("Info", Ink::Cyan)];

pub fn validation(world: &World, style: Style, out: &mut dyn Write) -> Result<()> {
    let terms = world.terms();
    let validator = world.model.validator(&terms);
    let mut groups: BTreeMap<ConstraintId, Vec<&Failure>> = BTreeMap::new();
    world.baseline().iter().for_each(|failure| groups.entry(failure.constraint).or_default().push(failure));
    let rank = |constraint| SEVERITIES.iter().position(|known| known.0 == world.severity(constraint));
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_cached_key(|&(id, _)| (rank(id).unwrap_or(SEVERITIES.len()), world.name(id), world.key(id)));

    let mut totals: Vec<(String, usize)> = Vec::new();
    for (constraint, failures) in &groups {
        let complaints: Vec<_> = failures.iter().map(|failure| world.complaint(&validator, failure)).collect();
        let (first, mut page) = (&complaints[0], Page::new(style));
        let ink = rank(*constraint).map_or(Ink::Cyan, |rank| SEVERITIES[rank].1);
        let (name, count) = (format!(": {}", first.name), format!("  ({})", counted(failures.len(), "failure")));
        page.line(0, &[(ink, &first.severity), (Ink::Bold, &name), (Ink::Faint, &count)]);
        let shares_message = complaints.iter().all(|complaint| complaint.message == first.message);
        if shares_message {
            page.line(2, &[(Ink::Plain, &first.message)]);
        }
        for (failure, complaint) in failures.iter().zip(&complaints) {
            page.line(2, &[(Ink::Faint, "- "), (Ink::Plain, &complaint.fact)]);
            if !shares_message {
                page.line(4, &[(Ink::Plain, &complaint.message)]);
            }
            for (depth, reason) in world.reasons(&validator, failure) {
                page.line(2 + 2 * depth, &[(Ink::Faint, "- "), (Ink::Plain, &reason)]);
            }
        }
        page.gap();
        out.write_all(page.text.as_bytes())?;
        match totals.iter_mut().find(|total| total.0 == first.severity) {
            Some(total) => total.1 += failures.len(),
            None => totals.push((first.severity.clone(), failures.len())),
        }
    }
    let totals: Vec<String> = totals.iter().map(|(severity, count)| format!("{count} {severity}")).collect();
    let (failures, constraints) = (counted(world.baseline().len(), "failure"), counted(groups.len(), "constraint"));
    let mut page = Page::new(style);
    let conforms = groups.iter().all(|&(constraint, _)| world.shapes()[constraint].is_advice);
    match groups.is_empty() {
        true => page.line(0, &[(Ink::Green, "The data conforms.")]),
        false if conforms => page.line(0, &[(Ink::Green, &format!("The data conforms: {}", totals.join(", ")))]),
        false => page.line(0, &[(Ink::Bold, &format!("{failures} of {constraints}: {}", totals.join(", ")))]),
    }
    out.write_all(page.text.as_bytes())?;
    validator.finish()
}
