// The viewer's hand, and the buttons that commit to an action.

import { art } from '../ui/art.js';
import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { listed, percent, spoken } from '../ui/words.js';
import { adventureCard, faceOf } from './cards.js';
import { aimedAt, attemptsIn, including, itemsOf, madeBy } from './picks.js';

/** @import { Schemas } from '../types.js' */
/** @import { WoodScene } from './cards.js' */
/** @import { Picks } from './picks.js' */

/** @type {Partial<Record<Schemas['DragonwoodPhase'], string>>} */
const DEMANDS = {
  miss: 'You missed. Pick a card to discard.',
  hand_limit: 'Your hand is over the limit. Pick a card to discard.',
  thunder_storm: 'A thunder storm! Pick a card to discard.',
  wind_storm: 'A wind storm! Pick a card to give away.',
};

/** @param {string} card */
const numberOf = (card) => Number(card.split('-')[1]);

/** @param {WoodScene} scene @param {Picks} picks @param {(picks: Picks) => void} pick */
export function hand(scene, { items, aim }, pick) {
  const { state, seat, offers } = scene;
  const player = seat === null ? undefined : state.players[seat];
  if (!player?.hand) return null;
  const attempts = attemptsIn(offers);
  const fitting = new Set(including(attempts, items).flatMap(itemsOf));
  const drawn = scene.recent.flatMap(({ outcomes }) => outcomes).flatMap((it) =>
    (it.type === 'card_drawn' || it.type === 'gift_passed' ? [it.card] : []));

  /** @param {string} item */
  function toggle(item) {
    const others = state.phase === 'turn' ? items : [];
    const next = items.includes(item) ? items.filter((it) => it !== item) : [...others, item];
    return { 'aria-pressed': items.includes(item), 'data-key': item, onclick: () => pick({ items: next, aim }) };
  }

  /** @param {string} item */
  const fit = (item) => attempts.length > 0 && !items.includes(item) && !fitting.has(item) && 'misfit';
  const spendable = new Set(attempts.flatMap(({ action }) => action.use ?? []));
  return [
    player.hand.toSorted((a, b) => numberOf(a) - numberOf(b)).map((card) => adventureCard(card, {
      class: fit(card),
      'data-note': card === player.gift ? 'gift' : drawn.includes(card) && drawn.length < player.hand_size ? 'new' : null,
      ...(offers.length > 0 && toggle(card)),
    })),
    [...spendable].map((id) => {
      const { name, effect } = faceOf(scene, id);
      return h('button', { class: ['card', 'boost', fit(id)], 'aria-label': `${name}. ${effect}`, ...toggle(id) },
        art(id), h('small', {}, effect));
    }),
    player.hand.length === 0 && h('p', { class: 'muted' }, 'No cards in hand.'),
  ];
}

/** @param {WoodScene} scene @param {Picks} picks @param {(picks: Picks) => void} pick */
export function decision(scene, { items, aim }, pick) {
  const { offers, state, act } = scene;
  if (offers.length === 0) return null;
  const demand = DEMANDS[state.phase];
  if (demand) {
    const chosen = offers.find(({ action }) => 'card' in action && action.card === items[0]);
    const verb = state.phase === 'wind_storm' ? 'Give' : 'Discard';
    return [h('p', {}, demand),
      button(verb, () => chosen && act(chosen.action), { class: 'primary', disabled: !chosen })];
  }
  const made = madeBy(attemptsIn(offers), items);
  const attacks = [...new Set(made.map(({ action }) => `a ${spoken(action.attack)}`))];
  const [chosen, reload] = [aimedAt(made, aim), offers.find(({ action }) => action.type === 'reload')];
  const advice = () => {
    if (items.length === 0) return 'Pick cards, or pick an attack to use your best cards for it.';
    if (!chosen) return made.length > 0 ? `That makes ${listed(attacks)}. Pick a target.` : 'That is not a set yet.';
    const { attack, target } = chosen.action;
    return `${spoken(attack)}: ${faceOf(scene, target).name}, with odds of ${percent(chosen.odds)}.`;
  };
  return [
    h('p', {}, advice()),
    items.length > 0 && button('Clear', () => pick({ items: [] })),
    reload && button('Draw a card', () => act(reload.action), { class: !chosen && 'primary' }),
    button('Roll', () => chosen && act(chosen.action), { class: 'primary', disabled: !chosen }),
  ];
}
