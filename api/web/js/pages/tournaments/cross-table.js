// The standings, with each player's games across their row.

import { gameLink, replayLink } from '../../api/games.js';
import { me } from '../../api/session.js';
import { h } from '../../ui/dom.js';
import { botMark, toProfile } from '../../ui/people.js';
import { listed } from '../../ui/words.js';
import { pointsText } from './words.js';

/** @import { Child, Schemas, Tournament } from '../../types.js' */
/** @typedef {Schemas['TournamentPairing']} Pairing */

/** @param {Tournament} tournament @param {string | undefined} invite What shows its games, if they are private. */
export function crossTable({ format, game: { seats }, rounds, round, status, players, games, byes, standings }, invite) {
  const known = new Map(players.map((player) => [player.id, { ...player, games: /** @type {Pairing[]} */ ([]) }]));
  for (const game of games) for (const id of game.players) known.get(id)?.games.push(game);
  const nameOf = (/** @type {string} */ id) => known.get(id)?.name ?? '';
  const gamesOf = (/** @type {string} */ id) => known.get(id)?.games ?? [];
  // Only here is there one game for each two players. Elsewhere a cell names the opponents.
  const square = format === 'round_robin' && seats === 2;

  /** @param {string} player @param {Pairing | undefined} game */
  function result(player, game) {
    if (!game) return h('td');
    const points = game.points?.[game.players.indexOf(player)];
    const opponents = game.players.filter((id) => id !== player).map(nameOf);
    const [sign, outcome] = points !== undefined ? [pointsText(points), `scored ${pointsText(points)}`]
      : game.status === 'aborted' ? ['–', 'called off'] : ['Live', 'live'];
    const label = `${nameOf(player)} against ${listed(opponents)}: ${outcome}`;
    const href = points === undefined ? gameLink(game, invite) : replayLink(game, { invite });
    return h('td', {}, h('a', { class: ['result', game.status, points === 1 && 'won'], href, title: label, 'data-key': `${game.id} ${player}` },
      h('span', { class: 'spoken' }, label),
      h('span', { class: 'contents', 'aria-hidden': true }, h('b', {}, sign), !square && opponents.map((name) => h('bdi', {}, name)))));
  }

  /** @param {string} player @param {number} number */
  function inRound(player, number) {
    const bye = byes.find((it) => it.round === number && it.player === player);
    if (bye) return h('td', {}, h('span', { class: 'result bye' }, h('b', {}, pointsText(bye.points)), h('small', {}, 'bye')));
    return result(player, gamesOf(player).find((game) => game.round === number));
  }

  /** @returns {{heading: Child, cell(player: string): HTMLElement}[]} */
  function columnsOf() {
    if (square) {
      return standings.map(({ player: other }) => ({
        heading: h('bdi', { class: 'upright', title: nameOf(other) }, nameOf(other)),
        cell: (player) => (player === other ? h('td', { class: 'self' }) : result(player, gamesOf(player).find((game) => game.players.includes(other)))),
      }));
    }
    if (format === 'swiss') {
      return Array.from({ length: status === 'playing' ? rounds : round }, (_, i) => ({ heading: `Round ${i + 1}`, cell: (player) => inRound(player, i + 1) }));
    }
    const length = Math.max(...players.map(({ id }) => gamesOf(id).length));
    return Array.from({ length }, (_, i) => ({ heading: `Game ${i + 1}`, cell: (player) => result(player, gamesOf(player)[i]) }));
  }

  const columns = columnsOf();
  const headings = ['Rank', 'Player', 'Points', ...columns.map(({ heading }) => heading), 'Buchholz', 'Sonneborn–Berger'];
  return h('table', { class: ['cross', square && 'square'], vars: { columns: columns.length } },
    h('thead', {}, h('tr', {}, headings.map((heading) => h('th', { scope: 'col' }, heading)))),
    h('tbody', {}, standings.map(({ player, rank, points, buchholz, sonneborn_berger }) => h('tr', { class: [player === me()?.id && 'own'] },
      h('td', {}, rank),
      h('th', { scope: 'row' }, toProfile({ id: player }, { 'data-key': player, title: nameOf(player) },
        h('span', { class: 'who' }, h('bdi', {}, nameOf(player)), botMark(known.get(player))), known.get(player)?.withdrawn && h('small', {}, 'withdrawn'))),
      h('td', { class: 'total' }, pointsText(points)),
      columns.map(({ cell }) => cell(player)),
      [buchholz, sonneborn_berger].map((value) => h('td', { class: 'muted' }, pointsText(value)))))));
}

/** How the table's numbers come about. @param {Tournament} tournament */
export const scoring = ({ format, game: { seats } }) => h('dl', {},
  h('dt', {}, 'Points'),
  h('dd', {}, seats === 2 ? 'A win is 1, and a shared win 0.5.' : 'A game gives the share of the other seats that you beat, from 0 to 1. A level one counts half.',
    format === 'swiss' && ` A bye is ${seats === 2 ? 1 : 0.5}, counted once a game of its round is over.`),
  h('dt', {}, 'First tie-break: Buchholz'),
  h('dd', {}, 'The points of your opponents in each finished game, added up.'),
  h('dt', {}, 'Second tie-break: Sonneborn–Berger'),
  h('dd', {}, 'The same, of the opponents that you beat, and half for those level with you.'));
