// Dragonwood's news: draws, dice and storms.

import { nameOf } from '../api/games.js';
import { art, die, noun } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { spoken } from '../ui/words.js';
import { faceOf, smallCards, trophy } from './cards.js';

/** @import { GameEvent, Outcome, Report } from '../types.js' */
/** @import { WoodScene } from './cards.js' */

/** @param {WoodScene} scene @param {Outcome} it @param {GameEvent} event @returns {Report | false} */
export function report(scene, it, event) {
  switch (it.type) {
    case 'card_drawn': {
      // One line tells of all that a reload brought. The deal and a sunny day need none.
      const cards = event.outcomes.flatMap((other) => (other.type === 'card_drawn' ? [other] : []));
      if (event.type !== 'acted' || event.action.type !== 'reload' || it !== cards[0]) return false;
      const seen = cards.flatMap(({ card }) => card ?? []);
      const lucky = event.outcomes.some(({ type }) => type === 'ladybug_drawn') && [' with a ', noun('ladybug')];
      return { seat: it.seat, content: ['drew ', seen.length > 0 ? smallCards(seen) : cards.length === 1 ? 'a card' : `${cards.length} cards`, lucky] };
    }
    case 'attack_rolled': {
      const { name, points } = faceOf(scene, it.target);
      const dice = it.dice.map((face, i) => (it.reroll?.die === i ? [h('s', {}, die(face, i)), die(it.reroll.face, 6)] : die(face, i)));
      return {
        seat: it.seat,
        content: [
          h('b', { class: ['outcome', it.hit ? 'won' : 'lost'] }, it.hit ? 'captured' : 'missed'), ` the ${name}`,
          it.hit && points > 0 && h('b', { class: 'outcome won' }, ` +${points}`), ' ',
          h('span', { class: 'roll working', title: `${spoken(it.attack)} with ${it.cards.map(spoken).join(', ')}` },
            art(it.attack), it.use.map((id) => trophy(scene, id)), dice, it.bonus > 0 && ` +${it.bonus}`, ` = ${it.total}, needing ${it.needed}`),
        ],
      };
    }
    case 'card_discarded':
      return { seat: it.seat, content: ['discarded ', smallCards([it.card])], minor: true };
    case 'event_revealed': {
      const { name, effect } = faceOf(scene, it.card);
      return { content: [art(it.card), h('b', {}, `${name}!`), h('span', { class: 'working' }, ` ${effect}`)] };
    }
    case 'gift_passed':
      return it.receiver === scene.seat && it.card !== null &&
        { content: ['The wind brought ', smallCards([it.card]), ' from ', h('bdi', {}, nameOf(scene.game, it.seat))] };
    case 'last_round_announced':
      return { content: 'The last round has come.', alarm: `The last round: the game ends with turn ${it.last_turn}.` };
    default:
      return false;
  }
}
