// What the server says of a game as a whole: its luck, its audit and its export.

import { isOver, nameOf } from '../api/games.js';
import { address, get, open } from '../api/http.js';
import { die, seatMark } from '../ui/art.js';
import { button, dataTable } from '../ui/controls.js';
import { h, saveFile } from '../ui/dom.js';
import { count } from '../ui/words.js';

/** @import { Game } from '../types.js' */

/** @param {number} found @param {number} expected @param {number} p */
const against = (found, expected, p) =>
  [h('b', {}, found), h('small', {}, `${expected.toFixed(1)} expected`), h('small', {}, `p ${p < 0.01 ? '< 0.01' : `= ${p.toFixed(2)}`}`)];

/** @param {Game} game */
export async function luckReport(game) {
  const { seats } = await get('/v1/games/{id}/luck', { id: game.id });
  const rows = seats.map((it) => [
    [h('span', { class: 'who' }, seatMark(it.seat), h('bdi', {}, nameOf(game, it.seat))),
      h('span', { class: 'faces' }, it.faces.map(({ face, count }) => h('span', { class: 'tally' }, die(face), `×${count}`)))],
    it.attempts,
    against(it.successes, it.expected_successes, it.successes_p_value),
    against(it.total, it.expected_total, it.total_p_value),
  ]);
  return [
    dataTable(['Player', 'Rolls', 'Successes', 'Pips'], rows),
    h('small', {}, 'The smaller p is, the stranger the luck. Fair dice give a p under 0.05 up to one time in twenty.'),
  ];
}

/** Saves the bytes as they were served. A plain link could not send a private game's token. @param {Game} game */
async function download({ id }) {
  const response = await open(address('/v1/games/{id}/export', { id }), {});
  saveFile(`${id}.json`, await response.blob());
}

/** @param {Game} game */
export async function auditReport(game) {
  const { ok, seq, detail } = await get('/v1/games/{id}/audit', { id: game.id });
  return [
    h('p', { class: ['verdict', ok ? 'sound' : 'unsound'] }, ok
      ? `✓ The log is sound: the server has played its ${count(seq + 1, 'event')} again, and every hash matches.`
      : `✗ The log is damaged at move ${seq}: ${detail}`),
    h('dl', {},
      h('dt', {}, 'Commitment'), h('dd', {}, h('code', {}, game.commitment)),
      h('dt', {}, 'Seed'), h('dd', {}, game.seed ? h('code', {}, game.seed) : 'Secret until the game is over.')),
    isOver(game) && [
      h('p', {}, 'You need not take its word. Check the export yourself with ', h('code', {}, 'fogwood verify'), '.'),
      button('Download the export', () => download(game)),
    ],
  ];
}
