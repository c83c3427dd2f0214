// What several pages ask of games and titles.

import { get, send } from './http.js';

/** @import { Game, GameEvent, Schemas, Summary, Title } from '../types.js' */

const LONGEST_PAGE = 200;

/** @type {Title[] | undefined} */
let catalogue;

export async function titles() {
  catalogue ??= (await get('/v1/titles')).titles;
  return catalogue;
}

/** @param {{title: string}} game */
export async function titleOf(game) {
  const title = (await titles()).find(({ id }) => id === game.title);
  if (!title) throw new Error('This game is newer than the page. Reload to see it.');
  return title;
}

/**
 * Adds a game's narrated events to `log`, until it reaches the one numbered `seq`.
 * @param {GameEvent[]} log @param {{id?: string, invite?: string}} pass @param {number} seq
 */
export async function extendLog(log, pass, seq) {
  while (log.length <= seq) {
    const after = log.at(-1)?.seq;
    const { events } = await get('/v1/games/{id}/events', { ...pass, after, narrate: true });
    if (events.length === 0) throw new Error('The server has less of this game than it had.');
    log.push(...events);
  }
}

/** Every page of the signed-in player's games. @param {{status: Game['status']} | {waiting: true}} filter */
export async function allMyGames(filter) {
  /** @type {Map<string, Summary>} */
  const games = new Map();
  /** @type {string | null | undefined} */
  let cursor;
  do {
    const page = await get('/v1/me/games', { ...filter, limit: LONGEST_PAGE, cursor });
    for (const game of page.games) games.set(game.id, game);
    cursor = page.next_cursor;
  } while (cursor);
  return [...games.values()];
}

/** @param {Game} game @param {number} seat */
export const nameOf = (game, seat) =>
  game.players.find((player) => player.seat === seat)?.name ?? `Seat ${seat}`;

/** @param {{status: Game['status']}} game */
export const isOver = ({ status }) => status === 'finished' || status === 'aborted';

/** @param {{id: string}} game */
export const gameLink = ({ id }) => `#/games/${id}`;

/** Without `seq`, to the start of play. @param {{id: string}} game @param {number} [seq] @param {string} [eyes] */
export const replayLink = (game, seq, eyes) =>
  `${gameLink(game)}/replay${seq === undefined ? '' : `/${seq}`}${eyes ? `?as=${encodeURIComponent(eyes)}` : ''}`;

/** Creates a game and goes to it. @param {object} settings */
export async function createGame(settings) {
  location.hash = gameLink(await send('post', '/v1/games', {}, settings));
}

/** @type {Record<Schemas['Bot'], string>} */
export const BOTS = { random: 'Random bot (easy)', greedy: 'Greedy bot', search: 'Search bot (hard)' };
