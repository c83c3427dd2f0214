// What the cards that a player has picked can do. The listed actions are only ever filtered, so
// the page needs no idea of what makes a set.

/** @import { Offer, Schemas } from '../types.js' */

/** @typedef {Extract<Schemas['DragonwoodAction'], {type: 'capture'}>} Capture */
/** @typedef {{action: Capture, odds: number}} Attempt */
/** @typedef {{place: number, target: Capture['target'], attack: Capture['attack']}} Aim */

/**
 * @typedef {object} Picks
 * @property {string[]} cards
 * @property {string[]} use The enhancements to spend.
 * @property {Aim} [aim]
 * @property {boolean} [suggested] The page picked the cards, and so may pick others.
 * @property {boolean} [drawing]
 * @property {import('./orders.js').Drawing} [ordering] The standing order that is being chosen.
 */

/** @type {Picks} */
export const NOTHING = { cards: [], use: [] };

/** @param {Offer[]} offers @returns {Attempt[]} */
export const attemptsIn = (offers) =>
  offers.flatMap(({ action, odds = 0 }) => (action.type === 'capture' ? [{ action, odds }] : []));

/** @param {string[]} all @param {string[]} some */
const holds = (all, some) => some.every((item) => all.includes(item));

/** @param {string[]} a @param {string[]} b */
const same = (a, b) => a.length === b.length && holds(a, b);

/** The cards that could be added to the picked ones. @param {Attempt[]} attempts @param {Picks} picks @returns {Set<string>} */
export const fitting = (attempts, { cards }) =>
  new Set(attempts.flatMap(({ action }) => (holds(action.cards, cards) ? action.cards : [])));

/** @param {Attempt[]} attempts @param {Picks} picks */
export const madeBy = (attempts, { cards, use }) =>
  attempts.filter(({ action }) => same(action.cards, cards) && same(action.use ?? [], use));

/** @param {Attempt[]} attempts @param {Aim | undefined} aim */
export const aimedAt = (attempts, aim) =>
  attempts.filter(({ action }) => action.target === aim?.target && action.attack === aim.attack);

/**
 * What pressing an attack would try: the player's own cards if they make it, or else the best ones.
 * An enhancement is spent only if it was picked, or if there is no other way.
 * @param {Attempt[]} attempts @param {Picks} picks @param {Aim} aim
 * @returns {{attempt: Attempt | undefined, picks: Picks}}
 */
export function aimAt(attempts, picks, aim) {
  const open = aimedAt(attempts, aim).sort((a, b) => b.odds - a.odds || a.action.cards.length - b.action.cards.length);
  const [own] = picks.suggested || picks.cards.length === 0 ? [] : madeBy(open, picks);
  /** @param {string[]} use */
  const spending = (use) => open.find(({ action }) => same(action.use ?? [], use));
  const attempt = own ?? spending(picks.use) ?? spending([]) ?? open[0];
  return { attempt, picks: { cards: attempt?.action.cards ?? [], use: attempt?.action.use ?? [], aim, suggested: !own } };
}

/** @param {string[]} items @param {string} item */
export const toggled = (items, item) => (items.includes(item) ? items.filter((it) => it !== item) : [...items, item]);
