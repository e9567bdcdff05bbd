//! `--help` and completions.

use crate::common::Scratch;

fn commands(scratch: &Scratch) -> Vec<String> {
    let help = scratch.run(&["--help"]).ok().stdout.clone();
    let groups = help.split("\n\n").filter(|part| part.lines().next().is_some_and(|line| line.contains("ommands")));
    let names = groups.flat_map(|group| group.lines().skip(1)).filter_map(|line| line.split_whitespace().next());
    let names: Vec<String> = names.map(str::to_owned).collect();
    assert_eq!((&*names[0], names.len()), ("lint", 21), "{help}");
    names
}

#[test]
fn every_example_in_the_help_runs() {
    let scratch = Scratch::building();
    for command in [String::new()].into_iter().chain(commands(&scratch)) {
        let help = scratch.sh(format!("misshape {command} --help"));
        let (examples, _) = help.ok().stdout.split_once("Examples:").unwrap().1.split_once("Exit status:").unwrap();
        assert!(examples.contains(&format!("misshape {command}")));
        scratch.sh(examples).ok();
    }
}

#[test]
fn bad_usage_exits_2() {
    for arguments in [&[][..], &["mangle"], &["filter", "--nope"], &["filter", "-j", "0"]] {
        assert_eq!(Scratch::new().run(arguments).exits(2).stdout, "");
    }
}

#[test]
fn completions_know_the_flags() {
    let scratch = Scratch::new();
    for shell in ["bash", "zsh", "fish"] {
        assert!(scratch.run(&["completions", shell]).ok().stdout.contains("not-predicate"));
    }
    let complete = "source <(misshape completions bash); COMP_WORDS=(misshape filter --not-k); COMP_CWORD=2
        _misshape misshape --not-k filter; echo ${COMPREPLY[@]}";
    assert_eq!(scratch.sh(complete).ok().stdout, "--not-kind\n");
}

#[test]
fn short_help_has_few_flags_and_long_help_all_under_distinct_headings() {
    let scratch = Scratch::new();
    let flags = |help: &str| -> Vec<String> {
        let lines = help.lines().take_while(|line| *line != "Examples:");
        let lines = lines.filter(|line| line.starts_with("  -") || line.starts_with("      --"));
        lines.map(|line| line.trim().split("  ").next().unwrap().to_owned()).collect()
    };
    for command in commands(&scratch) {
        let [short, long] = ["-h", "--help"].map(|flag| scratch.run(&[&command, flag]).ok().stdout.clone());
        assert!(flags(&short).len() <= 25, "{short}");
        assert_eq!(flags(&short) != flags(&long), short.contains("--help` has them all"), "{short}");
        let headings: Vec<_> = long.lines().filter(|line| line.ends_with(':') && !line.starts_with(' ')).collect();
        assert_eq!(headings.iter().collect::<std::collections::BTreeSet<_>>().len(), headings.len(), "{headings:?}");
    }
    let [short, long] = ["-h", "--help"].map(|flag| scratch.run(&["generate", flag]).stdout);
    assert!(short.contains("--seed") && !short.contains("--max-steps") && long.contains("--max-steps"));
}
