// Dice, events and storms, as they happen.

import { nameOf } from '../api/games.js';
import { happening } from '../game/happenings.js';
import { art, die } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { count, spoken } from '../ui/words.js';
import { faceOf, smallCards, trophy } from './cards.js';

/** @import { Outcome } from '../types.js' */
/** @import { WoodScene } from './cards.js' */

/** @param {WoodScene} scene @param {Outcome} it */
export function depict(scene, it) {
  /** @param {number} seat */
  const who = (seat) => h('bdi', {}, nameOf(scene.game, seat));
  switch (it.type) {
    case 'attack_rolled':
      return happening(art(it.target), [who(it.seat), `: ${spoken(it.attack)} at ${faceOf(scene, it.target).name}`], [
        smallCards(it.cards), it.use.map((id) => trophy(scene, id)),
        it.dice.map((face, i) => (it.reroll?.die === i ? [h('s', {}, die(face, i)), die(it.reroll.face, 6)] : die(face, i))),
        it.bonus > 0 && h('b', {}, `+${it.bonus}`),
        h('b', { class: ['outcome', it.hit ? 'won' : 'lost'] }, `${it.hit ? 'Hit' : 'Miss'}: ${it.total} against ${it.needed}`),
      ]);
    case 'event_revealed':
      return happening(art(it.card), `${faceOf(scene, it.card).name}!`, faceOf(scene, it.card).effect, 'omen');
    case 'ladybug_drawn':
      return happening(art('ladybug'), [who(it.seat), ' finds a ladybug'], `It brings ${count(it.replacements, 'card')}.`);
    case 'gift_passed':
      return it.receiver === scene.seat && it.card &&
        happening(art('wind_storm'), ['The wind brings a card from ', who(it.seat)], smallCards([it.card]));
    case 'last_round_announced':
      return happening(art('cards'), 'The last round is coming', `The game ends with turn ${it.last_turn}.`, 'omen');
    default:
      return null;
  }
}
