// Choosing a move on the map: a party and then a cell, or just a piece to go for, with what would come of it.

import { button } from '../ui/controls.js';
import { capitalised, count, percent } from '../ui/words.js';
import { reserveOf } from './fight.js';
import { componentsOf, placeOf, terrainOf } from './geometry.js';
import { USES, meaningOf } from './hints.js';
import { chanceWith } from './odds.js';
import { describe, members } from './pieces.js';

/** @import { Ask, Pick, Schemas } from '../types.js' */
/** @import { Draft, LandScene } from './geometry.js' */

/** @typedef {Schemas['AdventureLandMoveAction']} Step */

/** @param {LandScene} scene */
const movesIn = ({ offers }) => offers.flatMap(({ action }) => (action.type === 'move' ? [action] : []));

/** @param {LandScene} scene @param {string} space */
const ownParty = ({ state, seat }, space) => state.parties.find((party) => party.at === space && party.seat === seat);

/** @param {LandScene} scene @param {string} space */
const pieceAt = ({ state }, space) => state.pieces.find(({ cell }) => cell === space);

/** @param {LandScene} scene @param {string} space */
function strengthAt(scene, space) {
  const party = ownParty(scene, space);
  return party ? party.adventurers + party.companions : 0;
}

/** @param {Step} step */
function lengthOf({ from, to }) {
  const [start, end] = [placeOf(from), placeOf(to)];
  return end.column - start.column + end.row - start.row;
}

/** The best way to a piece: by the strongest party where that counts, and else by the nearest. @param {LandScene} scene @param {string} space */
function bestStepTo(scene, space) {
  const kind = pieceAt(scene, space)?.kind;
  /** @param {Step} step */
  const weight = ({ from }) => (kind === 'creature' || kind === 'companion' ? strengthAt(scene, from) : 0);
  return kind && movesIn(scene).filter(({ to }) => to === space).sort((a, b) => weight(b) - weight(a) || lengthOf(a) - lengthOf(b))[0];
}

/**
 * What each space is to the draft, and the draft that pressing it makes.
 * @param {LandScene} scene @param {Draft} draft
 * @returns {(space: string) => {role?: 'origin' | 'destination', lit?: boolean, next: Draft}}
 */
export function spacesFor(scene, draft) {
  const [moves, { to, suggested }] = [movesIn(scene), draft];
  const from = suggested ? undefined : draft.from;
  /** @param {string | undefined} start @param {string | undefined} end */
  const reaches = (start, end) => moves.some((move) => move.from === start && move.to === end);
  return (space) => {
    if (space === to) return { role: 'destination', lit: true, next: draft };
    if (reaches(from, space) && !ownParty(scene, space)) return { role: 'destination', lit: true, next: { from, to: space } };
    if (suggested && space !== draft.from && reaches(space, to)) return { role: 'origin', lit: true, next: { from: space, to } };
    // Pressing another party picks it. A merge takes a button of its own.
    const joiner = reaches(from, space) ? from : undefined;
    if (moves.some((move) => move.from === space)) return { role: 'origin', lit: !draft.from, next: { from: space, joiner } };
    const step = !from && bestStepTo(scene, space);
    return { next: step ? { from: step.from, to: space, suggested: true } : { from, joiner, asked: space } };
  };
}

/** @param {LandScene} scene @param {Step} step @returns {{outcome: string, grave?: boolean}} */
function preview(scene, { from, to }) {
  const { state, seat } = scene;
  const [figures, piece, host] = [strengthAt(scene, from), pieceAt(scene, to), ownParty(scene, to)];
  if (host) return { outcome: `joins ${members(host)}. They can never part again.` };
  if (!piece) return { outcome: `finds nothing there now. ${meaningOf(scene, to)}` };
  if (piece.kind === 'companion') return { outcome: `gains a companion, for a strength of ${figures + 1}.` };
  if (piece.kind !== 'creature') return { outcome: `takes the ${piece.kind}, which ${USES[piece.kind]}` };
  const needed = piece.value ?? 0;
  if (figures >= needed) return { outcome: `beats the creature of ${needed} at once.` };
  const best = state.players[seat ?? 0]?.swords?.slice(-componentsOf(scene).most_dice) ?? [];
  const win = chanceWith(reserveOf(scene), needed - figures, best);
  const odds = win === 0 ? 'It cannot win, and will be lost.' : `Using all you hold, it wins ${percent(win)} of the time.`;
  return { outcome: `fights a creature of ${needed}. ${odds}`, grave: win === 0 };
}

/** All that is on a space, and what that means. @param {LandScene} scene @param {string} space */
export const explain = (scene, space) => `${describe(scene, space)}. ${meaningOf(scene, space)}`;

/** @param {LandScene} scene @param {Draft} draft @param {Pick<Draft>} pick @returns {Ask} */
export function askMove(scene, { from, to, asked, joiner, ending }, pick) {
  const left = count(scene.state.moves_left, 'move');
  const pass = scene.offers.find(({ action }) => action.type === 'end_turn');
  const host = asked ?? from;
  const buttons = joiner && host
    ? button('Merge them', () => pick({ from: joiner, to: host }))
    : pass && button('End the turn', () => pick({ ending: true }), { 'aria-pressed': Boolean(ending) });
  if (ending && pass) return { buttons, move: { actions: [pass.action], name: 'End the turn' }, detail: `You give up ${left}.` };

  const step = movesIn(scene).find((move) => move.from === from && move.to === to);
  const party = from && ownParty(scene, from);
  if (step && party) {
    const { outcome, grave } = preview(scene, step);
    const merging = Boolean(ownParty(scene, step.to));
    const warning = terrainOf(scene, step.to) === 'river' ? ' Beware the sprite on the river.' : '';
    const name = merging ? `Merge ${from} into ${to}` : `Move from ${from} to ${to}`;
    return { buttons, move: { actions: [step], name, verb: merging ? 'Merge' : 'Move', grave }, detail: `Your party ${outcome}${warning}` };
  }
  const advice = party ? `${capitalised(members(party))} at ${from}. Pick a lit cell.` : 'Press a piece to go for it, or one of your parties, which have gold frames.';
  const offer = joiner ? ` The party at ${joiner} could merge into it.` : '';
  return { buttons, heading: `Your turn: ${left} left`, detail: (asked ? explain(scene, asked) : advice) + offer };
}
