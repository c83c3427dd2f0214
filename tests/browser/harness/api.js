// The API, for setting a scene and for checking what a page says.

import assert from 'node:assert/strict';
import { server } from './site.js';

/** @import { Action, Game, Offer } from '../../../api/web/js/types.js' */
/** @typedef {{id: string, name: string, token: string}} Player */

/** @param {string} path @param {Player | null} [player] @param {object} [body] Makes it a POST, by default. @returns {Promise<any>} */
export async function call(path, player, body, method = body ? 'POST' : 'GET') {
  const response = await fetch(`${server.url}/v1${path}`, {
    method,
    headers: { 'Content-Type': 'application/json', ...(player && { Authorization: `Bearer ${player.token}` }) },
    body: JSON.stringify(body),
  });
  assert.ok(response.ok, `${path}: ${await response.clone().text()}`);
  return response.status === 204 ? null : response.json();
}

/** @param {string} name @returns {Promise<Player>} */
export const register = (name) => call('/players', null, { name });

export const PASSWORD = 'lantern otter quietly marmalade';

/** A player with a handle and `PASSWORD`. @param {string} name @param {string} handle @returns {Promise<Player & {handle: string, recovery_code: string}>} */
export async function registerAccount(name, handle) {
  const player = await register(name);
  return { ...player, ...(await call('/me/account', player, { handle, password: PASSWORD }, 'PUT')) };
}

/** The same player, with a token that has only these scopes. @param {Player} player @param {string[]} scopes @returns {Promise<Player>} */
export const limitedTo = async (player, scopes) => ({ ...player, token: (await call('/me/tokens', player, { scopes })).token });

/** How the server answers a token. @param {{token: string}} player */
export const statusFor = async ({ token }) => (await fetch(`${server.url}/v1/me`, { headers: { Authorization: `Bearer ${token}` } })).status;

/** @param {string} id @param {Player} [player] @returns {Promise<Game>} */
export const gameOf = (id, player) => call(`/games/${id}`, player);

/** The likeliest first, and otherwise in a fixed order. @param {Offer[]} offers */
const ranked = (offers) => offers.toSorted((a, b) =>
  (b.odds ?? 0.6) - (a.odds ?? 0.6) || (JSON.stringify(a.action) < JSON.stringify(b.action) ? -1 : 1));

/**
 * A game between Ada, who goes first, and Ben. Its seed makes it the same on every run.
 * @param {object} settings @param {number} [seed] @param {string} [entropy] What Ada adds before Ben joins.
 */
export async function seatTwo(settings, seed = 1, entropy) {
  const [ada, ben] = [await register('Ada'), await register('Ben')];
  const { id, invite } = await call('/games', ada, { first_seat: 0, seed: String(seed).padStart(64, '0'), ...settings });
  if (entropy) await call(`/games/${id}/entropy`, ada, { entropy });
  await call(`/games/${id}/join`, ben, { invite: invite ?? undefined });

  /** @param {Player} player @returns {Promise<Offer[]>} */
  const offers = async (player) => ranked((await call(`/games/${id}/actions`, player)).actions);
  /** @param {Player} player @param {Action | undefined} action */
  const act = (player, action) => call(`/games/${id}/actions`, player, { action });

  /**
   * Plays both seats until Ada has a decision that `wanted` accepts.
   * @param {(offers: Offer[], game: Game) => unknown} wanted
   * @param {(offers: Offer[], game: Game) => Offer | undefined} [choose]
   */
  async function playUntil(wanted, choose = ([best]) => best) {
    for (;;) {
      const game = await gameOf(id, ada);
      assert.equal(game.status, 'playing', 'the game ended before the wanted moment');
      const player = game.waiting_on.includes(0) ? ada : ben;
      const listed = await offers(player);
      if (player === ada && wanted(listed, game)) return { game, offers: listed };
      await act(player, choose(listed, game)?.action);
    }
  }

  /** The latest event, as Ada sees it. */
  const latest = async () => (await call(`/games/${id}/replay`, ada)).event;
  return { id, address: `/#/games/${id}`, ada, ben, offers, act, playUntil, latest };
}
