// Games in a list, a line for each.

import { gameLink, isOver } from '../api/games.js';
import { me } from '../api/session.js';
import { coverOf } from '../titles.js';
import { art } from '../ui/art.js';
import { countdown } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { count, dated, duration, listed } from '../ui/words.js';

/** @import { Summary, Title } from '../types.js' */

/** @param {Summary} game @returns {[string, boolean?]} Its state in a word, and whether it is urgent. */
function standing(game) {
  const free = game.seats - game.players.length - game.invited.length;
  if (game.status === 'aborted') return ['Called off'];
  if (game.status === 'open') {
    if (game.invited.some(({ id }) => id === me()?.id)) return ['You are invited', true];
    return [free > 0 ? `${count(free, 'seat')} free` : 'Not started'];
  }
  if (game.status === 'playing') {
    return game.you !== null && game.waiting_on.includes(game.you) ? ['Your turn', true] : ['In play'];
  }
  return [game.results?.some(({ seat, rank }) => seat === game.you && rank === 1) ? 'You won' : 'Finished'];
}

/** @param {Summary} game @param {Title[]} titles */
function line(game, titles) {
  const [words, urgent] = standing(game);
  const players = game.players.map(({ seat, name }, i) => {
    const result = game.results?.find((result) => result.seat === seat);
    return [i > 0 && ', ', h('bdi', {}, name), result && ` (${result.score})`];
  });
  const terms = [`${game.ruleset} rules`];
  if (game.clock && !isOver(game)) terms.push(`${duration(game.clock.turn_seconds)} a turn`);
  if (game.seeded) terms.push('a seed chosen by the host');
  return h('li', {}, h('a', { class: 'game-line', href: gameLink(game), 'data-key': game.id },
    art(coverOf(game.title)[0]),
    h('span', { class: 'about' },
      h('b', {}, titles.find(({ id }) => id === game.title)?.name ?? game.title),
      h('span', {}, players),
      h('small', {}, `${dated(game.updated_at)} · ${listed(terms)}`)),
    h('span', { class: 'standing' }, h('span', { class: ['pill', urgent && 'lit'] }, words), countdown(game, game.you))));
}

/** @param {Summary[]} games @param {Title[]} titles @param {string} [ifNone] */
export const gameList = (games, titles, ifNone) =>
  games.length > 0
    ? h('ul', { class: 'lines' }, games.map((game) => line(game, titles)))
    : ifNone && h('p', { class: 'muted' }, ifNone);
