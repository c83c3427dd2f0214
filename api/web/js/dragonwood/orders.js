// Standing orders in Dragonwood: to keep drawing until an attack is likely enough, or for a number of cards.

import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { count, percent } from '../ui/words.js';
import { componentsOf } from './cards.js';
import { NOTHING } from './picks.js';

/** @import { Ask, Orders, Pick } from '../types.js' */
/** @import { WoodScene } from './cards.js' */
/** @import { Picks } from './picks.js' */

/** Until an attack has these odds, or else for this many turns. @typedef {{odds?: number, draws?: number}} Drawing */

const USUAL_ODDS = 0.6;
const ODDS = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];

/** How many cards the viewer can draw without a discard. @param {WoodScene} scene */
const roomIn = (scene) => componentsOf(scene).hand_limit - (scene.state.players[scene.seat ?? 0]?.hand_size ?? 0);

/** @param {WoodScene} scene */
const bestOdds = ({ offers }) => Math.max(0, ...offers.map(({ odds }) => odds ?? 0));

/** @param {number} odds */
const anAttackOf = (odds) => `${/^(8|11%|18%)/.test(percent(odds)) ? 'an' : 'a'} ${percent(odds)} attack`;

/** @param {WoodScene} scene @param {Pick<Picks>} pick */
export function orderButton(scene, pick) {
  const possible = roomIn(scene) > 0 && (scene.offers.length === 0 || scene.state.phase === 'turn');
  return button('Keep drawing', () => possible && pick({ ...NOTHING, ordering: { odds: USUAL_ODDS } }), { 'aria-disabled': !possible });
}

/** @param {number} room @param {Drawing} drawing @param {Pick<Picks>} pick */
function limitChoice(room, drawing, pick) {
  /** @param {Drawing} choice @param {string} text */
  const option = (choice, text) => h('option', { value: JSON.stringify(choice), selected: choice.odds === drawing.odds && choice.draws === drawing.draws }, text);
  const onchange = () => pick({ ...NOTHING, ordering: JSON.parse(control.value) }, true);
  /** @type {HTMLSelectElement} */
  const control = h('select', { 'aria-label': 'How long to keep drawing', 'data-key': 'Keep drawing', onchange },
    h('optgroup', { label: 'Until an attack has these odds' }, ODDS.map((odds) => option({ odds }, `Until ${percent(odds)}`))),
    h('optgroup', { label: 'A set number of cards' }, Array.from({ length: room }, (_, i) => option({ draws: i + 1 }, count(i + 1, 'card')))));
  return control;
}

/** @param {WoodScene} scene @param {Drawing} drawing @param {Pick<Picks>} pick @returns {Ask} */
export function askOrders(scene, drawing, pick) {
  const room = Math.max(1, roomIn(scene));
  const { odds, draws = room } = drawing;
  const buttons = limitChoice(Math.max(room, draws), drawing, pick);
  if (odds && bestOdds(scene) >= odds) {
    return { buttons, heading: `You already have ${anAttackOf(bestOdds(scene))}`, detail: 'To draw for a better one, choose higher odds or a number of cards.' };
  }
  const name = odds ? `Draw until I have ${anAttackOf(odds)}` : `Draw ${count(draws, 'card')}`;
  const start = scene.offers.length > 0 ? 'starting now' : 'without calling you';
  return {
    buttons,
    move: { actions: Array(draws).fill({ type: 'reload' }), orders: { until_odds: odds }, name, verb: 'Order' },
    detail: `One card a turn, ${start}. ${odds ? 'It also stops at a full hand.' : 'It passes up any attack.'}`,
  };
}

/** @param {WoodScene} _ @param {Orders} orders */
export function describeOrders(_, { actions, until_odds }) {
  const until = until_odds === null ? '' : ` until you have ${anAttackOf(until_odds)}`;
  // Only the API can order anything else.
  if (actions.some(({ type }) => type !== 'reload')) return `play ${count(actions.length, 'action')}${until}.`;
  return until ? `keep drawing${until}, for up to ${count(actions.length, 'more card')}.` : `draw ${count(actions.length, 'more card')}.`;
}

/** @param {WoodScene} scene @param {Orders} orders */
export function whyStopped(scene, { stopped }) {
  if (stopped === 'odds_reached') return `you have ${anAttackOf(bestOdds(scene))}.`;
  return scene.state.phase === 'turn' ? 'the next one could not be played.' : 'you have to part with a card first.';
}
