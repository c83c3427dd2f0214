// Dragonwood's table: the Landscape, the decks and the viewer's hand.

import { art, tally } from '../ui/art.js';
import { button } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { dialog } from '../ui/feedback.js';
import { roving } from '../ui/roving.js';
import { count, spoken } from '../ui/words.js';
import { ask } from './ask.js';
import { attacksOf, cardList, smallCards, trophy } from './cards.js';
import { hand } from './hand.js';
import { landscape } from './landscape.js';
import { NOTHING } from './picks.js';

/** @import { Action, Schemas, ScoreLine, Table } from '../types.js' */
/** @import { WoodScene } from './cards.js' */
/** @import { Picks } from './picks.js' */

export { dice } from './dice.js';
export { hints, key } from './hints.js';
export { describeOrders, whyStopped } from './orders.js';
export { report } from './report.js';

/** @type {[string, ...string[]]} */
export const cover = ['orange_dragon', 'giggling_goblin', 'magical_unicorn'];

/** @type {Record<Schemas['DragonwoodPattern'], string>} */
const SETS = { one_number: 'one number', one_colour: 'one colour', run: 'a run', run_in_one_colour: 'a run in one colour' };

/** @param {WoodScene} scene @param {number} seat */
export function holdings(scene, seat) {
  const player = scene.state.players[seat];
  return player && [
    tally('cards', player.hand_size, `${count(player.hand_size, 'card')} in hand`),
    [...player.enhancements, ...player.creatures].map((id) => trophy(scene, id)),
    player.hand && seat !== scene.seat && smallCards(player.hand),
  ];
}

/** @param {WoodScene} scene @param {number} seat */
export function inventory(scene, seat) {
  const player = scene.state.players[seat];
  return player && [
    h('p', {}, `${count(player.hand_size, 'card')} in hand.`), player.hand && smallCards(player.hand),
    cardList(scene, [...player.enhancements, ...player.creatures]),
  ];
}

/** @param {WoodScene} scene @param {ScoreLine} line */
export function scoreLine({ state }, { kind, count: own, points }) {
  if (kind !== 'most_creatures') return { note: `${own} caught` };
  const shared = state.players.filter(({ creatures }) => creatures.length === own).length > 1;
  return { note: points > 0 && shared ? 'shared' : undefined };
}

/** @param {WoodScene} scene @param {number} seat @returns {[string, string | number][]} */
export function tieBreaks({ game, state }, seat) {
  const { creatures = [], hand_size = 0 } = state.players[seat] ?? {};
  return game.ruleset === 'rulebook'
    ? [['the Orange Dragon', creatures.includes('orange_dragon') ? 'yes' : 'no'], ['creatures', creatures.length]]
    : [['creatures', creatures.length], ['cards in hand', hand_size]];
}

/** @param {WoodScene} scene */
export function facts({ state }) {
  const discards = state.discard_pile;
  return [
    h('span', {}, state.turn.number > 0 ? `Turn ${state.turn.number}` : 'Setting up', state.last_turn !== null && ` of ${state.last_turn}`),
    h('span', {}, 'Deck ', h('b', {}, state.dragonwood_deck_size)),
    h('span', { class: 'minor' }, 'Adventure cards ', h('b', {}, state.adventure_deck_size)),
    discards.length > 0 && button(`Discards ${discards.length}`, () => dialog('The discard pile', smallCards(discards)),
      { class: 'quiet minor', 'data-key': 'discards' }),
  ];
}

/** @param {WoodScene} scene @param {Action} action @returns {Picks} */
export function draftOf({ state }, action) {
  if (action.type !== 'capture') return { ...NOTHING, cards: 'card' in action && action.card ? [action.card] : [] };
  const { cards, use = [], target, attack } = action;
  return { cards, use, aim: { place: state.landscape.indexOf(target), target, attack } };
}

/** @returns {Table<Schemas['DragonwoodState'], Picks>} */
export function table() {
  const cards = h('div', { class: 'landscape', role: 'toolbar', 'aria-label': 'Landscape' });
  const held = h('div', { class: 'hand', role: 'toolbar', 'aria-label': 'Hand' });
  const sets = h('ul', { class: 'sets' });
  const field = h('div', { class: 'field-of-play' }, cards, sets);
  const [redrawCards, redrawHand] = [roving(cards), roving(held)];
  let fresh = 0;
  return {
    field,
    tray: h('div', { class: 'tray' }, held),
    lay(scene) {
      field.dataset.weather = scene.state.phase;
      fresh = scene.recent.at(-1)?.outcomes.filter(({ type }) => type === 'card_revealed').length ?? 0;
      fill(sets, attacksOf(scene).map(({ attack, pattern }) => h('li', {}, h('b', {}, art(attack), spoken(attack)), SETS[pattern])));
    },
    offer(scene, picks = NOTHING, pick) {
      redrawCards(() => fill(cards, landscape(scene, picks, pick, fresh)));
      redrawHand(() => fill(held, hand(scene, picks, pick)));
      fresh = 0;
      return ask(scene, picks, pick);
    },
  };
}
