// What a review finds worth stopping for, and the words for it.

import { nameOf } from '../api/games.js';
import { h } from '../ui/dom.js';
import { percent } from '../ui/words.js';

/** @import { Game, Review } from '../types.js' */

/** @typedef {Review['decisions'][number]} Decision */

/** The signs are those of chess notation. @type {Record<string, {sign: string, name: string} | undefined>} */
const MARKS = {
  doubtful: { sign: '?!', name: 'Doubtful' },
  mistake: { sign: '?', name: 'Mistake' },
  blunder: { sign: '??', name: 'Blunder' },
  turning: { sign: '◆', name: 'Turning point' },
};

/** @param {string} kind A verdict, or `turning`. */
export const signOf = (kind) => MARKS[kind]?.sign;

/** @param {string} kind A verdict, or `turning`. */
export const tag = (kind) => h('b', { class: ['tag', kind] }, h('span', { 'aria-hidden': true }, `${signOf(kind)} `), MARKS[kind]?.name);

/** @param {Review} review */
export const errorsIn = ({ decisions }) => decisions.filter(({ verdict }) => verdict in MARKS);

/** Each seat's chances after an event. @param {Review} review @param {number} seq */
export const chancesAt = ({ chances }, seq) => chances.findLast((point) => point.seq <= seq)?.chances;

/**
 * In the game's order. An error is shown at the event before it, where the better move could still be played.
 * @param {Review} review
 * @returns {{at: number, kind: string, decision?: Decision}[]}
 */
export const momentsIn = (review) => [
  ...review.turning_points.map((at) => ({ at, kind: 'turning' })),
  ...errorsIn(review).map((decision) => ({ at: decision.seq - 1, kind: decision.verdict, decision })),
].sort((a, b) => a.at - b.at);

/** @param {Game} game @param {number} seat */
export const whoIs = (game, seat) => h('bdi', {}, seat === game.you ? 'You' : nameOf(game, seat));

/** @param {Game} game @param {Decision} decision */
export const costOf = (game, { seat, loss }) => [whoIs(game, seat), ` gave up ${percent(loss)} in winning chances.`];

/** How an event moved the viewer's chances, or else those of whoever gained most. @param {Game} game @param {Review} review @param {number} seq */
export function swingAt(game, review, seq) {
  const [before = [], after = []] = [chancesAt(review, seq - 1), chancesAt(review, seq)];
  const gains = after.map((chance, seat) => chance - (before[seat] ?? 0));
  const seat = game.you ?? gains.indexOf(Math.max(...gains));
  return [whoIs(game, seat), ` went from ${percent(before[seat] ?? 0)} to ${percent(after[seat] ?? 0)}.`];
}

/** A seat's sentence says "You", so anyone else is told whom it is for. @param {Game} game @param {Review['seats'][number]} seat */
export const summaryOf = (game, { seat, summary }) =>
  h('p', { class: 'summary' }, seat === game.you ? summary : ['To ', h('bdi', {}, nameOf(game, seat)), `: “${summary}”`]);
