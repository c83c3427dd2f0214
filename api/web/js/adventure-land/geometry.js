// Where things lie on the drawn board. Column and row 0 are the margins, which hold the start spaces.

/** @import { Scene, Schemas } from '../types.js' */

/** @typedef {Scene<Schemas['AdventureLandState']>} LandScene */

/** The side of a cell, in the drawing's units. */
export const SIDE = 60;

/** @param {number} column */
export const letterOf = (column) => String.fromCharCode(64 + column);

/** @param {string} letter */
const columnOf = (letter) => letter.charCodeAt(0) - 64;

/** @param {string} space A cell, or a start space. */
export function placeOf(space) {
  const [edge, line = ''] = space.split('-');
  if (edge === 'west') return { column: 0, row: Number(line) };
  if (edge === 'north') return { column: columnOf(line), row: 0 };
  return { column: columnOf(space), row: Number(space.slice(1)) };
}

/** @param {string} space @returns {[number, number]} */
export function centreOf(space) {
  const { column, row } = placeOf(space);
  return [(column + 0.5) * SIDE, (row + 0.5) * SIDE];
}

/** @param {LandScene} scene */
export const componentsOf = ({ title }) => /** @type {Schemas['AdventureLandComponents']} */ (title.components);

/** @param {LandScene} scene @param {number} column @param {number} row */
export const terrainAt = (scene, column, row) =>
  componentsOf(scene).terrains.find(({ letter }) => letter === scene.state.map[row - 1]?.[column - 1])?.id;
