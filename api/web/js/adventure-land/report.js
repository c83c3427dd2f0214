// Adventure Land's news: moves, finds, fights and floods.

import { die, noun } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { swords } from './fight.js';
import { members } from './pieces.js';

/** @import { Child, GameEvent, Outcome, Report } from '../types.js' */
/** @import { LandScene } from './geometry.js' */

/** @param {number} points */
const scored = (points) => points > 0 && h('b', { class: 'outcome won' }, ` +${points}`);

/** @param {string} cell */
const at = (cell) => h('span', { class: 'working' }, ` at ${cell}`);

/** @param {LandScene} scene @param {Outcome} it @param {GameEvent} event @returns {Report | false} */
export function report(scene, it, event) {
  /** @param {Child} content @param {string} [loss] Said to the player who suffered it. */
  const did = (content, loss) => 'seat' in it && { seat: it.seat, content, alarm: it.seat === scene.seat ? loss : undefined };
  /** A step of a fight. @param {Child} content */
  const step = (content) => 'seat' in it && { seat: it.seat, content, minor: true };
  /** @param {string} piece @param {{cell: string, points: number}} find @param {number | null} [value] */
  const took = (piece, { cell, points }, value = null) =>
    did([`took ${piece === 'gold' ? '' : 'a '}`, noun(piece), value !== null && (piece === 'herb' ? ` of ${value}` : ` (+${value})`), at(cell), scored(points)]);
  switch (it.type) {
    case 'party_moved': {
      // What the party met there names the cell, and says more.
      const next = event.outcomes[event.outcomes.indexOf(it) + 1];
      return !(next && 'seat' in next && 'cell' in next) && did(`moved to ${it.to}`);
    }
    case 'parties_merged':
      return did(`merged two parties at ${it.cell}`);
    case 'moves_passed':
      return did(it.by_choice ? 'ended the turn' : 'could not move');
    case 'gold_taken':
      return took('gold', it);
    case 'herb_taken':
      return took('herb', it, it.value);
    case 'sword_taken':
      return took('sword', it, it.bonus);
    case 'companion_joined':
      return took('companion', it);
    case 'fight_started':
      return it.strength < it.needed && step(['met a ', noun('creature'), ` of ${it.needed} at ${it.cell}`]);
    case 'swords_committed':
      return it.dice.length > 0 && step(['rolled ', h('span', { class: 'roll' }, it.dice.map(die), swords(it.swords))]);
    case 'die_rerolled':
      return step(['rerolled ', h('span', { class: 'roll' }, h('s', {}, die(it.was)), die(it.face))]);
    case 'herb_spent':
      return step(['spent a ', noun('herb'), ` of ${it.value}`]);
    case 'gold_spent':
      return step(['spent a ', noun('gold')]);
    case 'fight_won':
      return did([h('b', { class: 'outcome won' }, 'beat'), ' the ', noun('creature'), at(it.cell), scored(it.points)]);
    case 'fight_lost':
      return did([h('b', { class: 'outcome lost' }, 'lost a party'), ` in a fight at ${it.cell}`],
        `You lost ${members(it)} at ${it.cell}, to a creature of ${it.creature}.`);
    case 'party_swept_away':
      return did([h('b', { class: 'outcome lost' }, 'lost a party'), ' to the ', noun('sprite'), ` at ${it.cell}`],
        `You lost ${members(it)} at ${it.cell}: the water sprite swept down the river.`);
    case 'seat_out':
      return did('went out', 'You have no party that can move, so you take no more turns. You keep your score.');
    default:
      return false;
  }
}
