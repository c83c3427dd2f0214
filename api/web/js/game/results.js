// How a game ended, and where its points came from.

import { nameOf } from '../api/games.js';
import { change, whole } from '../ratings/words.js';
import { artistOf, coverOf } from '../titles.js';
import { art, seatMark } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { botMark, toProfile } from '../ui/people.js';
import { count, listed, ordinal, spoken } from '../ui/words.js';

/** @import { Game, GameEvent, Scene, Schemas, ScoreLine } from '../types.js' */

/** @param {Game} game */
const ranked = (game) => (game.results ?? []).toSorted((a, b) => a.rank - b.rank);

/** @param {Game} game @param {number} seat */
const who = (game, seat) => (seat === game.you ? 'You' : nameOf(game, seat));

/** @param {{id: string, summary: string}[]} terms @param {string} id */
const meaning = (terms, id) => terms.find((term) => term.id === id)?.summary;

/** @param {Schemas['SeatResult']} result @param {ScoreLine} like */
const lineOf = ({ lines }, like) => lines.find(({ kind, subject }) => kind === like.kind && subject === like.subject);

/** @param {Scene} scene @param {ScoreLine} line */
const nameOfLine = (scene, line) =>
  artistOf(scene.game.title).scoreLine(scene, line).name ?? meaning(scene.title.score_lines, line.kind) ?? spoken(line.kind);

/** @param {Game} game */
export function verdict(game) {
  const winners = ranked(game).filter(({ rank }) => rank === 1).map(({ seat }) => seat);
  if (winners.length === 0) return 'The game was called off';
  if (winners.length > 1) return `${listed(winners.map((seat) => who(game, seat)))} share the win`;
  return winners.map((seat) => (seat === game.you ? 'You win!' : `${nameOf(game, seat)} wins`)).join();
}

/** How a seat came to resign: for a sentence, and in brief. @param {GameEvent[]} log @param {number} seat */
function departure(log, seat) {
  if (log.some((event) => event.type === 'timed_out' && event.seat === seat && event.on_timeout === 'forfeit')) {
    return { deed: 'ran out of time', brief: 'out of time' };
  }
  const claimed = log.some((event) => event.type === 'resigned' && event.seat === seat && event.claimed);
  return claimed ? { deed: 'had to resign, after 30 days of silence', brief: 'absent' } : { deed: 'resigned', brief: 'resigned' };
}

/** Why the winner is ahead: of the viewer if they lost, or else of the runner-up. @param {Scene} scene @param {GameEvent[]} log */
export function reason(scene, log) {
  const { game } = scene;
  const [first, ...rest] = ranked(game);
  const other = rest.find(({ seat }) => seat === game.you) ?? rest[0];
  if (!first || !other) return 'It has no results.';
  const { won_by } = game;
  const leaver = other.resigned ? other.seat : won_by?.reason === 'tie_break' ? undefined : won_by?.over;
  if (leaver !== undefined) return `${who(game, leaver)} ${departure(log, leaver).deed}.`;
  if (won_by && other.score === first.score) {
    const winner = first.seat === game.you ? 'you' : nameOf(game, first.seat);
    return `Level on ${count(first.score, 'point')}, so the tie-break decided: ${winner} had ${won_by.tie_break}.`;
  }
  if (other.rank === 1) return `Level on ${count(first.score, 'point')}, and nothing breaks the tie.`;
  const gaps = first.lines.map((line) => ({ line, behind: lineOf(other, line)?.points ?? 0 }));
  const [widest] = gaps.sort((a, b) => b.line.points - b.behind - (a.line.points - a.behind));
  const where = widest && gaps.length > 1 ? ` The widest gap was “${nameOfLine(scene, widest.line)}”, ${widest.line.points} to ${widest.behind}.` : '';
  return `${count(first.score, 'point')} to ${other.seat === game.you ? 'your ' : ''}${other.score}.${where}`;
}

/** @param {Game} game @param {GameEvent[]} log @param {Schemas['SeatResult']} result */
function columnHead(game, log, { seat, rank, resigned }) {
  const player = game.players.find((player) => player.seat === seat);
  return h('th', { scope: 'col', class: [rank === 1 && 'winner'] }, toProfile(player, { 'data-key': `result-${seat}` },
    h('small', {}, seatMark(seat), ' ', ordinal(rank), resigned && `, ${departure(log, seat).brief}`),
    h('bdi', {}, nameOf(game, seat)), botMark(player)));
}

/** @param {Game} game */
export const awaitsRatings = ({ rated, status, rating_changes }) => Boolean(rated) && status === 'finished' && !rating_changes;

/** @param {Game} game @param {Schemas['SeatResult'][]} results */
function ratingRow(game, results) {
  const cells = results.map(({ seat }) => game.rating_changes?.find((it) => it.seat === seat)).map((it) => it && h('td', {},
    h('b', { class: it.after < it.before ? 'loss' : 'gain' }, change(it.before, it.after)),
    h('small', {}, `${whole(it.before)} to ${whole(it.after)}`, it.provisional && ', provisional')));
  return h('tr', {}, h('th', { scope: 'row' }, 'Rating'),
    awaitsRatings(game) ? h('td', { class: 'muted', colspan: results.length }, 'Being worked out…') : cells);
}

/** @param {Scene} scene @param {GameEvent[]} log */
export function scoreSheet(scene, log) {
  const { game, title } = scene;
  const results = ranked(game);
  const artist = artistOf(game.title);
  const scores = results.filter(({ resigned }) => !resigned).map(({ score }) => score);
  const tieBreaks = new Set(scores).size < scores.length ? results.map(({ seat }) => artist.tieBreaks?.(scene, seat) ?? []) : [];
  const rows = (results[0]?.lines ?? []).map((line) => ({ line, cells: results.map((result) => lineOf(result, line)) }));
  const ending = game.ending && meaning(title.endings, game.ending);
  return [
    h('header', {}, h('div', { class: 'emblem' }, art(coverOf(game.title)[0])),
      h('p', { class: 'over' }, 'Game over'), h('h2', {}, verdict(game)), ending && h('p', {}, ending)),
    h('table', {},
      h('thead', {}, h('tr', {}, h('td'), results.map((result) => columnHead(game, log, result)))),
      h('tbody', {},
        h('tr', { class: 'total' }, h('th', { scope: 'row' }, 'Points'), results.map(({ score }) => h('td', { class: 'score' }, score))),
        game.rated && ratingRow(game, results),
        rows.filter(({ cells }) => cells.some((cell) => cell?.count)).map(({ line, cells }) =>
          h('tr', {}, h('th', { scope: 'row' }, nameOfLine(scene, line)), cells.map((cell) =>
            h('td', {}, h('b', {}, cell?.points ?? 0), cell?.count ? h('small', {}, artist.scoreLine(scene, cell).note) : null)))),
        tieBreaks[0]?.map(([name], i) => h('tr', { class: 'tie-break' },
          h('th', { scope: 'row' }, `${ordinal(i + 1)} tie-break: ${name}`), tieBreaks.map((own) => h('td', {}, own[i]?.[1])))))),
  ];
}
