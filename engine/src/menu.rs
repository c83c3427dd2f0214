//! Turns a list of actions into nested menus that are small enough for a chat service.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// The most entries in one menu, which is what chat services allow.
pub(crate) const MAX_ENTRIES: usize = 25;

/// An action in words.
pub(crate) struct Wording {
    /// The whole action in one line, without its odds.
    pub label: String,
    /// What a player chooses to reach the action, in order.
    pub choices: Vec<Choice>,
}

impl Wording {
    /// An action that is chosen in one step.
    pub fn single(label: impl Into<String>, step: impl Into<String>) -> Self {
        Self { label: label.into(), choices: vec![Choice::new(step)] }
    }
}

/// An entry of a menu.
pub(crate) struct Choice {
    text: String,
    headings: VecDeque<String>,
}

impl Choice {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), headings: VecDeque::new() }
    }

    /// Gives the submenus that the entry moves into while its menu is too long, broadest first.
    pub fn under(self, headings: impl IntoIterator<Item = String>) -> Self {
        Self { headings: headings.into_iter().collect(), ..self }
    }
}

/// The way to one action: the steps so far, and the choices still to be made.
struct Path {
    steps: Vec<String>,
    choices: VecDeque<Choice>,
}

/// The steps to each action, given its choices.
pub(crate) fn steps(actions: Vec<Vec<Choice>>) -> Vec<Vec<String>> {
    let path = |choices: Vec<Choice>| Path { steps: Vec::new(), choices: choices.into() };
    let mut paths: Vec<Path> = actions.into_iter().map(path).collect();
    fill_menu(paths.iter_mut().collect());
    paths.into_iter().map(|path| path.steps).collect()
}

/// Adds the next step to each of the paths that lead through one menu, then fills its submenus.
fn fill_menu(paths: Vec<&mut Path>) {
    let entries = paths.iter().filter_map(|path| Some(&path.choices.front()?.text));
    let too_long = entries.collect::<BTreeSet<_>>().len() > MAX_ENTRIES;
    let mut submenus = BTreeMap::<String, Vec<&mut Path>>::new();
    for path in paths {
        let next = path.choices.front_mut().filter(|_| too_long);
        let heading = next.and_then(|choice| choice.headings.pop_front());
        let Some(step) = heading.or_else(|| Some(path.choices.pop_front()?.text)) else { continue };
        path.steps.push(step.clone());
        submenus.entry(step).or_default().push(path);
    }
    submenus.into_values().for_each(fill_menu);
}
