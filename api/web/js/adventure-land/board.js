// The map: a drawing, with a button over every space.

import { fill, h, svg } from '../ui/dom.js';
import { roving } from '../ui/roving.js';
import { SIDE, centreOf, componentsOf, placeOf, spacesOf } from './geometry.js';
import { spacesFor } from './moves.js';
import { spacesForPlan, stepsIn } from './orders.js';
import { describe, pieces } from './pieces.js';
import { terrain } from './terrain.js';
import { createZoom } from './zoom.js';

/** @import { Pick } from '../types.js' */
/** @import { Draft, LandScene } from './geometry.js' */

/** The chosen move, as an arrow that leaves both of its ends in sight. @param {Draft} draft */
function plan({ from, to }) {
  if (!from || !to) return null;
  const [[x, y], [endX, endY]] = [centreOf(from), centreOf(to)];
  const tip = endX - x + endY - y - 22;
  return svg('path', { class: 'plan', transform: `translate(${x} ${y}) rotate(${endY > y ? 90 : 0})`, d: `M16 -6H${tip - 22}v-12l22 18l-22 18v-12H16z` });
}

/** Moves that are ordered, or about to be, each with its number. @param {Draft[]} steps */
const ahead = (steps) => svg('g', { class: 'ahead' }, steps.map(plan), steps.map(({ to = '' }, i) =>
  svg('g', { transform: `translate(${centreOf(to)}) translate(-16 -16)` }, svg('circle', { r: 13 }), svg('text', {}, i + 1))));

export function createBoard() {
  const [land, route, tokens] = [svg('g'), svg('g'), svg('g')];
  const drawing = svg('svg', { 'aria-hidden': true }, land, tokens, route);
  const grid = h('div', { class: 'spots', role: 'grid', 'aria-label': 'Map' });
  const board = h('div', { class: 'board' }, drawing, grid);
  const viewport = h('div', { class: 'viewport' }, board);
  const [redraw, zoom] = [roving(grid), createZoom(viewport, board)];
  /** @type {Map<string, HTMLButtonElement>} */
  const spots = new Map();

  /** @param {LandScene} scene */
  function build(scene) {
    const { columns, rows } = componentsOf(scene);
    // A margin for the start spaces, and less of one for the letters and numbers.
    const [across, down] = [columns + 1.4, rows + 1.4];
    drawing.setAttribute('viewBox', `0 0 ${across * SIDE} ${down * SIDE}`);
    board.style.setProperty('--across', String(across));
    board.style.setProperty('--down', String(down));
    fill(land, terrain(scene));
    fill(grid, spacesOf(scene).map((row) => h('div', { role: 'row' }, row.map((space) => {
      const spot = h('button', { role: 'gridcell', 'data-key': space, vars: placeOf(space) });
      spots.set(space, spot);
      return spot;
    }))));
  }

  /** Pans a zoomed map to a space. `scrollIntoView` would move the page too. @param {HTMLElement | undefined} spot */
  function reveal(spot) {
    if (!spot) return;
    const [cell, view] = [spot.getBoundingClientRect(), viewport.getBoundingClientRect()];
    viewport.scrollBy(
      Math.min(0, cell.left - view.left) + Math.max(0, cell.right - view.right),
      Math.min(0, cell.top - view.top) + Math.max(0, cell.bottom - view.bottom));
  }

  return {
    element: h('div', { class: 'field-of-play' }, viewport),
    zoomButtons: zoom,

    /** @param {LandScene} scene */
    lay(scene) {
      if (spots.size === 0) build(scene);
      fill(tokens, pieces(scene));
      for (const [space, spot] of spots) spot.title = describe(scene, space);
      const latest = scene.recent.at(-1)?.outcomes.findLast((it) => it.type === 'party_moved');
      reveal(spots.get(scene.state.fight?.cell ?? latest?.to ?? ''));
    },

    /** @param {LandScene} scene @param {Draft} draft @param {Pick<Draft>} pick */
    offer(scene, draft, pick) {
      const partOf = draft.plan ? spacesForPlan(scene, draft, draft.plan) : spacesFor(scene, draft);
      fill(route, plan(draft), ahead(draft.plan ?? stepsIn(scene.ordered ?? [])));
      redraw(() => spots.forEach((spot, space) => {
        const { role, lit = false, next } = partOf(space);
        spot.className = role ?? (space === draft.asked ? 'asked' : '');
        spot.ariaLabel = `${{ origin: 'Pick the party at ', destination: 'Move to ', none: '' }[role ?? 'none']}${spot.title}`;
        spot.ariaSelected = String(space === draft.from || space === draft.to);
        spot.toggleAttribute('data-lit', lit);
        spot.onclick = () => pick(next, Boolean(draft.plan));
      }));
    },
  };
}
