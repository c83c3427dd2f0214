// Each seat's score through a game.

import { nameOf } from '../api/games.js';
import { seatMark, stamp } from '../ui/art.js';
import { h, svg } from '../ui/dom.js';

/** @import { Answer, Game } from '../types.js' */

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [480, 240, 34, 462, 14, 212];

/**
 * @param {Game} game
 * @param {Answer<'/v1/games/{id}/scores', 'get'>['points']} points
 * @param {(seq: number) => void} seek
 */
export function scoreChart(game, points, seek) {
  const all = points.flatMap(({ scores }) => scores);
  const [least, most] = [Math.min(0, ...all), Math.max(4, ...all)];
  const step = [1, 2, 5, 10, 20, 50].find((step) => (most - least) / step <= 6) ?? 100;
  const x = (/** @type {number} */ seq) => LEFT + (seq / Math.max(1, game.seq)) * (RIGHT - LEFT);
  const y = (/** @type {number} */ score) => BOTTOM - ((score - least) / (most - least)) * (BOTTOM - TOP);

  const rules = [];
  for (let score = Math.ceil(least / step) * step; score <= most; score += step) {
    rules.push(
      svg('path', { class: 'rule', d: `M${LEFT} ${y(score)}H${RIGHT}` }),
      svg('text', { x: LEFT - 6, y: y(score) + 4, 'text-anchor': 'end' }, score));
  }

  /** @param {number} seat */
  const final = (seat) => points.at(-1)?.scores[seat] ?? 0;
  const lines = game.players.map(({ seat }) => {
    const steps = points.map(({ seq, scores }, i) => `${i ? `H${x(seq)}V` : `M${x(seq)} `}${y(scores[seat] ?? 0)}`);
    return svg('g', { class: `seat-${seat}` },
      points.length > 0 && svg('path', { class: 'line', d: `${steps.join('')}H${RIGHT}` }),
      stamp(`seat-${seat}`, RIGHT + 4, y(final(seat)), 18));
  });

  /** @param {MouseEvent} event */
  function onclick({ clientX }) {
    const { left, width } = chart.getBoundingClientRect();
    seek(Math.round(((((clientX - left) / width) * WIDTH - LEFT) / (RIGHT - LEFT)) * game.seq));
  }

  const cursor = svg('path', { class: 'cursor' });
  const summary = game.players.map(({ seat }) => `${nameOf(game, seat)} reaches ${final(seat)}`).join(', ');
  const chart = svg('svg', { class: 'chart', viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': summary, onclick },
    rules, cursor, lines,
    svg('text', { x: LEFT, y: HEIGHT - 6 }, 'Move 0'),
    svg('text', { x: RIGHT, y: HEIGHT - 6, 'text-anchor': 'end' }, game.seq));
  const key = game.players.map(({ seat, name }) => h('span', { class: 'who' }, seatMark(seat), h('bdi', {}, name)));
  return {
    elements: [chart, h('div', { class: 'row' }, key)],
    /** @param {number} seq */
    point: (seq) => cursor.setAttribute('d', `M${x(seq)} ${TOP - 6}V${BOTTOM + 6}`),
  };
}
