// What the server says of a game as a whole: its luck, its audit and its export.

import { fetchExport } from '../api/files.js';
import { isOver, nameOf } from '../api/games.js';
import { get } from '../api/http.js';
import { die, seatMark } from '../ui/art.js';
import { button, dataTable } from '../ui/controls.js';
import { h, saveFile } from '../ui/dom.js';
import { count } from '../ui/words.js';

/** @import { Game, Pass } from '../types.js' */

/** @param {number} found @param {number} expected @param {number} p */
const against = (found, expected, p) =>
  [h('b', {}, found), h('small', {}, `${expected.toFixed(1)} expected`), h('small', {}, `p ${p < 0.01 ? '< 0.01' : `= ${p.toFixed(2)}`}`)];

/** @param {Game} game @param {Pass} pass */
export async function luckReport(game, pass) {
  const { seats } = await get('/v1/games/{id}/luck', pass);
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

/** @param {Pass} pass */
async function serverVerdict(pass) {
  const { ok, seq, detail } = await get('/v1/games/{id}/audit', pass);
  return h('p', { class: ['verdict', ok ? 'sound' : 'unsound'] }, ok
    ? `✓ The log is sound: the server has played its ${count(seq + 1, 'event')} again, and every hash matches.`
    : `✗ The log is damaged at move ${seq}: ${detail}`);
}

/** @param {Game} game @param {Pass} pass */
export async function auditReport(game, pass) {
  return [
    game.imported ? h('p', {}, 'The server verified this game when it was imported.') : await serverVerdict(pass),
    h('dl', {},
      game.imported && [h('dt', {}, 'Signed by'), h('dd', {}, h('code', {}, game.imported.signer))],
      h('dt', {}, 'Commitment'), h('dd', {}, h('code', {}, game.commitment)),
      h('dt', {}, 'Seed'), h('dd', {}, game.seed ? h('code', {}, game.seed) : 'Secret until the game is over.')),
    isOver(game) && [
      h('p', {}, 'You need not take its word. Check the export yourself with ', h('code', {}, 'fogwood verify'), '.'),
      button('Download the export', async () => saveFile(`${game.id}.json`, await fetchExport(pass))),
    ],
  ];
}
