// The client's own arithmetic. The Adventure Land tests compare it with the engine's.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chance, chanceWith, sum, surePayment, worthOffering } from '../../api/web/js/adventure-land/odds.js';

const faces = [1, 2, 3, 4, 5, 6];

/**
 * Tries every action of the rules, in every order.
 * @param {number} short @param {number[]} dice @param {number[]} herbs @param {number} gold @returns {number}
 */
function bestPlay(short, dice, herbs, gold) {
  if (short <= 0) return 1;
  const rerolls = () => dice.map((was, i) => sum(faces.map((face) => bestPlay(short + was - face, dice.with(i, face), herbs, gold - 1))) / 6);
  return Math.max(0,
    ...herbs.map((herb, i) => bestPlay(short - herb, dice, herbs.toSpliced(i, 1), gold)),
    ...(gold > 0 ? [bestPlay(short - 1, dice, herbs, gold - 1), ...rerolls()] : []));
}

test('the chance of a fight is that of the best play', () => {
  for (const dice of [[], [1], [5], [6, 2], [3, 3], [4, 1, 6]]) {
    for (const herbs of [[], [3], [2, 4]]) {
      for (let gold = 0; gold <= 3; gold++) {
        for (let short = 1; short <= 13; short += 2) {
          const [found, best] = [chance({ faces, herbs, gold }, short, dice), bestPlay(short, dice, herbs, gold)];
          assert.ok(Math.abs(found - best) < 1e-12, JSON.stringify({ dice, herbs, gold, short, found, best }));
        }
      }
    }
  }
});

test('a sure win is exactly certain, with no die to roll or with any', () => {
  assert.equal(chanceWith({ faces, herbs: [4, 3], gold: 2 }, 9, []), 1);
  assert.equal(chanceWith({ faces, herbs: [4, 3], gold: 2 }, 10, []), 0);
  assert.equal(chanceWith({ faces, herbs: [2], gold: 1 }, 9, [0, 1, 2]), 1);
  assert.equal(chanceWith({ faces, herbs: [], gold: 0 }, 6, [2]), 1 / 2);
});

test('a shortfall is paid with the least gold, and then the least herbs', () => {
  const reserve = { faces, herbs: [2, 2, 3, 4], gold: 2 };
  assert.deepEqual([1, 4, 5, 11, 13, 14].map((short) => surePayment(reserve, short)), [
    { herbs: [2], gold: 0 },
    { herbs: [4], gold: 0 },
    { herbs: [2, 3], gold: 0 },
    { herbs: [2, 2, 3, 4], gold: 0 },
    { herbs: [2, 2, 3, 4], gold: 2 },
    undefined,
  ]);
});

test('of the choices of swords, only the cheapest that do better are offered', () => {
  const choices = [[], [0], [3], [0, 3], [3, 3], [0, 3, 3]].map((swords) => {
    const odds = chanceWith({ faces, herbs: [], gold: 0 }, 5, swords);
    return { swords, win: odds, roll: odds };
  });
  assert.deepEqual(worthOffering(choices).map(({ swords }) => swords), [[0, 3], [3], []]);
});
