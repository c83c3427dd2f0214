// Where things lie on the drawn board. Column and row 0 are the margins, which hold the start spaces.

/** @import { Scene, Schemas } from '../types.js' */

/** @typedef {Scene<Schemas['AdventureLandState']>} LandScene */

/**
 * What the viewer has pressed.
 * @typedef {object} Draft
 * @property {string} [from]
 * @property {string} [to]
 * @property {boolean} [suggested] The page picked the party, and so may pick another.
 * @property {string} [asked] A space that was pressed to learn about it.
 * @property {string} [joiner] The party picked before, if it could merge into the one just pressed.
 * @property {boolean} [ending]
 * @property {Schemas['AdventureLandMoveAction'][]} [plan] The moves to order, while the viewer plans ahead of their turn.
 * @property {string} [choice] In a fight, by its name.
 * @property {boolean} [allSwords]
 */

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

/** @param {LandScene} scene @param {string} space */
export function terrainOf(scene, space) {
  const { column, row } = placeOf(space);
  return terrainAt(scene, column, row);
}

/** @param {LandScene} scene */
export const startsOf = (scene) => componentsOf(scene).setups.find(({ seats }) => seats === scene.game.seats)?.start_spaces ?? [];

/** Every start space and cell, in rows from the north. @param {LandScene} scene */
export function spacesOf(scene) {
  const cells = scene.state.map.map((letters, row) => [...letters].map((_, column) => `${letterOf(column + 1)}${row + 1}`));
  return [[], ...cells].map((line, row) => [...startsOf(scene).filter((start) => placeOf(start).row === row), ...line]);
}
