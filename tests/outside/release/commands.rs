//! Every released command line still parses: today's `-h` offers all that the release's did.

use std::collections::BTreeSet;
use std::fs;

use super::{frozen, frozen_path};
use crate::harness::{fogwood, succeed};

/// What a help text offers, as a line for each flag, argument, variable, default and value.
fn offers(help: &str) -> BTreeSet<String> {
    // A long entry's description can start on the next line, indented further.
    let help = help.replace("\n          ", "  ");
    let entries = help.lines().filter(|line| line.starts_with("  ")).map(str::trim);
    let (mut offers, mut arguments) = (BTreeSet::new(), 0);
    for entry in entries.filter(|entry| entry.starts_with(['-', '<', '['])) {
        let (head, description) = entry.split_once("  ").unwrap_or((entry, ""));
        let words: Vec<_> = head.split([' ', ',']).collect();
        let name = words.iter().find(|word| word.starts_with("--")).map(|&flag| flag.to_owned());
        let name = name.unwrap_or_else(|| {
            arguments += 1;
            format!("argument {arguments}")
        });
        let mut add = |fact: &str| offers.insert(format!("{name} {fact}"));
        add(if head.contains(['<', '[']) { "takes a value" } else { "is a switch" });
        if head.ends_with("...") {
            add("repeats");
        }
        if let Some(short) = words.first().filter(|word| word.len() == 2) {
            add(&format!("is {short}"));
        }
        let note = |label: &str| Some(description.split_once(label)?.1.split_once(']')?.0);
        if let Some(variable) = note("[env: ") {
            add(&format!("reads {}", variable.trim_end_matches('=')));
        }
        // A default of several words is prose, which may be reworded.
        if let Some(default) = note("[default: ").filter(|default| !default.contains(' ')) {
            add(&format!("defaults to {default}"));
        }
        for value in note("[possible values: ").into_iter().flat_map(|all| all.split(", ")) {
            add(&format!("can be {value}"));
        }
    }
    offers
}

/// How many flags and arguments the first line of usage demands.
fn required(help: &str) -> usize {
    let usage = help.lines().find(|line| line.starts_with("Usage: ")).unwrap();
    usage.split(' ').filter(|word| word.starts_with(['-', '<'])).count()
}

fn breaks(old: &str, new: &str) -> Vec<String> {
    let mut breaks: Vec<_> = offers(old).difference(&offers(new)).cloned().collect();
    breaks.extend((required(new) > required(old)).then(|| "nothing more is required".to_owned()));
    breaks
}

#[test]
fn every_released_command_keeps_its_flags_variables_and_defaults() {
    let files: Vec<_> = fs::read_dir(frozen_path("help")).unwrap().flatten().collect();
    assert_eq!(files.len(), 11);
    for file in files.iter().map(|file| file.path()) {
        let command = file.file_stem().filter(|&name| name != "fogwood");
        let today = succeed(fogwood().args(command).arg("-h"));
        let broken = breaks(&fs::read_to_string(&file).unwrap(), &today);
        assert!(broken.is_empty(), "of {command:?}, it is no longer true that {broken:#?}");
    }
}

#[test]
fn each_kind_of_break_is_found() {
    let edits = [
        ("serve", "--listen", "--bind", "--listen takes a value"),
        ("serve", "FOGWOOD_LISTEN", "FOGWOOD_BIND", "--listen reads FOGWOOD_LISTEN"),
        ("serve", "604800", "60", "--open-game-seconds defaults to 604800"),
        ("serve", "--no-rate-limits", "--no-rate-limits <WHO>", "--no-rate-limits is a switch"),
        ("serve", "[OPTIONS]", "[OPTIONS] --region <REGION>", "nothing more is required"),
        ("export", "-o, ", "    ", "--out is -o"),
        ("export", "[ID]...", "[ID]", "argument 1 repeats"),
        ("completions", "fish, ", "", "argument 1 can be fish"),
    ];
    for (command, from, to, expected) in edits {
        let old = frozen(&format!("help/{command}.txt"));
        let found = breaks(&old, &old.replace(from, to));
        assert!(found.iter().any(|line| line == expected), "{expected}: {found:#?}");
    }
}
