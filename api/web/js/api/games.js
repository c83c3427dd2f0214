// What several pages ask of games and titles.

import { get } from './http.js';

/** @import { Game, GameEvent, Pass, Schemas, Summary, Title } from '../types.js' */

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
 * @param {GameEvent[]} log @param {Pass} pass @param {number} seq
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

/** A link within the client, without the parameters that are unset. @param {string} path @param {Record<string, string | null | undefined>} query */
export function pageLink(path, query) {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `#${path}?${new URLSearchParams(given)}`.replace(/\?$/, '');
}

/** @param {{id: string}} game @param {string | null} [invite] */
export const gameLink = ({ id }, invite) => pageLink(`/games/${id}`, { invite });

/** Without `seq`, to the start of play. @param {{id: string}} game @param {{seq?: number, eyes?: string, invite?: string}} [view] */
export const replayLink = ({ id }, { seq, eyes, invite } = {}) =>
  pageLink(`/games/${id}/replay${seq === undefined ? '' : `/${seq}`}`, { as: eyes, invite });

/** @type {Record<Schemas['Bot'], string>} */
export const BOTS = { random: 'Random bot (easy)', greedy: 'Greedy bot', search: 'Search bot (hard)' };
