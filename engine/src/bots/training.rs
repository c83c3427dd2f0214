//! Teaches a network by self-play, with temporal differences.
//!
//! A seat takes the action with the best prospect. Each prospect is then moved towards the same
//! seat's later ones, and the last towards the result.

use std::iter::zip;

use super::prospect::{Appraiser, logistic, result, shortlist};
use crate::network::{BIASES, HIDDEN, Network, OUTPUT};
use crate::tactics::{Description, Tactics};
use crate::{Chance, Log, Seat, Seats, Settings, Stream};

/// How many games each step of learning sums.
const BATCH: u32 = 4;
/// The share of a target that comes from beyond the seat's next decision.
const LAMBDA: f32 = 0.5;
/// Of a hundred games, how many have `greedy` in one seat.
const WITH_GREEDY: u32 = 50;
/// Of a thousand actions, how many are picked at random from a wider shortlist.
const EXPLORING: u32 = 50;

/// A decision, and what came of it.
struct Decision {
    seat: Seat,
    /// The best prospect that the seat had.
    best: f32,
    /// Its chance once its action's dice were rolled, and how much of that the dice gave.
    reached: f32,
    luck: f32,
    /// `None` if the action ended the game, or was `greedy`'s.
    description: Option<Description>,
}

/// Trains a new network over `games` games, which take each of `settings` in turn, and gives it as
/// the bytes of its file. The learning `rate` falls evenly to 0. The same arguments always give the
/// same bytes.
pub fn train(settings: &[Settings], games: u32, rate: f32) -> Vec<u8> {
    let mut rng = Stream::new(*b"fogwood/bots/training/deals/v1..", 0);
    let (mut network, mut adam) = (Network::UNTRAINED, Adam::new());
    for weight in network.0.as_flattened_mut() {
        *weight = (rng.below(2001) as f32 - 1000.0) * 0.000_15;
    }
    let mut settings = settings.iter().cycle();
    for done in (0..games).step_by(BATCH as usize) {
        let mut gradient = Network::UNTRAINED;
        for settings in settings.by_ref().take(BATCH as usize) {
            let mut chance = Chance::new(rng.key());
            let table = settings.deal(&mut chance, &mut Log::none());
            with_title!(table, table => learn(table, chance, &network, &mut gradient, &mut rng));
        }
        adam.step(&mut network, &gradient, rate * (1.0 - done as f32 / games as f32));
    }
    network.0.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()).collect()
}

/// Plays one game, and adds what it teaches to `gradient`.
fn learn<T: Tactics>(
    mut table: T,
    mut chance: Chance,
    network: &Network,
    gradient: &mut Network,
    rng: &mut Stream,
) {
    let everyone: Seats = Seat::all(table.seats()).collect();
    let (mut appraiser, mut decisions) = (Appraiser::new(network, everyone), Vec::new());
    let greedy = (rng.below(100) < WITH_GREEDY)
        .then(|| Seat::default().after(rng.below(table.seats().into()) as u8, table.seats()));
    while let Some(seat) = table.waiting_on().iter().next() {
        let width = if greedy == Some(seat) { 1 } else { T::WIDTH };
        let Some((mut action, best)) = appraiser.choose(&table, seat, width) else { break };
        let mut prospect = best;
        if rng.below(1000) < EXPLORING {
            let others: Vec<_> = shortlist(&table, seat, 2 * T::WIDTH).collect();
            action = rng.pick(&others).copied().unwrap_or(action);
            prospect = appraiser.prospect(&table, seat, action);
        }
        let before = table;
        table.play_unlogged(seat, action, &mut chance);
        if let (Some(best), Some(prospect)) = (best, prospect) {
            let hit = table.was_hit(&before, seat);
            let after = before
                .foresee(seat, action, hit)
                .filter(|it| it.ending().is_none() && greedy != Some(seat));
            let description = after.map(|it| it.describe(seat, action, everyone.without(seat)));
            let (best, reached) = (best.chance, prospect.after(hit));
            let luck = reached - prospect.chance;
            decisions.push(Decision { seat, best, reached, luck, description });
        }
    }
    let mut targets = result(&table, everyone);
    for Decision { seat, best, reached, luck, description } in decisions.into_iter().rev() {
        if let Some(description) = description {
            add_gradient(network, &description, targets[seat], gradient);
        }
        // The targets leave out the luck of the dice, and what the seat lost by exploring.
        for rival in everyone.without(seat).iter() {
            targets[rival] += luck / f32::from(table.seats() - 1);
        }
        targets[seat] = best + LAMBDA * (targets[seat] - reached);
    }
}

/// Adds the direction in which `network` comes closer to `target`, by cross-entropy.
fn add_gradient(network: &Network, description: &Description, target: f32, gradient: &mut Network) {
    let Description { lead, scale, inputs } = description;
    let (hidden, weights) = (network.hidden(inputs), network.0[OUTPUT]);
    let output: f32 = zip(hidden, weights).map(|(unit, weight)| unit * weight).sum();
    let error = (target - logistic((lead + output) / scale)) / scale;
    let by_unit: [f32; HIDDEN] =
        std::array::from_fn(|unit| if hidden[unit] > 0.0 { error * weights[unit] } else { 0.0 });
    let add = |row: &mut [f32; HIDDEN], factor: f32, values: &[f32; HIDDEN]| {
        zip(row, values).for_each(|(sum, value)| *sum += factor * value);
    };
    add(&mut gradient.0[OUTPUT], error, &hidden);
    add(&mut gradient.0[BIASES], 1.0, &by_unit);
    zip(&mut gradient.0, inputs).for_each(|(row, &input)| add(row, input, &by_unit));
}

/// The Adam optimiser: the running means of each weight's gradient, and of its square.
struct Adam([Network; 2]);

impl Adam {
    fn new() -> Self {
        Self([Network::UNTRAINED; 2])
    }

    fn step(&mut self, network: &mut Network, gradient: &Network, rate: f32) {
        let [means, squares] = self.0.each_mut().map(|it| it.0.as_flattened_mut());
        let weights = zip(network.0.as_flattened_mut(), gradient.0.as_flattened());
        for ((weight, &gradient), (mean, square)) in zip(weights, zip(means, squares)) {
            // The small term keeps an idle weight's means from becoming subnormal, which is slow.
            let gradient = gradient + 1e-15;
            *mean += 0.1 * (gradient - *mean);
            *square += 0.01 * (gradient * gradient - *square);
            *weight += rate * *mean / (square.sqrt() + 1e-6);
        }
    }
}
