// Finding other players.

import { get } from './http.js';
import { me } from './session.js';

/** @import { Schemas } from '../types.js' */

export const PLAYER_ID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

const HANDLE_START = /^[a-z0-9_-]{2,24}$/;
const MOST_OPPONENTS = 8;

/** A handle as the server keeps it. Pages show one after an `@`, so people type that too. @param {string} typed */
export const bareHandle = (typed) => typed.trim().replace(/^@/, '').toLowerCase();

/** Nobody, if `typed` cannot start a handle. @param {string} typed */
export async function findByHandle(typed) {
  const handle = bareHandle(typed);
  return HANDLE_START.test(handle) ? (await get('/v1/players', { handle })).players : [];
}

/** The other players of the visitor's newest games. */
export async function recentOpponents() {
  const own = me();
  const games = own ? (await get('/v1/me/games')).games : [];
  /** @type {Map<string, Pick<Schemas['PublicPlayer'], 'id' | 'name' | 'kind'>>} */
  const opponents = new Map();
  for (const { id, name, kind } of games.flatMap((game) => (game.you === null ? [] : game.players))) {
    // A seat does not say that its player is deleted, other than by this name.
    if (id && id !== own?.id && name !== 'Deleted player') opponents.set(id, { id, name, kind });
  }
  return [...opponents.values()].slice(0, MOST_OPPONENTS);
}
