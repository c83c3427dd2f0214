// What the cards that a player has picked can do. The listed actions are only ever filtered, so
// the page needs no idea of what makes a set.

/** @import { Offer, Schemas } from '../types.js' */

/** @typedef {Extract<Schemas['DragonwoodAction'], {type: 'capture'}>} Capture */
/** @typedef {{action: Capture, odds: number}} Attempt */

/**
 * @typedef {object} Picks
 * @property {string[]} items Cards of the hand, and enhancements to spend.
 * @property {{target: string, attack: string}} [aim]
 */

/** @param {Offer[]} offers @returns {Attempt[]} */
export const attemptsIn = (offers) =>
  offers.flatMap(({ action, odds = 0 }) => (action.type === 'capture' ? [{ action, odds }] : []));

/** @param {Attempt} attempt @returns {string[]} */
export const itemsOf = ({ action }) => [...action.cards, ...(action.use ?? [])];

/** The attempts that use all of `items`, and perhaps more. @param {Attempt[]} attempts @param {string[]} items */
export const including = (attempts, items) =>
  attempts.filter((attempt) => items.every((item) => itemsOf(attempt).includes(item)));

/** @param {Attempt[]} attempts @param {string[]} items */
export const madeBy = (attempts, items) =>
  including(attempts, items).filter((attempt) => itemsOf(attempt).length === items.length);

/**
 * The attempts to show, best first: those that the picks make or, with nothing picked, all that
 * spend no enhancement.
 * @param {Attempt[]} attempts @param {string[]} items
 */
export const onShow = (attempts, items) =>
  (items.length > 0 ? madeBy(attempts, items) : attempts.filter(({ action }) => !action.use?.length))
    .sort((a, b) => b.odds - a.odds || a.action.cards.length - b.action.cards.length);

/** @param {Attempt[]} attempts @param {Picks['aim']} aim */
export const aimedAt = (attempts, aim) =>
  attempts.find(({ action }) => action.target === aim?.target && action.attack === aim.attack);
