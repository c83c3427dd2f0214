// Adventure Land, taught a little at a time.

import { glossary } from '../ui/art.js';
import { spoken } from '../ui/words.js';
import { componentsOf, terrainOf } from './geometry.js';

/** @import { Hint, Schemas } from '../types.js' */
/** @import { LandScene } from './geometry.js' */

/** @type {Record<Schemas['AdventureLandPieceKind'] | 'sprite', string>} */
export const USES = {
  herb: 'adds 2 to 4 to your strength in one fight.',
  sword: 'rolls a die in a fight, and adds a bonus of 0 to 3.',
  gold: 'is worth 2 points, or buys 1 strength or a reroll.',
  companion: 'joins the party, and adds 1 to its strength.',
  creature: 'blocks the way. Match its strength to score it, or lose the party.',
  sprite: 'swims to each new gold, and sweeps away every party on its way.',
};

/** @type {Record<Schemas['AdventureLandAdventure'], string>} */
const GOALS = {
  fellowship: 'The most points wins. Land on pieces to take them: gold is 2, creatures score, and each companion in a party scores more than the last.',
  magnificent: 'The most points at the end wins: 3 for each figure in your largest party, and more for creatures and for the gold, herbs and swords you still hold.',
  escape: 'The most points at the end wins. Have the most figures in each city, the most gold and the most creatures. Figures left outside cities cost points.',
};

/** What a space means for play. @param {LandScene} scene @param {string} space */
export function meaningOf(scene, space) {
  const { state } = scene;
  const kind = state.sprite === space ? 'sprite' : state.pieces.find(({ cell }) => cell === space)?.kind;
  if (kind) return `${kind === 'sprite' ? 'The' : 'A'} ${kind} ${USES[kind]}`;
  const city = state.adventure === 'escape' && state.cities.find(({ cells }) => cells.includes(space));
  if (city) return `The most figures in this city score ${city.points[0]}, the next ${city.points[1]} and the third ${city.points[2]}.`;
  const ground = componentsOf(scene).terrains.find(({ id }) => id === terrainOf(scene, space));
  if (!ground) return 'Each adventurer here enters the map along this line.';
  return state.turned.includes(space) ? 'Its card has been turned, so nothing more comes here.' : `A ${ground.piece} may yet appear here.`;
}

/** @param {LandScene} scene @returns {Hint[]} */
export function hints({ state, offers, game }) {
  const moving = offers.some(({ action }) => action.type === 'move');
  const fighting = offers.length > 0 && !moving && state.fight !== null;
  const { companions, swords } = state.supplies;
  /** @type {[string, boolean, string | false][]} */
  const all = [
    [`goal-${state.adventure}`, !fighting, GOALS[state.adventure]],
    ['moves', moving, 'You have two moves a turn. A party goes any distance south or east, but never back, so short moves leave you more to find.'],
    ['cards', moving, 'New pieces appear at the start of every turn, with a white ring. Press any cell to learn what is on it.'],
    ['creatures', moving && state.pieces.some(({ kind }) => kind === 'creature'),
      'A creature’s number is its strength, and a party’s is its figures. Swords, herbs and gold make up the difference. A party that loses is gone.'],
    ['sprite', moving && state.sprite !== null, 'When gold appears, the water sprite swims to it and sweeps away every party on its way. Do not linger on the river.'],
    ['merge', moving && state.turn.number > 4, game.ruleset === 'rulebook' && state.adventure === 'magnificent' &&
      'Your parties can merge. Pick one, pick another that it can reach, and press Merge.'],
    ['fight', fighting, 'Reach the creature’s strength to win. Swords come first, then herbs and gold. Each % is your chance if you spend all that it takes.'],
    ['end', moving && companions + swords < 16, 'The game ends with the round in which the last companion and the last sword have appeared, or when nobody can move.'],
  ];
  return all.flatMap(([id, due, text]) => (text ? [{ id: `adventure-land-${id}`, due, text }] : []));
}

/** @param {LandScene} scene */
export const key = (scene) => glossary([
  ...componentsOf(scene).terrains.map(({ id, piece }) =>
    /** @type {[string, string, string]} */ ([piece, spoken(piece), `(from the ${id}) ${USES[piece]}`])),
  ['sprite', 'The water sprite', USES.sprite],
]);
