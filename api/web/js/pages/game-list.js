// Games in a list, a line for each.

import { gameLink, isOver } from '../api/games.js';
import { inbox } from '../api/inbox.js';
import { me } from '../api/session.js';
import { rangeWords } from '../ratings/words.js';
import { coverOf } from '../titles.js';
import { art } from '../ui/art.js';
import { countdown } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { botMark } from '../ui/people.js';
import { count, dated, day, duration } from '../ui/words.js';

/** @import { Summary, Title } from '../types.js' */

/** @type {[string, string][]} */
export const STATUSES = [['open', 'Open'], ['playing', 'In play'], ['finished', 'Finished'], ['aborted', 'Called off']];

/** @param {Summary} game */
export const freeSeats = (game) => game.seats - game.players.length - game.invited.length;

/** @param {Summary} game @param {boolean} waiting Whether it waits for the visitor. */
function standing(game, waiting) {
  if (game.status === 'aborted') return 'Called off';
  if (waiting && game.status === 'open') return game.invited.some(({ id }) => id === me()?.id) ? 'You are invited' : 'Ready to start';
  if (waiting) return 'Your turn';
  if (game.status === 'open') return freeSeats(game) > 0 ? `${count(freeSeats(game), 'seat')} free` : 'Not started';
  if (game.status === 'playing') return 'In play';
  return game.results?.some(({ seat, rank }) => seat === game.you && rank === 1) ? 'You won' : 'Finished';
}

/** @param {Summary} listing @param {Title[]} titles */
function line(listing, titles) {
  // Only the inbox is always up to date, so it alone says whose turn it is.
  const waiting = inbox().find(({ id, seq }) => id === listing.id && (seq >= listing.seq || !isOver(listing)));
  const game = waiting ?? listing;
  const players = game.players.map((player, i) => {
    const result = game.results?.find((result) => result.seat === player.seat);
    return [i > 0 && ', ', h('bdi', {}, player.name), botMark(player), result && ` (${result.score})`,
      player.holiday_until && h('small', {}, ` (away until ${day(player.holiday_until)})`)];
  });
  const terms = [`${game.ruleset} rules`];
  if (game.clock && !isOver(game)) terms.push(`${duration(game.clock.turn_seconds)} a turn`);
  if (game.status === 'open') terms.push(rangeWords(game.rating_range) ?? '');
  if (game.tournament) terms.push('in a tournament');
  if (game.visibility === 'private') terms.push('private');
  if (game.fork_of) terms.push('a fork');
  if (game.seeded) terms.push('seed chosen by the host');
  return h('li', {}, h('a', { class: 'game-line', href: gameLink(game), 'data-key': game.id },
    art(coverOf(game.title)[0]),
    h('span', { class: 'about' },
      h('b', {}, titles.find(({ id }) => id === game.title)?.name ?? game.title, game.rated && [' ', h('span', { class: 'pill' }, 'Rated')]),
      h('span', {}, players)),
    h('span', { class: 'standing' }, h('span', { class: ['pill', waiting && 'lit'] }, standing(game, Boolean(waiting))),
      waiting && countdown(game, game.you),
      game.unread_messages ? h('span', { class: 'pill unread' }, `${game.unread_messages} unread`) : null),
    h('small', {}, [dated(game.updated_at), ...terms].filter(Boolean).join(' · '))));
}

/** @param {Summary[]} games @param {Title[]} titles @param {string} [ifNone] */
export const gameList = (games, titles, ifNone) =>
  games.length > 0
    ? h('ul', { class: 'lines' }, games.map((game) => line(game, titles)))
    : ifNone && h('p', { class: 'muted' }, ifNone);

/** Takes the keyboard to a line, as when a list has grown. @param {ParentNode} scope @param {{id: string} | undefined} listed */
export function focusLine(scope, listed) {
  const link = listed && scope.querySelector(`.game-line[data-key="${listed.id}"]`);
  if (link instanceof HTMLElement) link.focus();
}
