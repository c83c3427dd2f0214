// A fight, a step at a time: first the swords, then the herbs and gold.

import { nameOf } from '../api/games.js';
import { art, die, seatMark } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { percent } from '../ui/words.js';

/** @import { Action, Schemas } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { LandScene } from './geometry.js' */

/** @typedef {Schemas['AdventureLandFight']} Fight */

/** @param {number[]} bonuses */
export const swords = (bonuses) => bonuses.map((bonus) => h('span', { class: 'tally' }, art('sword'), `+${bonus}`));

/** @param {Action} action @param {Fight} fight @returns {[string, Child] | null} Its name, and its face. */
function wording(action, { dice }) {
  switch (action.type) {
    case 'fight':
      return action.swords.length === 0
        ? ['Use no swords', 'No swords']
        : [`Use swords of ${action.swords.map((bonus) => `+${bonus}`).join(', ')}`, swords(action.swords)];
    case 'spend_herb':
      return [`Spend a herb for ${action.value} strength`, [art('herb'), `Herb: +${action.value}`]];
    case 'spend_gold':
      return ['Spend a gold for 1 strength', [art('gold'), 'Gold: +1']];
    case 'reroll':
      return [`Spend a gold to roll die ${action.die + 1} again`, [art('gold'), 'Reroll', die(dice[action.die] ?? 0)]];
    case 'give_up':
      return ['Give up, and lose the party', 'Give up'];
    default:
      return null;
  }
}

/** @param {LandScene} scene @param {Fight} fight */
export function fightPanel({ game, state, offers, act }, fight) {
  const { seat, cell, strength, needed } = fight;
  // The cheapest of equal chances comes first.
  const size = (/** @type {Action} */ action) => (action.type === 'fight' ? action.swords.length : 0);
  const ranked = [...offers].sort((a, b) => (b.odds ?? -1) - (a.odds ?? -1) || size(a.action) - size(b.action));
  const choices = ranked.map(({ action, odds }) => {
    const [name, face] = wording(action, fight) ?? [];
    const chance = odds === undefined ? '' : percent(odds);
    return name && h('button', {
      class: ['choice', action.type === 'give_up' && 'danger'],
      'aria-label': chance ? `${name}: odds ${chance}` : name,
      'data-key': name,
      onclick: () => act(action),
    }, face, chance && h('b', { class: 'odds' }, chance));
  });
  const step = state.phase === 'swords'
    ? 'Step 1: commit swords. Each rolls a die, and adds its bonus.'
    : `Step 2: spend herbs and gold. The party is ${needed - strength} short.`;
  return h('section', { class: 'fight', 'aria-label': 'Fight' },
    h('h3', {}, h('bdi', {}, nameOf(game, seat)), ` fights at ${cell}`),
    h('div', { class: 'duel' }, seatMark(seat), h('b', {}, strength),
      h('meter', { max: needed, value: strength, 'aria-label': 'The party’s strength against the creature’s' }),
      h('b', {}, needed), art('creature')),
    fight.dice.length > 0 && h('div', { class: 'row' }, swords(fight.swords), fight.dice.map(die)),
    h('p', {}, step),
    h('div', { class: 'choices' }, choices));
}
