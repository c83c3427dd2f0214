// A player's rating in one title, and how it came to be that.

import { replayLink } from '../api/games.js';
import { dataTable, folded } from '../ui/controls.js';
import { h, svg } from '../ui/dom.js';
import { count, dated, day } from '../ui/words.js';
import { change, whole } from './words.js';

/** @import { Schemas } from '../types.js' */

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [440, 190, 46, 430, 10, 162];
const MOST_DOTS = 40;

/** A game is a step to the right, however long it took. @param {Schemas['TitleRating']} rated */
function chart({ history, rating, deviation, games }) {
  const ratings = history.map((it) => it.rating);
  const [lowest, highest] = [Math.min(...ratings), Math.max(...ratings)];
  // The first games' doubt would flatten the rest, so the band is cut off there.
  const [least, most] = [lowest - deviation, highest + deviation];
  const step = [25, 50, 100, 250, 500].find((step) => (most - least) / step <= 5) ?? 1000;
  const x = (/** @type {number} */ i) => LEFT + (history.length > 1 ? i / (history.length - 1) : 0.5) * (RIGHT - LEFT);
  const y = (/** @type {number} */ value) => BOTTOM - Math.min(1, Math.max(0, (value - least) / (most - least))) * (BOTTOM - TOP);
  /** @param {number} side */
  const points = (side) => history.map((it, i) => `${x(i)} ${y(it.rating + side * it.deviation)}`);

  const rules = [];
  for (let value = Math.ceil(least / step) * step; value <= most; value += step) {
    rules.push(
      svg('path', { class: 'rule', d: `M${LEFT} ${y(value)}H${RIGHT}` }),
      svg('text', { x: LEFT - 7, y: y(value) + 4, 'text-anchor': 'end' }, whole(value)));
  }
  /** @param {number} i @param {string} anchor */
  const label = (i, anchor) =>
    svg('text', { x: x(i), y: HEIGHT - 6, 'text-anchor': anchor }, `Game ${games - history.length + 1 + i}, ${day(history[i]?.at ?? '')}`);
  const summary = history.length > 1
    ? `The rating over ${history.length} games: from ${whole(ratings[0] ?? rating)} to ${whole(rating)}, lowest ${whole(lowest)}, highest ${whole(highest)}`
    : `The rating after one game: ${whole(rating)}`;
  return svg('svg', { class: 'chart rating-chart', viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': summary },
    svg('path', { class: 'doubt', d: `M${[...points(1), ...points(-1).reverse()].join('L')}z` }),
    rules,
    svg('path', { class: 'line', d: `M${points(0).join('L')}` }),
    history.length <= MOST_DOTS && ratings.map((value, i) => svg('circle', { cx: x(i), cy: y(value), r: 3.5 })),
    history.length > 1 ? [label(0, 'start'), label(history.length - 1, 'end')] : label(0, 'middle'));
}

/** @param {Schemas['TitleRating']} rated @param {string} name The title's. */
export function ratingHistory(rated, name) {
  const { title, rating, deviation, games, provisional, history } = rated;
  const rows = history.map((it, i) => {
    const before = history[i - 1];
    return [h('a', { class: 'link', href: replayLink({ id: it.game }) }, dated(it.at)), whole(it.rating), before && change(before.rating, it.rating), `±${whole(it.deviation)}`];
  });
  return h('section', { class: 'rating', 'aria-label': `Rating in ${name}` },
    h('div', { class: 'row spread' }, h('h3', {}, name), h('a', { class: 'link', href: `#/leaderboards/${title}` }, 'Leaderboard')),
    h('p', {}, h('b', { class: 'score' }, whole(rating)), h('span', { class: 'muted' }, ` ±${whole(deviation)} after ${count(games, 'game')} `),
      provisional && h('span', { class: 'pill' }, 'Provisional')),
    chart(rated),
    folded('Game by game', dataTable(['Ended', 'Rating', 'Change', 'Deviation'], rows.reverse())));
}
