//! The laws of labels, steps and pictures.

use std::collections::{BTreeMap, BTreeSet};

use super::samples::*;
use crate::{LabelledAction, Names, TitleId, Viewer};

/// Checks the laws of one list of actions.
pub(crate) fn assert_makes_menus(actions: &[LabelledAction]) {
    let labels: BTreeSet<_> = actions.iter().map(|action| &action.label).collect();
    assert_eq!(labels.len(), actions.len(), "two labels are the same: {actions:#?}");
    let mut menus = BTreeMap::<&[String], BTreeSet<&str>>::new();
    for LabelledAction { steps, label, odds, .. } in actions {
        assert!(!steps.is_empty(), "{label} has no steps");
        assert_eq!(label.ends_with("%)"), odds.is_some(), "{label}");
        for (depth, step) in steps.iter().enumerate() {
            // A chat service allows 80 characters on a button.
            assert!((1..=80).contains(&step.chars().count()), "{step:?} does not fit a button");
            menus.entry(&steps[..depth]).or_default().insert(step);
        }
    }
    let paths: BTreeSet<_> = actions.iter().map(|action| action.steps.as_slice()).collect();
    assert_eq!(paths.len(), actions.len(), "two actions have the same steps: {actions:#?}");
    for (path, entries) in menus {
        assert!(!paths.contains(path), "{path:?} begins another action's steps");
        assert!(entries.len() <= 25, "the menu after {path:?} has {} entries", entries.len());
    }
}

#[test]
fn labels_differ_and_steps_make_short_menus() {
    for title in TitleId::ALL {
        let mut longest = 0;
        for playout in PLAYOUTS.iter().filter(|playout| playout.settings.title == *title) {
            for Decision { table, seat, .. } in playout.positions.iter().take(400) {
                let actions = table.labelled_actions(*seat);
                let listed = table.legal_actions(*seat).into_iter().map(|it| (it.action, it.odds));
                assert!(listed.eq(actions.iter().map(|it| (it.action, it.odds))));
                assert_makes_menus(&actions);
                longest = longest.max(actions.len());
            }
        }
        assert!(longest > 25, "every list of {title} fits one menu");
    }
}

#[test]
fn labels_and_steps_reveal_nothing_that_the_seat_cannot_see() {
    for (_, Decision { table, seat, .. }) in positions().step_by(2) {
        let other = redealt(table, Viewer::Seat(*seat), 1);
        assert_eq!(other.labelled_actions(*seat), table.labelled_actions(*seat));
    }
}

#[test]
fn a_picture_fits_eighty_columns() {
    for (_, Decision { table, .. }) in positions().step_by(5) {
        let picture = table.view(Viewer::All).draw(&Names::new(|_| None));
        assert!(picture.lines().all(|line| line.chars().count() <= 80), "{picture}");
    }
}
