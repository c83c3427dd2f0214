// Each seat's chance of winning through a game, as bands that together fill the height.

import { h, svg } from '../ui/dom.js';
import { chancesAt, momentsIn, signOf } from './moments.js';

/** @import { Game, Review } from '../types.js' */

/** A press this near a mark means the mark. */
const NEAR_PX = 10;

/** @param {Game} game @param {Review} review @param {(seq: number) => void} seek */
export function chanceCurve(game, review, seek) {
  const first = review.chances[0]?.seq ?? 0;
  const span = Math.max(1, game.seq - first);
  /** @param {number} seq */
  const x = (seq) => Math.max(0, seq - first) / span;
  // The viewer's band is the lowest, so that up is good for them.
  const order = game.players.map(({ seat }) => seat).sort((a, b) => Number(b === game.you) - Number(a === game.you));
  /** The top of a band, from the top of the drawing. @param {number[]} chances @param {number} band */
  const y = (chances, band) => 1 - order.slice(0, band + 1).reduce((sum, seat) => sum + (chances[seat] ?? 0), 0);

  const bands = order.map((seat, band) =>
    svg('path', { class: `band seat-${seat}`, d: `M0 1${review.chances.map(({ seq, chances }) => `L${x(seq)} ${y(chances, band)}`).join('')}H1V1z` }));
  const moments = momentsIn(review);
  const marks = moments.map(({ at, kind }) =>
    h('span', { class: ['pin', kind], vars: { x: x(at), y: y(chancesAt(review, at) ?? [], 0) } }, signOf(kind)));

  /** @param {PointerEvent} event */
  function follow({ type, buttons, clientX }) {
    if (buttons !== 1) return;
    const { left, width } = element.getBoundingClientRect();
    /** @param {{at: number}} moment */
    const distance = ({ at }) => Math.abs(left + x(at) * width - clientX);
    const [near] = type === 'pointerdown' ? moments.filter((it) => distance(it) < NEAR_PX).sort((a, b) => distance(a) - distance(b)) : [];
    seek(near?.at ?? first + Math.round(((clientX - left) / width) * span));
  }

  const cursor = h('span', { class: 'now' });
  const element = h('div', { class: 'curve', role: 'img', 'aria-label': 'Each player’s chance of winning, move by move', onpointerdown: follow, onpointermove: follow },
    svg('svg', { viewBox: '0 0 1 1', preserveAspectRatio: 'none' }, bands.toReversed(), svg('path', { class: 'even', d: `M0 ${1 - 1 / order.length}H1` })),
    cursor, marks);
  return {
    element,
    /** @param {number} seq */
    point: (seq) => cursor.style.setProperty('--x', String(x(seq))),
  };
}
