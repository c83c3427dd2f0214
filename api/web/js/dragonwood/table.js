// Dragonwood's table: the Landscape, the decks and the viewer's hand.

import { createHappenings } from '../game/happenings.js';
import { art, tally } from '../ui/art.js';
import { button } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { dialog } from '../ui/feedback.js';
import { count, spoken } from '../ui/words.js';
import { componentsOf, smallCards, trophy } from './cards.js';
import { decision, hand } from './hand.js';
import { depict } from './happenings.js';
import { landscape } from './landscape.js';

/** @import { WoodScene } from './cards.js' */
/** @import { Picks } from './picks.js' */

/** @type {[string, ...string[]]} */
export const cover = ['orange_dragon', 'giggling_goblin', 'magical_unicorn'];

/** @param {WoodScene} scene @param {number} seat */
export function holdings(scene, seat) {
  const player = scene.state.players[seat];
  return player && [
    player.hand && seat !== scene.seat
      ? smallCards(player.hand)
      : tally('cards', player.hand_size, `${count(player.hand_size, 'card')} in hand`),
    [...player.enhancements, ...player.creatures].map((id) => trophy(scene, id)),
  ];
}

/** @param {WoodScene} scene */
function facts({ state }) {
  const discards = state.discard_pile;
  return [
    h('span', {}, state.turn.number > 0 ? `Turn ${state.turn.number}` : 'Setting up',
      state.last_turn !== null && ` of ${state.last_turn}`),
    h('span', {}, 'Dragonwood deck ', h('b', {}, state.dragonwood_deck_size)),
    h('span', {}, 'Adventure deck ', h('b', {}, state.adventure_deck_size)),
    button(`Discards ${discards.length}`, () => dialog('The discard pile', smallCards(discards)),
      { class: 'quiet', 'data-key': 'discards', disabled: discards.length === 0 }),
  ];
}

/** @param {WoodScene} scene */
const legend = (scene) => componentsOf(scene).attacks
  .filter(({ ruleset }) => ruleset === scene.game.ruleset)
  .map(({ attack, summary }) => h('li', {}, art(attack), h('span', {}, h('b', {}, spoken(attack)), ` takes ${summary}`)));

/** @param {HTMLElement} root */
export function table(root) {
  const happenings = createHappenings(depict);
  const play = h('div', { class: 'stack' });
  const [top, key] = [h('div', { class: 'facts' }), h('ul', { class: 'legend' })];
  root.append(top, happenings.element, play, key);
  /** @type {Picks} */
  let picks = { items: [] };
  let decisionKey = '';

  /** @param {WoodScene} scene @param {number} [fresh] */
  function draw(scene, fresh = 0) {
    /** @param {Picks} next */
    const pick = (next) => {
      picks = next;
      draw(scene);
    };
    fill(play,
      h('ul', { class: 'landscape', 'aria-label': 'Landscape' }, landscape(scene, picks, pick, fresh)),
      h('div', { class: 'hand', role: 'group', 'aria-label': 'Hand' }, hand(scene, picks, pick)),
      h('div', { class: 'decision' }, decision(scene, picks, pick)));
  }

  return (/** @type {WoodScene} */ scene) => {
    const { state, seat, recent } = scene;
    // In a storm the others act meanwhile, which must not undo what the viewer has picked.
    const now = JSON.stringify([state.turn, state.phase, state.players[seat ?? 0]?.hand]);
    if (now !== decisionKey) picks = { items: [] };
    decisionKey = now;
    root.dataset.phase = state.phase;
    fill(top, facts(scene));
    fill(key, legend(scene));
    happenings.show(scene);
    draw(scene, recent.at(-1)?.outcomes.filter(({ type }) => type === 'card_revealed').length);
  };
}
