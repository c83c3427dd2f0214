// How a game ended.

import { nameOf } from '../api/games.js';
import { seatMark } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { count, listed, spoken } from '../ui/words.js';

/** @import { Game, Title } from '../types.js' */

/** @param {Game} game */
export function verdict(game) {
  const winners = game.results?.filter(({ rank }) => rank === 1).map(({ seat }) => seat) ?? [];
  if (winners.length === 0) return 'The game was called off';
  if (winners.length > 1) return `${listed(winners.map((seat) => nameOf(game, seat)))} share the win`;
  return winners.map((seat) => (seat === game.you ? 'You win!' : `${nameOf(game, seat)} wins`)).join();
}

/** @param {Game} game @param {Title} title */
export function standings(game, title) {
  /** @param {{id: string, summary: string}[]} terms @param {string} id */
  const meaning = (terms, id) => terms.find((term) => term.id === id)?.summary ?? spoken(id);
  const ranked = [...(game.results ?? [])].sort((a, b) => a.rank - b.rank);
  return [
    game.ending && h('p', { class: 'muted' }, meaning(title.endings, game.ending)),
    h('ol', { class: 'standings' }, ranked.map(({ seat, rank, score, resigned, lines }) =>
      h('li', { class: [rank === 1 && 'winner'] },
        h('div', { class: 'who' }, h('span', {}, `${rank}.`), seatMark(seat), h('bdi', {}, nameOf(game, seat)),
          resigned && h('span', { class: 'pill' }, 'Resigned'), h('b', { class: 'score' }, count(score, 'point'))),
        h('dl', {}, lines.map(({ kind, subject, count, points }) => [
          h('dt', {}, meaning(title.score_lines, kind), subject && ` at ${subject}`, ` (${count})`),
          h('dd', {}, points),
        ]))))),
  ];
}
