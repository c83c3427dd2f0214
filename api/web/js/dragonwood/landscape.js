// The cards that can be captured, each with the odds of every attack on it.

import { art } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { percent, spoken } from '../ui/words.js';
import { faceOf, landscapeCard } from './cards.js';
import { aimedAt, attemptsIn, itemsOf, onShow } from './picks.js';

/** @import { WoodScene } from './cards.js' */
/** @import { Picks } from './picks.js' */

const PRINTED = /** @type {const} */ (['strike', 'stomp', 'scream']);

/**
 * @param {WoodScene} scene @param {Picks} picks @param {(picks: Picks) => void} pick
 * @param {number} fresh How many of the cards have only just been turned.
 */
export function landscape(scene, picks, pick, fresh) {
  const attempts = attemptsIn(scene.offers);
  const shown = onShow(attempts, picks.items);
  const cards = scene.state.landscape;
  return cards.map((target, place) => {
    const face = faceOf(scene, target);

    /** @param {string} attack @param {number | null} [needed] */
    function row(attack, needed) {
      const aim = { target, attack };
      const attempt = aimedAt(shown, aim);
      const terms = [needed && `needs ${needed}`, attempt && `odds ${percent(attempt.odds)}`].filter(Boolean);
      return h('button', {
        class: ['attack', attempt?.odds === 0 && 'hopeless'],
        'data-key': `${place}-${attack}`,
        disabled: !attempt,
        'aria-pressed': Boolean(attempt && aimedAt([attempt], picks.aim)) && cards.indexOf(target) === place,
        'aria-label': `${spoken(attack)} ${face.name}: ${terms.join(', ')}`,
        vars: { odds: attempt?.odds ?? 0 },
        onclick: () => attempt && pick({ items: itemsOf(attempt), aim }),
      }, art(attack), h('span', { class: 'name' }, needed ? spoken(attack) : 'Spell'), needed && h('b', {}, needed),
      attempt && h('span', { class: 'odds' }, percent(attempt.odds)));
    }

    const spell = aimedAt(attempts, { target, attack: 'dragon_spell' }) && row('dragon_spell');
    const rows = [PRINTED.map((attack) => row(attack, face[attack])), spell];
    return landscapeCard(scene, target, rows, place >= cards.length - fresh);
  });
}
