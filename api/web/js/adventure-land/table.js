// Adventure Land's table: the board, the supplies and any fight.

import { createHappenings } from '../game/happenings.js';
import { art, tally } from '../ui/art.js';
import { button } from '../ui/controls.js';
import { fill, h, svg } from '../ui/dom.js';
import { count, spoken } from '../ui/words.js';
import { fightPanel } from './fight.js';
import { SIDE, componentsOf } from './geometry.js';
import { depict } from './happenings.js';
import { moveButtons } from './moves.js';
import { pieces } from './pieces.js';
import { terrain } from './terrain.js';

/** @import { LandScene } from './geometry.js' */

/** @type {[string, ...string[]]} */
export const cover = ['adventurer', 'creature', 'sprite'];

/** @param {LandScene} scene @param {number} seat */
export function holdings({ state }, seat) {
  const player = state.players[seat];
  /** @param {string} piece @param {number} held @param {number[] | null} values */
  const kept = (piece, held, values) => {
    const worth = values?.length ? ` (${values.join(' ')})` : '';
    return tally(piece, `${held}${worth}`, `${count(held, piece)}${worth}`);
  };
  return player && [
    tally('gold', player.gold, `${player.gold} gold`),
    kept('sword', player.sword_count, player.swords),
    kept('herb', player.herb_count, player.herbs),
    kept('creature', player.creatures.length, null),
    player.out && h('span', { class: 'pill' }, 'Out'),
  ];
}

/** @param {LandScene} scene */
function facts({ state: { turn, adventure, supplies, terrain_deck_size } }) {
  return [
    h('span', {}, `Turn ${turn.number}`), h('span', {}, spoken(adventure)),
    h('span', {}, 'Terrain deck ', h('b', {}, terrain_deck_size)),
    h('span', { class: 'row' }, 'Still to come',
      tally('companion', supplies.companions, count(supplies.companions, 'companion')),
      tally('sword', supplies.swords, count(supplies.swords, 'sword'))),
  ];
}

/** @param {LandScene} scene */
const legend = (scene) => [
  componentsOf(scene).terrains.map(({ id, piece }) => h('li', {}, art(piece), `${spoken(piece)}, from the ${id}`)),
  h('li', {}, art('sprite'), 'Water sprite'),
];

/** @param {LandScene} scene @param {string} [picked] */
function decision({ state, offers, act }, picked) {
  if (offers.length === 0 || state.fight) return null;
  const pass = offers.find(({ action }) => action.type === 'end_turn');
  return [
    h('p', {}, `${count(state.moves_left, 'move')} left. `, picked ? 'Pick where it goes.' : 'Pick one of your parties.'),
    pass && button('End the turn', () => act(pass.action)),
  ];
}

/** @param {HTMLElement} root */
export function table(root) {
  const happenings = createHappenings(depict);
  const [land, tokens] = [svg('g', { 'aria-hidden': true }), svg('g')];
  const drawing = svg('svg', { role: 'group', 'aria-label': 'Board' }, land, tokens);
  const [spots, prompt, fight] = [h('div', { class: 'spots' }), h('div', { class: 'decision' }), h('div', { class: 'ring' })];
  const board = h('div', { class: 'board' }, drawing, spots);
  const [top, key] = [h('div', { class: 'facts' }), h('ul', { class: 'legend' })];
  root.append(h('div', { class: 'land' }, board, h('div', { class: 'beside' }, prompt, fight, happenings.element, top, key)));

  /** @param {LandScene} scene */
  function lay(scene) {
    const { columns, rows } = componentsOf(scene);
    // A margin for the start spaces, and half of one for the letters and numbers.
    const [across, down] = [columns + 1.5, rows + 1.5];
    drawing.setAttribute('viewBox', `0 0 ${across * SIDE} ${down * SIDE}`);
    board.style.setProperty('--across', String(across));
    board.style.setProperty('--down', String(down));
    fill(land, terrain(scene));
    fill(key, legend(scene));
  }

  /** @param {LandScene} scene @param {string} [picked] */
  function offer(scene, picked) {
    spots.onkeydown = ({ key }) => key !== 'Escape' || offer(scene);
    fill(spots, moveButtons(scene, picked, (space) => offer(scene, space)));
    fill(prompt, decision(scene, picked));
  }

  return (/** @type {LandScene} */ scene) => {
    if (!land.hasChildNodes()) lay(scene);
    fill(tokens, pieces(scene));
    fill(top, facts(scene));
    fill(fight, scene.state.fight && fightPanel(scene, scene.state.fight));
    happenings.show(scene);
    offer(scene);
    if (scene.offers.length > 0) fight.firstElementChild?.scrollIntoView({ block: 'nearest' });
  };
}
