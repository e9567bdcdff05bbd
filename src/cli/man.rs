//! Makes the man pages of the commands, and holds those in `man/` to them. `make man` writes them.

use super::help::{STATUSES, examples};
use clap::Command;
use clap_mangen::Man;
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
    man.render_synopsis_section(&mut sections).unwrap();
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
            line => page += &(line.replace("\\*(Aq", "\\(aq").replace('…', "\\[u2026]") + "\n"),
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
    pages.chain([("misshape.1".to_owned(), page(&top, &names))]).collect()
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
        assert!(!name.ends_with(".1") || pages.contains_key(&name), "man/{name} is of no command");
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
