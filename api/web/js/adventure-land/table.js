// Adventure Land's table: the map, the viewer's holdings and any fight.

import { glossary, tally } from '../ui/art.js';
import { fill, h } from '../ui/dom.js';
import { roving } from '../ui/roving.js';
import { count, ordinal, spoken } from '../ui/words.js';
import { createBoard } from './board.js';
import { duel, fightChoices } from './fight.js';
import { askMove, explain } from './moves.js';
import { askOrders, orderButton } from './orders.js';

/** @import { Action, Schemas, ScoreLine, Table } from '../types.js' */
/** @import { Draft, LandScene } from './geometry.js' */

export { dice } from './dice.js';
export { hints, key } from './hints.js';
export { describeOrders, whyStopped } from './orders.js';
export { report } from './report.js';

/** @type {[string, ...string[]]} */
export const cover = ['adventurer', 'creature', 'sprite'];

/** Each kind of thing that a seat holds: its drawing, how many, and their values if they are known. @param {LandScene} scene @param {number} seat */
function stock({ state }, seat) {
  const player = state.players[seat];
  if (!player) return [];
  return [
    { piece: 'gold', held: player.gold, name: `${player.gold} gold`, values: '' },
    { piece: 'sword', held: player.sword_count, name: count(player.sword_count, 'sword'), values: player.swords?.map((bonus) => `+${bonus}`).join(' ') },
    { piece: 'herb', held: player.herb_count, name: count(player.herb_count, 'herb'), values: player.herbs?.join(' ') },
    { piece: 'creature', held: player.creatures.length, name: `${count(player.creatures.length, 'creature')} beaten`, values: player.creatures.join(' ') },
  ];
}

/** @param {LandScene} scene @param {number} seat */
export const holdings = (scene, seat) => [
  stock(scene, seat).map(({ piece, held, name }) => tally(piece, held, name)),
  scene.state.players[seat]?.out && h('span', { class: 'pill' }, 'Out'),
];

/** @param {LandScene} scene @param {number} seat */
export const inventory = (scene, seat) =>
  glossary(stock(scene, seat).map(({ piece, held, name, values }) => [piece, name, held > 0 && (values ?? 'of secret value')]));

/** @param {LandScene} scene @param {number} seat */
export function unscored({ state }, seat) {
  const player = state.players[seat];
  const hidden = state.adventure === 'magnificent' && player && !player.herbs && player.herb_count + player.sword_count > 0;
  return Boolean(hidden) && 'herbs and swords whose values are secret';
}

/** @param {LandScene} scene @param {ScoreLine} line */
export function scoreLine({ game }, { kind, subject, count: own, points }) {
  const rivals = (game.results ?? []).flatMap(({ lines }) => lines.filter((line) => line.kind === kind && line.subject === subject));
  const shared = rivals.filter((line) => line.count === own).length > 1 ? 'joint ' : '';
  const place = `${shared}${ordinal(1 + rivals.filter((line) => line.count > own).length)}`;
  switch (kind) {
    case 'city':
      return { name: `Most figures in the city at ${subject}`, note: `${place}, with ${own}` };
    case 'most_creatures':
    case 'most_gold':
      return { name: spoken(kind), note: `${place}, with ${own}` };
    case 'gold':
    case 'largest_party':
    case 'outside_cities':
      return { note: `${own} × ${points / own}` };
    case 'creatures':
      return { note: `${own} beaten` };
    case 'companions':
      return { note: `${own} joined` };
    default:
      return { note: count(own, kind.replace(/s$/, '')) };
  }
}

/** @param {LandScene} scene */
export function facts({ state: { turn, adventure, supplies } }) {
  return [
    h('span', {}, `Turn ${turn.number}`), h('span', { class: 'minor' }, spoken(adventure)),
    h('span', { class: 'row' }, 'To come',
      tally('companion', supplies.companions, count(supplies.companions, 'companion')),
      tally('sword', supplies.swords, count(supplies.swords, 'sword'))),
  ];
}

/** The viewer's own things, with their secret values. @param {LandScene} scene */
const pack = (scene) => scene.seat !== null && stock(scene, scene.seat).slice(0, 3).map(({ piece, held, name, values }) =>
  tally(piece, values || (piece === 'gold' ? held : 'none'), values ? `${name}: ${values}` : name));

/** @param {LandScene} scene @param {Action} action @returns {Draft} */
export const draftOf = ({ state }, action) => (action.type === 'move' ? { from: action.from, to: action.to } : { from: state.fight?.cell });

/** @returns {Table<Schemas['AdventureLandState'], Draft>} */
export function table() {
  const board = createBoard();
  const [standing, choices] = [h('div'), h('div', { class: 'choices', role: 'toolbar', 'aria-label': 'Ways to fight' })];
  const fight = h('section', { class: 'fight', 'aria-label': 'Fight' }, standing, choices);
  const held = h('div', { class: 'pack', role: 'group', 'aria-label': 'Holdings' });
  const redrawChoices = roving(choices);
  return {
    field: board.element,
    tray: h('div', { class: 'tray' }, fight, held, board.zoomButtons),
    lay(scene) {
      board.lay(scene);
      fill(held, pack(scene));
      fill(standing, scene.state.fight && duel(scene, scene.state.fight));
      fight.hidden = !scene.state.fight;
    },
    offer(scene, draft = {}, pick) {
      const { state, offers } = scene;
      const fighting = state.fight && offers.length > 0 ? fightChoices(scene, state.fight, draft, pick) : undefined;
      const answer = draft.asked && explain(scene, draft.asked);
      board.offer(scene, draft, pick);
      redrawChoices(() => fill(choices, fighting?.buttons));
      if (fighting) return { ...fighting.ask, detail: answer || fighting.ask.detail };
      if (draft.plan) return askOrders(scene, draft, draft.plan, pick);
      return offers.length > 0 ? askMove(scene, draft, pick) : { detail: answer, orderButton: orderButton(scene, pick) };
    },
  };
}
