// A fight, a step at a time: first the swords, then the herbs and gold.

import { nameOf } from '../api/games.js';
import { art, die, seatMark } from '../ui/art.js';
import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { count, listed, percent } from '../ui/words.js';
import { chance, chanceWith, surePayment, worthOffering } from './odds.js';
import { members } from './pieces.js';

/** @import { Action, Ask, Child, Move, Offer, Pick, Schemas } from '../types.js' */
/** @import { Draft, LandScene } from './geometry.js' */

/** @typedef {Schemas['AdventureLandFight']} Fight */

/**
 * @typedef {object} Choice
 * @property {Move} move
 * @property {Child} [face]
 * @property {number} [win] The chance of winning the fight after it. Giving up has none, and no face.
 * @property {string} [aside] What tells it from others with that chance.
 * @property {string} detail
 */

/** @param {number[]} bonuses */
export const swords = (bonuses) => h('span', { class: 'tally' }, art('sword'), bonuses.map((bonus) => `+${bonus}`).join(' '));

/** @param {LandScene} scene */
export function reserveOf({ state, seat, title }) {
  const player = state.players[seat ?? 0];
  return { faces: title.die, herbs: player?.herbs ?? [], gold: player?.gold ?? 0 };
}

/** @param {number} win */
const prospect = (win) => (win === 1 ? 'You are sure to win' : win === 0 ? 'You cannot win' : `You win ${percent(win)} of the time`);

/** How much of a chance needs no more spending. @param {number} roll @param {number} win */
const byDice = (roll, win) => (roll >= win - 1e-9 ? undefined : roll > 0 ? `${percent(roll)} by dice` : 'if you pay');

/** @param {LandScene} scene @param {Fight} fight @param {boolean} all @returns {Choice[]} */
function swordChoices(scene, { needed, strength }, all) {
  const every = scene.offers.flatMap(({ action, odds = 0 }) => (action.type === 'fight'
    ? [{ action, swords: action.swords, roll: odds, win: chanceWith(reserveOf(scene), needed - strength, action.swords) }]
    : []));
  const fate = scene.game.ruleset === 'rulebook' ? 'The swords are used up.' : 'You keep the swords if you win.';
  const shown = all ? every.sort((a, b) => b.win - a.win || b.roll - a.roll || a.swords.length - b.swords.length) : worthOffering(every);
  return shown.map(({ action, swords: used, roll, win }) => {
    const bonuses = used.map((bonus) => `+${bonus}`).join(', ');
    const how = !byDice(roll, win) ? '.' : `, with herbs and gold${used.length > 0 ? `; ${percent(roll)} on the roll alone` : ''}.`;
    return {
      move: used.length > 0
        ? { actions: [action], name: `Fight with ${used.length > 1 ? 'swords' : 'a sword'} ${bonuses}`, verb: 'Roll', grave: win === 0 }
        : { actions: [action], name: 'Fight without swords', grave: win === 0 },
      face: used.length > 0 ? swords(used) : 'No swords',
      win,
      aside: byDice(roll, win),
      detail: `${prospect(win)}${how} ${used.length > 0 ? fate : ''}`,
    };
  });
}

/** Spends all that a sure win takes in one move, if that is more than one thing. @param {LandScene} scene @param {number} short @returns {Choice[]} */
function payOff(scene, short) {
  const { herbs = [], gold = 0 } = surePayment(reserveOf(scene), short) ?? {};
  /** @type {Action[]} */
  const actions = [...herbs.map((value) => ({ type: /** @type {const} */ ('spend_herb'), value })), ...Array(gold).fill({ type: 'spend_gold' })];
  const price = listed([herbs.length > 0 && `${count(herbs.length, 'herb')} (${herbs.join(', ')})`, gold > 0 && `${gold} gold`].flatMap((part) => part || []));
  return actions.length > 1 ? [{ move: { actions, name: 'Win now' }, face: 'Win now', win: 1, detail: `That spends ${price}.` }] : [];
}

/** @param {LandScene} scene @param {Fight} fight @returns {Choice[]} */
function spendingChoices(scene, { needed, strength, dice, cell, swords: committed }) {
  const [reserve, short] = [reserveOf(scene), needed - strength];
  const now = chance(reserve, short, dice);
  const poorer = { ...reserve, gold: reserve.gold - 1 };
  /** @param {number} added @param {number} win */
  const after = (added, win) => (added >= short ? 'That wins the fight.' : `That leaves you ${short - added} short. ${prospect(win)} from there.`);

  /** @param {number} added */
  const left = (added) => (added >= short ? 'enough' : `${short - added} short`);

  /** @param {Offer} offer @returns {Choice[]} */
  function choice({ action, odds = 0 }) {
    const actions = [action];
    switch (action.type) {
      case 'spend_herb': {
        const { value } = action;
        return [{ move: { actions, name: `Spend a herb of ${value}` }, face: [art('herb'), `+${value}`], win: now, aside: left(value), detail: after(value, now) }];
      }
      case 'spend_gold': {
        const win = chance(poorer, short - 1, dice);
        return [{ move: { actions, name: 'Spend a gold for 1' }, face: [art('gold'), '+1'], win, aside: left(1), detail: after(1, win) }];
      }
      case 'reroll': {
        const face = dice[action.die] ?? 0;
        // Equal dice are one choice, and the highest face can only get worse.
        if (dice.indexOf(face) !== action.die || face === Math.max(...reserve.faces)) return [];
        const win = chance(poorer, short + face, dice.toSpliced(action.die, 1), 1);
        const detail = `That costs a gold. ${prospect(win)}${byDice(odds, win) ? `; ${percent(odds)} on this roll alone` : ''}.`;
        return [{ move: { actions, name: `Roll the ${face} again`, verb: 'Roll' }, face: ['Reroll', die(face)], win, aside: byDice(odds, win), detail }];
      }
      default: {
        const party = scene.state.parties.find(({ at }) => at === cell);
        const loss = listed([party && members(party), committed.length > 0 && count(committed.length, 'sword')].flatMap((part) => part || []));
        const detail = `You lose ${loss}, and keep your herbs and gold.${now > 0 ? ` Fighting on, your chance is ${percent(now)}.` : ''}`;
        return [{ move: { actions, name: 'Give up', verb: 'Lose party', grave: true }, detail }];
      }
    }
  }
  /** @param {Choice} it */
  const merit = ({ win = 0, aside }) => win + Number(aside === left(short));
  return [...payOff(scene, short), ...scene.offers.flatMap(choice).sort((a, b) => merit(b) - merit(a))];
}

/** How a fight stands, for everyone to see. @param {LandScene} scene @param {Fight} fight */
export function duel({ game }, { seat, cell, strength, needed, dice, swords: committed }) {
  const words = `${nameOf(game, seat)} fights at ${cell}, with a strength of ${strength} against ${needed}`;
  return h('div', { class: 'duel', role: 'img', 'aria-label': words },
    seatMark(seat), h('b', {}, strength), dice.length > 0 && h('span', { class: 'roll' }, swords(committed), dice.map(die)),
    h('span', { class: 'gauge', vars: { share: strength / needed } }), h('b', {}, needed), art('creature'));
}

/** @param {LandScene} scene @param {Fight} fight @param {Draft} draft @param {Pick<Draft>} pick @returns {{buttons: Child, ask: Ask}} */
export function fightChoices(scene, fight, draft, pick) {
  const { state, offers, game } = scene;
  const [arming, short] = [state.phase === 'swords', fight.needed - fight.strength];
  const choices = arming ? swordChoices(scene, fight, Boolean(draft.allSwords)) : spendingChoices(scene, fight);
  const chosen = choices.find(({ move }) => move.name === draft.choice);
  const buttons = choices.map(({ move: { name }, face, win, aside }) => {
    if (win === undefined) return null;
    const parts = [h('span', { class: 'tally' }, face), h('small', { class: 'odds' }, `${percent(win)} to win`), ...(aside ? [h('small', {}, aside)] : [])];
    return h('button', {
      class: 'choice',
      // Voice control needs the name to have the words that are seen.
      'aria-label': `${face === name ? '' : `${name}: `}${parts.map(({ textContent }) => textContent).join(', ')}`,
      'aria-pressed': name === draft.choice,
      'data-key': name,
      'data-lit': true,
      onclick: () => pick({ choice: name, allSwords: draft.allSwords }),
    }, parts.map((part) => [part, ' ']));
  });
  const best = Math.max(0, ...choices.map(({ win = 0 }) => win));
  const ambush = state.turn.seat !== fight.seat;
  const step = arming
    ? 'Choose swords: each rolls a die and adds its bonus.'
    : `You are ${short} short. ${best > 0 ? 'Spend herbs or gold, or give up.' : 'Nothing can make that up, so giving up saves your herbs and gold.'}`;
  const ask = {
    heading: ambush ? `Ambushed at ${fight.cell}!` : `Fight at ${fight.cell}`,
    detail: chosen?.detail ?? [ambush && ['It is ', h('bdi', {}, nameOf(game, state.turn.seat)), '’s turn, but a creature found you. '], step],
    move: chosen?.move,
    buttons: arming
      ? choices.length < offers.length && button(`All ${offers.length} choices`, () => pick({ allSwords: true }))
      : button('Give up', () => pick({ choice: 'Give up' }), { 'aria-pressed': draft.choice === 'Give up' }),
  };
  return { buttons, ask };
}
