// Dragonwood, taught a little at a time.

import { glossary } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { listed, spoken } from '../ui/words.js';
import { allowsSpell, attacksOf, componentsOf, faceOf, isDragon, smallCards } from './cards.js';
import { ONCE_ONLY } from './hand.js';
import { attemptsIn } from './picks.js';

/** @import { Hint } from '../types.js' */
/** @import { WoodScene } from './cards.js' */

/** @param {WoodScene} scene @returns {Hint[]} */
export function hints(scene) {
  const { state, game, seat } = scene;
  const attempts = attemptsIn(scene.offers);
  const turn = attempts.length > 0;
  const held = state.players[seat ?? 0]?.enhancements ?? [];
  const rulebook = game.ruleset === 'rulebook';
  /** @type {[string, boolean, string | false][]} */
  const all = [
    ['goal', true, 'Capture creatures for the points in their gold circles. The most points wins. Each turn, attack a card or draw one.'],
    ['dice', turn, 'An attack rolls a die for each card of a set, and must reach its number. The % is your chance. If all are low, draw.'],
    ['sets', turn, `Collect sets. ${attacksOf(scene).map(({ attack, summary }) => `${spoken(attack)} takes ${summary}.`).join(' ')}`],
    ['enhancements', turn && state.landscape.some((id) => faceOf(scene, id).kind === 'enhancement'),
      'A card with no gold circle is an enhancement, which helps you capture creatures. Press any picture to read its card.'],
    ['once', turn && held.some((id) => ONCE_ONLY[id]), 'An enhancement in your hand works once. Pick it along with an attack on a creature, and watch the chance rise.'],
    ['spell', attempts.some(({ action }) => action.attack === 'dragon_spell'), allowsSpell(scene) &&
      'A dragon spell takes a run of three in one colour, and needs 6 on two dice. The three cards are lost even on a miss.'],
    [`end-${game.ruleset}`, turn && (state.landscape.some(isDragon) || state.turn.number > 12),
      `The game ends when both dragons are captured, or ${rulebook ? 'a round after the last pass through the Adventure deck' : 'the deck runs out'}.`],
    ['most', turn && state.players.some(({ creatures }) => creatures.length > 0), rulebook &&
      'Whoever has the most creatures gets 3 more points, or 2 each if that is shared. The scores shown include them.'],
  ];
  return all.flatMap(([id, due, text]) => (text ? [{ id: `dragonwood-${id}`, due, text }] : []));
}

/** @param {WoodScene} scene */
export function key(scene) {
  const { title, state } = scene;
  return [
    glossary([
      ['cards', 'Your hand', `holds at most ${componentsOf(scene).hand_limit} cards. Each die shows one of ${listed(title.die.map(String))}.`],
      ['ladybug', 'A ladybug', 'is swapped at once for more cards.'],
    ]),
    h('p', {}, `The Adventure deck has ${state.adventure_deck_size} cards left, and the discard pile has ${state.discard_pile.length}.`),
    smallCards(state.discard_pile),
  ];
}
