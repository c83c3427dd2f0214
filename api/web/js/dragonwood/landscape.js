// The cards that can be captured, each with the odds of every attack on it.

import { art, glossary } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { dialog } from '../ui/feedback.js';
import { count, percent, spoken } from '../ui/words.js';
import { allowsSpell, attacksOf, faceOf, isDragon, neededFor, setFor, worthOf } from './cards.js';
import { aimAt, attemptsIn } from './picks.js';

/** @import { Pick, Schemas } from '../types.js' */
/** @import { WoodCard, WoodScene } from './cards.js' */
/** @import { Picks } from './picks.js' */

/** @param {WoodScene} scene @param {WoodCard} target @returns {Schemas['DragonwoodAttack'][]} */
const attacksOn = (scene, target) =>
  [...attacksOf(scene).map(({ attack }) => attack), ...(allowsSpell(scene) && isDragon(target) ? [/** @type {const} */ ('dragon_spell')] : [])];

/** @param {WoodScene} scene @param {WoodCard} target */
function explain(scene, target) {
  const { name, kind } = faceOf(scene, target);
  const nature = kind === 'creature' ? 'A creature:' : 'An enhancement. It scores nothing, but helps against creatures.';
  return dialog(name, [
    h('div', { class: ['portrait', kind] }, art(target)),
    h('p', {}, `${nature} ${worthOf(scene, target)}`),
    glossary(attacksOn(scene, target).map((attack) =>
      [attack, spoken(attack), `takes ${setFor(scene, attack)}, and must roll ${neededFor(scene, target, attack)} or more.`])),
  ]);
}

/**
 * @param {WoodScene} scene @param {Picks} picks @param {Pick<Picks>} pick
 * @param {number} fresh How many of the cards have only just been turned.
 */
export function landscape(scene, picks, pick, fresh) {
  const attempts = attemptsIn(scene.offers);
  const cards = scene.state.landscape;
  const ownCards = picks.cards.length > 0 && !picks.suggested;
  return cards.map((target, place) => {
    const { name, kind, points, effect } = faceOf(scene, target);

    /** @param {Schemas['DragonwoodAttack']} attack */
    function row(attack) {
      const { attempt, picks: aimed } = aimAt(attempts, picks, { place, target, attack });
      const [needed, other] = [neededFor(scene, target, attack), ownCards && aimed.suggested];
      const odds = attempt ? `, ${percent(attempt.odds)} odds${other ? ' with other cards' : ''}` : '';
      const word = attack === 'dragon_spell' ? 'Spell' : spoken(attack);
      return h('button', {
        class: ['attack', Boolean(attempt?.odds) && !other && 'open'],
        'data-key': `${place}-${attack}`,
        'data-lit': Boolean(attempt?.odds),
        'aria-pressed': picks.aim?.place === place && picks.aim.attack === attack,
        'aria-label': `${name}: ${word} ${needed}${odds}`,
        vars: { odds: attempt?.odds ?? 0 },
        onclick: () => pick(aimed),
      }, art(attack), h('span', { class: 'name' }, word), ' ', h('b', {}, needed), ' ',
      attempt && !other && h('span', { class: 'odds' }, percent(attempt.odds)));
    }

    const classes = ['wood-card', kind, isDragon(target) && 'dragon', place >= cards.length - fresh && 'fresh', picks.aim?.place === place && 'aimed'];
    return h('div', { class: classes, 'data-card': target },
      h('button', { class: 'face', 'data-key': `${place}-face`, 'aria-haspopup': 'dialog', onclick: () => explain(scene, target) },
        h('span', { class: 'picture' }, art(target)),
        h('span', { class: 'caption' }, h('b', {}, name), effect && h('small', {}, effect)),
        points > 0 && h('b', { class: 'points', role: 'img', 'aria-label': count(points, 'point') }, points)),
      h('div', { class: 'attacks' }, attacksOn(scene, target).map(row)));
  });
}
