//! Makes the man pages, and holds those in `man/` to them. `make man` writes them.

use super::help::{STATUSES, examples};
use clap::Command;
use clap_mangen::Man;
use regex::Regex;
use std::{collections::BTreeMap, fmt::Write, fs, path::Path};

/// Fixed, so that a page changes only when its text does.
const DATE: &str = "2026-12-25";

const ENVIRONMENT: &str = "\
.SH ENVIRONMENT
.TP
.B NO_COLOR
If set and not empty, output to a terminal has no colour.
.TP
.B TERM
If \"dumb\", no progress is shown.
.TP
.B TMPDIR
Where a stage sets aside input that it must read twice.
";

fn escaped(text: &str) -> String {
    text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq")
}

fn page(command: &Command, others: &[String]) -> String {
    let name = command.get_display_name().unwrap_or(command.get_name());
    let man = Man::new(command.clone());
    let mut sections = Vec::new();
    man.render_name_section(&mut sections).unwrap();
    let usage = command.clone().render_usage().to_string();
    sections.extend(format!(".SH SYNOPSIS\n{}\n", escaped(usage.trim_start_matches("Usage: "))).bytes());
    man.render_description_section(&mut sections).unwrap();
    if command.has_subcommands() {
        man.render_subcommands_section(&mut sections).unwrap();
    }
    man.render_options_section(&mut sections).unwrap();
    let mut page = format!(".TH {} 1 {DATE} misshape \"User Commands\"\n", name.to_uppercase());
    // Each section comes with its own definition of the apostrophe, and with breaks that mandoc calls needless.
    let lines = str::from_utf8(&sections).unwrap().lines().map(str::trim_end);
    for line in lines.filter(|line| !line.contains(".ds Aq") && *line != ".br") {
        match line {
            "" if page.ends_with(".sp\n") => {}
            "" => page += ".sp\n",
            line => page += &(line.replace("\\*(Aq", "\\(aq") + "\n"),
        }
    }
    page += ".SH \"EXIT STATUS\"\n";
    for (status, meaning) in STATUSES {
        writeln!(page, ".TP\n.B {status}\n{}", escaped(meaning)).unwrap();
    }
    page += if command.has_subcommands() { ENVIRONMENT } else { "" };
    let example = |(purpose, line): &(&str, &str)| format!("{purpose}:\n.IP\n.EX\n{}\n.EE\n", escaped(line));
    let examples: Vec<_> = examples(command.get_name()).iter().map(example).collect();
    writeln!(page, ".SH EXAMPLES\n{}.SH \"SEE ALSO\"", examples.join(".PP\n")).unwrap();
    for other in others {
        writeln!(page, ".BR {} (1),", escaped(other)).unwrap();
    }
    page.replace(".sp\n.PP\n", ".PP\n") + ".BR misshape\\-formats (5)\n"
}

fn pages() -> BTreeMap<String, String> {
    let mut top = super::command().disable_help_subcommand(true);
    top.build();
    let names: Vec<_> = top.get_subcommands().map(|command| format!("misshape-{}", command.get_name())).collect();
    let commands = names.iter().zip(top.get_subcommands());
    let pages = commands.map(|(name, command)| (format!("{name}.1"), page(command, &["misshape".to_owned()])));
    let pages = pages.chain([("misshape.1".into(), page(&top, &names)), ("misshape-formats.5".into(), formats())]);
    pages.map(|(name, page)| (name, page.replace('…', "\\[u2026]"))).collect()
}

/// `docs/formats.md` in roff. That page keeps to headings, paragraphs, code and tables.
fn formats() -> String {
    let (code, link) = (Regex::new("`([^`]*)`").unwrap(), Regex::new(r"\[[^\]]+\]\((\w+\.md)[^)]*\)").unwrap());
    let inline = |text: &str| {
        let text = escaped(&link.replace_all(text, "docs/$1")).replace('*', "");
        format!("\\&{}\n", code.replace_all(&text, r"\fB$1\fR"))
    };
    let mut page = format!(".TH MISSHAPE-FORMATS 5 {DATE} misshape \"File Formats\"\n.SH NAME\n");
    page += "misshape\\-formats \\- the records and suites of misshape\n";
    for block in include_str!("../../docs/formats.md").split("\n\n") {
        let paragraph = if page.lines().last().is_some_and(|line| line.starts_with(".SH")) { "" } else { ".PP\n" };
        if block.starts_with("# ") {
            page += ".SH DESCRIPTION\n";
        } else if let Some(heading) = block.strip_prefix("## ") {
            writeln!(page, ".SH \"{}\"", heading.to_uppercase()).unwrap();
        } else if let Some(json) = block.strip_prefix("```json\n") {
            writeln!(page, "{paragraph}.EX\n{}.EE", escaped(json.trim_end_matches('`'))).unwrap();
        } else if block.starts_with('|') {
            for (term, meaning) in block.lines().skip(2).map(|row| row.trim_matches('|').split_once('|').unwrap()) {
                write!(page, ".TP\n{}{}", inline(term.trim()), inline(meaning.trim())).unwrap();
            }
        } else {
            write!(page, "{paragraph}{}", inline(block.trim())).unwrap();
        }
    }
    page + ".SH \"SEE ALSO\"\n.BR misshape (1)\n"
}

#[test]
fn pages_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("man");
    let pages = pages();
    for (name, page) in &pages {
        if std::env::var_os("WRITE_MAN").is_some() {
            fs::write(folder.join(name), page).unwrap();
        }
        let is_current = fs::read_to_string(folder.join(name)).is_ok_and(|kept| kept == *page);
        assert!(is_current, "man/{name} is stale: run `make man`");
    }
    for entry in fs::read_dir(folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(pages.contains_key(&name), "man/{name} is of no command");
    }
}

#[test]
fn every_command_has_an_example_and_every_flag_a_description() {
    let top = super::command();
    top.clone().debug_assert();
    for command in top.get_subcommands().chain([&top]) {
        let name = command.get_name();
        assert!(!examples(name).is_empty() && command.get_about().is_some(), "{name}");
        for flag in command.get_arguments() {
            assert!(flag.get_help().is_some(), "{name}: {}", flag.get_id());
        }
    }
}
