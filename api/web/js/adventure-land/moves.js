// The buttons that lie over the board: the parties that can move, and where the picked one can go.

import { h } from '../ui/dom.js';
import { placeOf } from './geometry.js';
import { describe } from './pieces.js';

/** @import { LandScene } from './geometry.js' */

/** @param {LandScene} scene @param {string | undefined} picked @param {(space?: string) => void} pick */
export function moveButtons(scene, picked, pick) {
  const moves = scene.offers.flatMap(({ action }) => (action.type === 'move' ? [action] : []));
  const open = moves.filter(({ from }) => from === picked);

  /** @param {string} space @param {string} label @param {import('../ui/dom.js').Props} props */
  const spot = (space, label, props) =>
    h('button', { 'aria-label': label, title: label, 'data-key': space, vars: placeOf(space), ...props });

  // Destinations follow their party, so that Tab reaches them next.
  const starts = [...new Set(moves.map(({ from }) => from))].filter((from) => !open.some(({ to }) => to === from));
  return starts.map((from) => [
    spot(from, `Pick the party at ${describe(scene, from)}`,
      { class: 'origin', 'aria-pressed': from === picked, onclick: () => pick(from === picked ? undefined : from) }),
    (from === picked ? open : []).map((move) =>
      spot(move.to, `Move to ${describe(scene, move.to)}`, { class: 'destination', onclick: () => scene.act(move) })),
  ]);
}
