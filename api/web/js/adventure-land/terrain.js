// The land itself, which never changes during a game.

import { stamp } from '../ui/art.js';
import { svg } from '../ui/dom.js';
import { SIDE, centreOf, componentsOf, letterOf, startsOf, terrainAt } from './geometry.js';

/** @import { LandScene } from './geometry.js' */

/** @param {LandScene} scene */
export function terrain(scene) {
  const { columns, rows, terrains } = componentsOf(scene);
  const numbers = (/** @type {number} */ length) => Array.from({ length }, (_, i) => i + 1);
  const cells = numbers(rows).flatMap((row) => numbers(columns).map((column) =>
    ({ column, row, kind: terrainAt(scene, column, row), centre: centreOf(`${letterOf(column)}${row}`) })));

  /** Thick strokes between neighbours of one kind melt them into a region, or a river. @param {string} id */
  function region(id) {
    const own = cells.filter(({ kind }) => kind === id);
    const strokes = own.map(({ column, row, centre }) => {
      const [east, south, corner] = [[1, 0], [0, 1], [1, 1]].map(([x = 0, y = 0]) => terrainAt(scene, column + x, row + y) === id);
      if (east && south && corner) return `M${centre}h${SIDE}v${SIDE}h-${SIDE}z`;
      return `M${centre}h${east ? SIDE : 0}M${centre}v${south ? SIDE : 0}`;
    });
    const d = strokes.join('');
    return svg('g', { class: ['region', id] },
      svg('path', { class: 'shore', d }), svg('path', { d }),
      svg('g', { class: 'scenery' }, own.map(({ centre }) => stamp(id, ...centre, SIDE * 0.74))));
  }

  const [width, height] = [columns * SIDE, rows * SIDE];
  const grid = [
    numbers(columns - 1).map((column) => `M${(column + 1) * SIDE} ${SIDE}v${height}`),
    numbers(rows - 1).map((row) => `M${SIDE} ${(row + 1) * SIDE}h${width}`),
  ];
  return [
    startsOf(scene).map((space) => {
      const [x, y] = centreOf(space);
      return svg('rect', { class: 'camp', x: x - 27, y: y - 27, width: 54, height: 54, rx: 12 });
    }),
    svg('rect', { class: 'meadow', x: SIDE, y: SIDE, width, height, rx: 10 }),
    terrains.map(({ id }) => region(id)),
    svg('path', { class: 'grid', d: grid.flat().join('') }),
    numbers(columns).map((n) => svg('text', { class: 'axis', x: (n + 0.5) * SIDE, y: height + SIDE + 13 }, letterOf(n))),
    numbers(rows).map((n) => svg('text', { class: 'axis', x: width + SIDE + 13, y: (n + 0.5) * SIDE }, n)),
  ];
}
