// The chance of winning a whole fight. The API gives only the chance that one roll wins it.
//
// Herbs and gold can be spent once the dice have fallen, so a fight is sure when they cover what the
// party is short of. Until then the best use of a gold is to roll the lowest die again.

/**
 * What a fight can still draw on.
 * @typedef {object} Reserve
 * @property {number[]} faces Of a die.
 * @property {number[]} herbs
 * @property {number} gold
 */

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * The chance of winning for a player who spares nothing.
 * @param {Reserve} reserve
 * @param {number} short How much strength the party lacks, with `dice` counted.
 * @param {number[]} dice Those that have been rolled.
 * @param {number} [toRoll] How many more are rolled at no cost.
 */
export function chance({ faces, herbs, gold }, short, dice, toRoll = 0) {
  const needed = short + sum(dice) - sum(herbs);
  /** @type {Map<string, number>} */
  const known = new Map();

  /** @param {number[]} shown Lowest first. @param {number} rolls @param {number} coins @returns {number} */
  function from(shown, rolls, coins) {
    if (rolls === 0) {
      if (sum(shown) + coins >= needed) return 1;
      return coins > 0 && shown.length > 0 ? from(shown.slice(1), 1, coins - 1) : 0;
    }
    const key = `${shown} ${rolls} ${coins}`;
    const odds = known.get(key) ?? sum(faces.map((face) => from(rising([...shown, face]), rolls - 1, coins))) / faces.length;
    known.set(key, odds);
    return odds;
  }
  return from(rising(dice), toRoll, gold);
}

/** @param {number[]} numbers */
const rising = (numbers) => numbers.toSorted((a, b) => a - b);

/** The chance of winning by committing some swords. @param {Reserve} reserve @param {number} short @param {number[]} swords */
export const chanceWith = (reserve, short, swords) => chance(reserve, short - sum(swords), [], swords.length);

/**
 * The cheapest way to make up a shortfall without dice: the least gold, and then the least herbs.
 * @param {Reserve} reserve @param {number} short
 * @returns {{herbs: number[], gold: number} | undefined}
 */
export function surePayment({ herbs, gold }, short) {
  const lacking = short - sum(herbs);
  if (lacking >= 0) return lacking <= gold ? { herbs, gold: lacking } : undefined;
  /** The fewest herbs for each total. @type {Map<number, number[]>} */
  const totals = new Map([[0, []]]);
  for (const herb of herbs) {
    for (const [total, used] of [...totals]) {
      if (used.length + 1 < (totals.get(total + herb)?.length ?? Infinity)) totals.set(total + herb, [...used, herb]);
    }
  }
  return { herbs: totals.get(Math.min(...[...totals.keys()].filter((total) => total >= short))) ?? herbs, gold: 0 };
}

/**
 * The choices of swords that differ: for each number of them, the weakest set that does as well as
 * any, if it does better than fewer swords. The likeliest comes first.
 * @template {{swords: number[], win: number, roll: number}} Choice
 * @param {Choice[]} choices
 */
export function worthOffering(choices) {
  const ranked = choices.toSorted((a, b) =>
    a.swords.length - b.swords.length || b.win - a.win || b.roll - a.roll || sum(a.swords) - sum(b.swords));
  /** @type {Choice[]} */
  const kept = [];
  for (const choice of ranked) {
    if (!kept.some(({ win, roll }) => win >= choice.win && roll >= choice.roll)) kept.unshift(choice);
  }
  return kept;
}
