// The viewer's hand, and the enhancements that can be spent with it.

import { art } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { adventureCard, faceOf } from './cards.js';
import { aimAt, attemptsIn, fitting, toggled } from './picks.js';

/** @import { Pick, Schemas } from '../types.js' */
/** @import { WoodScene } from './cards.js' */
/** @import { Picks } from './picks.js' */

/** What each once-only enhancement does, in words that fit on a card. @type {Record<string, string | undefined>} */
export const ONCE_ONLY = /** @satisfies {Record<Schemas['DragonwoodOnceOnly'], string>} */ ({
  friendly_bunny: '+1 die',
  lightning_bolt: '+4',
  charmed_potion: 'Wild',
});

/** @param {string} card */
const numberOf = (card) => Number(card.split('-')[1]);

/** @param {WoodScene} scene @param {Picks} picks @param {Pick<Picks>} pick */
export function hand(scene, picks, pick) {
  const { state, seat, offers } = scene;
  const player = seat === null ? undefined : state.players[seat];
  if (!player?.hand) return null;
  const { cards, use, aim } = picks;
  const attempts = attemptsIn(offers);
  const fits = fitting(attempts, picks);
  const parting = offers.some(({ action }) => 'card' in action);
  const drawn = scene.recent.flatMap(({ type, outcomes }) => (type === 'acted' ? outcomes : [])).flatMap((it) =>
    (it.type === 'card_drawn' || it.type === 'gift_passed' ? [it.card] : []));

  /** @param {string} card */
  const pickCard = (card) =>
    (attempts.length > 0 ? pick({ cards: toggled(cards, card), use, aim }, true) : pick({ cards: [card], use: [] }));

  /** @param {string} id */
  function pickBoost(id) {
    if (attempts.length === 0) return pick({ cards: [], use: [id] });
    const next = { cards, use: toggled(use, id), aim, suggested: picks.suggested };
    // Cards that the page picked may no longer be the best ones.
    const better = aim && picks.suggested && aimAt(attempts, next, aim).picks;
    return pick(better && better.use.length === next.use.length ? better : next, true);
  }

  return [
    player.hand.toSorted((a, b) => numberOf(a) - numberOf(b)).map((card) => adventureCard(card, {
      class: attempts.length > 0 && cards.length > 0 && !cards.includes(card) && (picks.suggested || !fits.has(card)) && 'unused',
      'data-note': card === player.gift ? 'gift' : drawn.includes(card) ? 'new' : null,
      'data-key': card,
      'data-lit': parting,
      'aria-pressed': cards.includes(card),
      onclick: () => pickCard(card),
    })),
    player.enhancements.filter((id) => ONCE_ONLY[id]).map((id) => {
      const { name, effect } = faceOf(scene, id);
      const named = { 'aria-label': `${name}, ${ONCE_ONLY[id]}. ${effect}`, 'data-key': id, 'aria-pressed': use.includes(id) };
      return h('button', { class: 'card boost', ...named, onclick: () => pickBoost(id) }, art(id), h('small', {}, ONCE_ONLY[id]));
    }),
    player.hand.length === 0 && h('p', { class: 'muted' }, 'No cards in hand.'),
  ];
}
