// The front page's lists of games. Each keeps itself up to date, and fails alone.

import { allMyGames } from '../api/games.js';
import { get } from '../api/http.js';
import { inbox, inboxEvents, isWaiting } from '../api/inbox.js';
import { me, sessionEvents } from '../api/session.js';
import { button, panel } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { livePanel } from '../ui/live-panel.js';
import { focusLine, freeSeats, gameList } from './game-list.js';

/** @import { Player, Summary, Title } from '../types.js' */

const PUBLIC_POLL_MS = 10_000;
/** The stream tells of a player's own games, but not of a friend's new name. */
const OWN_POLL_MS = 60_000;
const SHOWN = 8;
const ENDED_SHOWN = 3;
/** How many pages to look through for games that are not the visitor's own. */
const MOST_PAGES = 4;

/** @param {string} href @param {string} words */
const more = (href, words) => h('a', { class: 'link', href, 'data-key': words }, words);

/** A list that shows only its start until asked. @param {Title[]} catalogue @param {() => unknown} redraw */
function foldingList(catalogue, redraw) {
  let unfolded = false;
  /** @param {Summary | undefined} firstHidden */
  function unfold(firstHidden) {
    unfolded = true;
    redraw();
    focusLine(document, firstHidden);
  }
  return (/** @type {Summary[]} */ games) => [
    gameList(unfolded ? games : games.slice(0, SHOWN), catalogue),
    !unfolded && games.length > SHOWN && button(`Show all ${games.length}`, () => unfold(games[SHOWN]), { class: 'link', 'data-key': 'unfold' }),
  ];
}

/** @param {Title[]} catalogue @param {AbortSignal} signal */
export function waitingGames(catalogue, signal) {
  const element = h('div', { class: 'contents' });
  const draw = () => fill(element, inbox().length > 0 && panel('Waiting for you', list(inbox())));
  const list = foldingList(catalogue, draw);
  inboxEvents.addEventListener('change', draw, { signal });
  draw();
  return element;
}

/** Every game that is not over, however old, the last few to end, and those that ended but have unread messages. */
async function loadOwn() {
  // In the order of a game's life, so that one which moves on between requests is not missed.
  const lists = [await allMyGames({ status: 'open' }), await allMyGames({ status: 'playing' })];
  const pages = await Promise.all(['finished', 'aborted'].map((status) => get('/v1/me/games', { status })));
  /** @param {Summary[]} games */
  const latestFirst = (games) => games.sort((a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at));
  const ended = latestFirst(pages.flatMap(({ games }) => games));
  const current = new Map(lists.flat().map((game) => [game.id, game]));
  for (const { id } of ended) current.delete(id);
  return { current: latestFirst([...current.values()]), ended: ended.filter((game, i) => i < ENDED_SHOWN || game.unread_messages) };
}

/** @param {Player} player @param {Title[]} catalogue @param {AbortSignal} signal */
export function ownGames(player, catalogue, signal) {
  const list = foldingList(catalogue, () => live.draw());
  const live = livePanel('Your games', loadOwn, ({ current, ended }) => {
    const others = current.filter((game) => !isWaiting(game));
    if (current.length + ended.length === 0) return h('p', { class: 'muted' }, 'None yet. Play a bot, or set up a table for friends.');
    return [
      others.length === 0 && current.length > 0 && h('p', { class: 'muted' }, 'All your games in play are waiting for you, above.'),
      list(others),
      ended.length > 0 && [h('h3', {}, 'Lately ended'), gameList(ended, catalogue)],
      more(`#/games?player=${player.id}`, 'All your games'),
    ];
  }, OWN_POLL_MS, signal);
  inboxEvents.addEventListener('change', live.draw, { signal });
  inboxEvents.addEventListener('news', live.refresh, { signal });
  sessionEvents.addEventListener('rename', live.refresh, { signal });
  return live.element;
}

/** @param {Summary} game */
const isOwn = (game) => game.you !== null || game.host === me()?.id || game.invited.some(({ id }) => id === me()?.id);

/** Other people's newest games. `complete` is whether there are no others. @param {Summary['status']} status @param {(game: Summary) => boolean} wanted */
async function loadOthers(status, wanted) {
  /** @type {Summary[]} */
  const games = [];
  /** @type {string | null | undefined} */
  let cursor;
  for (let pages = 0; cursor !== null && pages < MOST_PAGES && games.length <= SHOWN; pages++) {
    const page = await get('/v1/games', { status, cursor, limit: pages === 0 ? 2 * SHOWN : 200 });
    games.push(...page.games.filter((game) => !isOwn(game) && wanted(game)));
    cursor = page.next_cursor;
  }
  return { games: games.slice(0, SHOWN), complete: cursor === null && games.length <= SHOWN };
}

/** @param {Title[]} catalogue @param {AbortSignal} signal */
export const openTables = (catalogue, signal) =>
  livePanel('Open tables', () => loadOthers('open', (game) => freeSeats(game) > 0), ({ games, complete }) => complete
    ? gameList(games, catalogue, 'Nobody else has a table with a free seat.')
    : [gameList(games, catalogue), more('#/games?status=open', 'All open tables')], PUBLIC_POLL_MS, signal).element;

/** @param {Title[]} catalogue @param {AbortSignal} signal */
export const watchableGames = (catalogue, signal) =>
  livePanel('Watch a game', () => loadOthers('playing', () => true), ({ games, complete }) => complete
    ? gameList(games, catalogue, 'Nobody else is playing in public.')
    : [gameList(games, catalogue), more('#/games?status=playing', 'All games in play')], PUBLIC_POLL_MS, signal).element;
