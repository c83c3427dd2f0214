// Fights and floods, as they happen.

import { nameOf } from '../api/games.js';
import { happening } from '../game/happenings.js';
import { art, die } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { count } from '../ui/words.js';
import { swords } from './fight.js';
import { members } from './pieces.js';

/** @import { Outcome } from '../types.js' */
/** @import { LandScene } from './geometry.js' */

/** @param {{strength: number, needed: number}} fight */
const standing = ({ strength, needed }) => h('b', { class: 'outcome' }, `${strength} against ${needed}`);

/** @param {number} points */
const scored = (points) => points > 0 && h('b', { class: 'outcome won' }, `+${count(points, 'point')}`);

/** @param {LandScene} scene @param {Outcome} it */
export function depict(scene, it) {
  /** @param {string} picture @param {string} deed @param {import('../ui/dom.js').Child} detail @param {'omen'} [kind] */
  const did = (picture, deed, detail, kind) =>
    'seat' in it && happening(art(picture), [h('bdi', {}, nameOf(scene.game, it.seat)), ` ${deed}`], detail, kind);
  switch (it.type) {
    case 'creature_appeared':
      return happening(art('creature'), `A creature comes out at ${it.cell}`, `Its strength is ${it.strength}.`);
    case 'gold_taken':
      return did('gold', `finds gold at ${it.cell}`, scored(it.points));
    case 'herb_taken':
      return did('herb', `finds a herb at ${it.cell}`, [it.value !== null && `It is worth ${it.value}.`, scored(it.points)]);
    case 'sword_taken':
      return did('sword', `finds a sword at ${it.cell}`, [it.bonus !== null && `It adds ${it.bonus}.`, scored(it.points)]);
    case 'companion_joined':
      return did('companion', `is joined at ${it.cell}`, scored(it.points));
    case 'swords_committed':
      return it.dice.length > 0 && did('sword', 'rolls', [swords(it.swords), it.dice.map(die), standing(it)]);
    case 'die_rerolled':
      return did('gold', 'rolls again', [h('s', {}, die(it.was)), die(it.face), standing(it)]);
    case 'herb_spent':
      return did('herb', `spends a herb of ${it.value}`, standing(it));
    case 'gold_spent':
      return did('gold', 'spends a gold', standing(it));
    case 'fight_won':
      return did('creature', `wins at ${it.cell}`, [`Its strength was ${it.creature}.`, scored(it.points)]);
    case 'fight_lost':
      return did('creature', `is beaten at ${it.cell}`, `Lost: ${members(it)}.`, 'omen');
    case 'party_swept_away':
      return did('sprite', `is swept away at ${it.cell}`, `Lost: ${members(it)}.`, 'omen');
    default:
      return null;
  }
}
