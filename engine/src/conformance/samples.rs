//! The games and positions at which the laws are checked.

use std::sync::LazyLock;

use super::vectors;
use crate::{Action, Chance, Log, Seat, Settings, Stream, Table, Viewer};

/// A table, and the action that was taken from it.
pub(super) struct Decision {
    pub table: Table,
    pub seat: Seat,
    pub action: Action,
}

pub(super) struct Playout {
    pub settings: Settings,
    pub positions: Vec<Decision>,
    pub end: Table,
}

/// For each vector, its own sensible game and a uniformly random one from the same deal.
pub(super) static PLAYOUTS: LazyLock<Vec<Playout>> = LazyLock::new(|| {
    let mut rng = Stream::new([5; 32], 0);
    let mut playouts = Vec::new();
    for vector in vectors::all() {
        let (mut game, _) = vector.start();
        let (settings, mut table) = (game.settings().clone(), *game.table().unwrap());
        let mut positions = Vec::new();
        for step in &vector.steps {
            let (seat, action) = (step.seat, settings.title.read_action(&step.action).unwrap());
            positions.push(Decision { table: *game.table().unwrap(), seat, action });
            let entry = game.act(seat, crate::By::Player, action, None).unwrap();
            game.record(game.updated_at(), entry).unwrap();
        }
        playouts.push(Playout {
            settings: settings.clone(),
            positions,
            end: *game.table().unwrap(),
        });

        let (mut positions, mut chance) = (Vec::new(), Chance::new(rng.key()));
        while let Some(&seat) = rng.pick(&table.waiting_on().iter().collect::<Vec<_>>()) {
            assert!(positions.len() < 10_000, "a game does not end: {settings:?}");
            let action = *rng.pick(&legal(&table, seat)).expect("a seat waited on can act");
            positions.push(Decision { table, seat, action });
            table.apply(seat, action, &mut chance, &mut Log::none()).unwrap();
        }
        playouts.push(Playout { settings, positions, end: table });
    }
    playouts
});

/// The opening of every game, where most is still hidden, and a sample of the rest.
pub(super) fn positions() -> impl Iterator<Item = (&'static Playout, &'static Decision)> {
    PLAYOUTS.iter().flat_map(|playout| {
        let sampled = playout.positions.iter().enumerate().filter(|(i, _)| *i < 100 || i % 23 == 0);
        sampled.map(move |(_, position)| (playout, position))
    })
}

pub(super) fn legal(table: &Table, seat: Seat) -> Vec<Action> {
    let mut actions = Vec::new();
    table.legal(seat, &mut actions);
    actions
}

pub(super) fn viewers(settings: &Settings) -> impl Iterator<Item = Viewer> {
    Seat::all(settings.seats).map(Viewer::Seat).chain([Viewer::Spectator])
}

pub(super) fn text(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

pub(super) fn redealt(table: &Table, viewer: Viewer, rng: u8) -> Table {
    let mut table = *table;
    table.redeal(viewer, &mut Stream::new([rng; 32], 0));
    table
}
