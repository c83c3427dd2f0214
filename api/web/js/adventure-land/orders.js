// Standing orders in Adventure Land: moves that are planned on the map ahead of the viewer's turn.

import { button } from '../ui/controls.js';
import { count } from '../ui/words.js';
import { placeOf, spacesOf } from './geometry.js';
import { explain, spacesFor } from './moves.js';

/** @import { Action, Ask, Orders, Pick } from '../types.js' */
/** @import { Draft, LandScene } from './geometry.js' */
/** @import { Step } from './moves.js' */

const MOST_ORDERS = 20;
/** More than these would not fit the prompt. The map shows them all. */
const MOST_NAMED = 4;

/** @param {Action[]} actions */
export const stepsIn = (actions) => actions.flatMap((action) => (action.type === 'move' ? [action] : []));

/** @param {Step[]} steps */
function spell(steps) {
  const named = steps.slice(0, MOST_NAMED).map(({ from, to }) => `${from} to ${to}`).join(', ');
  return steps.length > MOST_NAMED ? `${named} and ${steps.length - MOST_NAMED} more` : named;
}

/** The moves that the map would now allow, but for merges. The server judges each when its turn comes. @param {LandScene} scene @returns {Step[]} */
function stepsOn(scene) {
  const { parties, pieces, sprite } = scene.state;
  const cells = spacesOf(scene).flat().map((space) => ({ space, ...placeOf(space) })).filter(({ column, row }) => column > 0 && row > 0);
  return parties.filter(({ seat }) => seat === scene.seat).flatMap(({ at: from }) => {
    const start = placeOf(from);
    const east = cells.filter(({ column, row }) => row === start.row && column > start.column);
    const south = cells.filter(({ column, row }) => column === start.column && row > start.row);
    return [east, south].flatMap((line) => {
      const barred = line.findIndex(({ space }) => space === sprite || pieces.some(({ cell, kind }) => cell === space && kind === 'creature'));
      return line.slice(0, barred < 0 ? undefined : barred + 1)
        .filter(({ space }) => space !== sprite && !parties.some(({ at }) => at === space))
        .map(({ space: to }) => /** @type {Step} */ ({ type: 'move', from, to }));
    });
  });
}

/** The scene as `plan` would leave it if nothing else happened, with the moves that could follow. @param {LandScene} scene @param {Step[]} plan */
function after(scene, plan) {
  const state = structuredClone(scene.state);
  let fight = false;
  for (const { from, to } of plan) {
    const party = state.parties.find(({ seat, at }) => seat === scene.seat && at === from);
    const piece = state.pieces.find(({ cell }) => cell === to);
    if (!party) continue;
    party.at = to;
    if (piece?.kind === 'companion') party.companions++;
    fight = piece?.kind === 'creature' && party.adventurers + party.companions < (piece.value ?? 0);
    state.pieces = state.pieces.filter((other) => other !== piece);
  }
  const steps = fight || plan.length >= MOST_ORDERS ? [] : stepsOn({ ...scene, state });
  return { fight, then: { ...scene, state, offers: steps.map((action) => ({ action, label: '' })) } };
}

/** As `spacesFor`, but a move that is complete joins the plan. @param {LandScene} scene @param {Draft} draft @param {Step[]} plan @returns {ReturnType<typeof spacesFor>} */
export function spacesForPlan(scene, draft, plan) {
  const partOf = spacesFor(after(scene, plan).then, draft);
  return (space) => {
    const part = partOf(space);
    const { from, to } = part.next;
    return { ...part, next: from && to ? { plan: [...plan, { type: 'move', from, to }] } : { ...part.next, plan } };
  };
}

/** @param {LandScene} scene @param {Pick<Draft>} pick */
export const orderButton = (scene, pick) =>
  scene.seat !== null && stepsOn(scene).length > 0 && button('Plan moves', () => pick({ plan: [] }));

/** @param {LandScene} scene @param {Draft} draft @param {Step[]} plan @param {Pick<Draft>} pick @returns {Ask} */
export function askOrders(scene, { from, asked }, plan, pick) {
  const { fight, then } = after(scene, plan);
  const undo = () => pick(from ? { plan } : plan.length > 0 ? { plan: plan.slice(0, -1) } : undefined, true);
  const advice = () => {
    if (asked) return explain(scene, asked);
    if (from) return `The party at ${from}. Pick a lit cell.`;
    if (plan.length === 0) return 'Press a piece, or a party and then a cell. The moves are played as soon as your turn comes.';
    return `${spell(plan)}. ${fight ? 'The fight there is left to you.' : then.offers.length > 0 ? 'Add more, or order them.' : ''}`;
  };
  return {
    heading: 'Plan your next moves',
    detail: advice(),
    buttons: button('Undo', undo),
    move: plan.length > 0 ? { actions: plan, orders: {}, name: `Order ${count(plan.length, 'move')}`, verb: 'Order' } : undefined,
  };
}

/** @param {LandScene} _ @param {Orders} orders */
export function describeOrders(_, { actions }) {
  const steps = stepsIn(actions);
  // Only the API can order anything else.
  return steps.length === actions.length ? `move ${spell(steps)}.` : `play ${count(actions.length, 'action')}.`;
}

/** @param {LandScene} scene @param {Orders} orders */
export function whyStopped({ state, seat }, { stopped, actions: [next] }) {
  if (stopped === 'odds_reached') return 'you have the odds that you asked for.';
  if (next?.type !== 'move') return stopped === 'illegal' ? 'the next one could not be played.' : 'this is not the fight that they were for.';
  if (stopped === 'target_changed') {
    const piece = state.pieces.find(({ cell }) => cell === next.to);
    return piece ? `${piece.kind === 'gold' ? 'gold' : `a ${piece.kind}`} has appeared at ${next.to}.` : `what lay at ${next.to} has gone.`;
  }
  if (state.fight) return 'you have a fight to settle first.';
  if (!state.parties.some((party) => party.seat === seat && party.at === next.from)) return `you have no party at ${next.from} now.`;
  return `the way from ${next.from} to ${next.to} is blocked.`;
}
