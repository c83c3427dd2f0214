// A review as a whole: its sentence, each seat's totals, and a list of its key moments.

import { nameOf } from '../api/games.js';
import { seatMark } from '../ui/art.js';
import { dataTable } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { costOf, errorsIn, momentsIn, summaryOf, swingAt, tag } from './moments.js';

/** @import { Game, Review } from '../types.js' */

/** @param {number} chance */
function signed(chance) {
  const points = Math.round(chance * 100);
  return `${points > 0 ? '+' : points < 0 ? '−' : ''}${Math.abs(points)}%`;
}

/** @param {Game} game @param {Review} review @param {(seq: number) => void} show */
export function reviewReport(game, review, show) {
  const errors = errorsIn(review);
  const rows = review.seats.map(({ seat, loss, luck }) => [
    h('span', { class: 'who' }, seatMark(seat), h('bdi', {}, nameOf(game, seat))),
    errors.filter((it) => it.seat === seat).length, signed(-loss), signed(luck),
  ]);
  const moments = momentsIn(review).map(({ at, kind, decision }) => h('li', {},
    h('button', { type: 'button', onclick: () => show(at) }, h('small', {}, decision?.seq ?? at),
      h('span', {}, tag(kind), ' ', decision ? costOf(game, decision) : swingAt(game, review, at)))));
  return [
    review.seats.filter(({ seat }) => seat === (game.you ?? seat)).map((seat) => summaryOf(game, seat)),
    dataTable(['Player', 'Errors', 'Choices', 'Luck'], rows),
    h('small', {}, 'These are estimates of the chance of winning: what choices gave up, judged by what the player could know, and what dice and draws gave or took.'),
    moments.length > 0 && h('ol', { class: 'moments', 'aria-label': 'Key moments' }, moments),
  ];
}
