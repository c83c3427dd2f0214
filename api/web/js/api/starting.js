// Making and joining games, always with entropy that the server gets only after it has committed to a seed.

import { entropyFor } from '../evidence/kept.js';
import { Problem, send } from './http.js';
import { me } from './session.js';

/** @import { Game } from '../types.js' */

/** @param {Game} game @param {string} [invite] */
export const joinGame = async (game, invite) =>
  send('post', '/v1/games/{id}/join', { id: game.id }, { invite, entropy: await entropyFor(game) });

/** @param {Game} game */
export const startGame = async (game) => send('post', '/v1/games/{id}/start', { id: game.id }, { entropy: await entropyFor(game) });

/** Whatever stops this, the game is sound, and its page shows how it stands. @param {unknown} error */
function carryOn(error) {
  if (!(error instanceof Problem)) throw error;
}

/**
 * For a host who plays, and so was seated before there was a commitment to see. The game may have
 * filled meanwhile. One that waits for its host's start gets its entropy then.
 * @param {Game} game
 */
export async function addEntropy(game) {
  if (game.status !== 'open' || !game.auto_start || game.seeded || game.you === null || game.host !== me()?.id) return;
  await send('post', '/v1/games/{id}/entropy', { id: game.id }, { entropy: await entropyFor(game) }).catch(carryOn);
}

/**
 * A game of its host and bots would start before the host saw the commitment, so it is started by a second request.
 * @param {{seats: number, bots: string[], host_plays?: boolean, auto_start?: boolean, seed?: string} & Record<string, unknown>} settings
 */
export async function createGame(settings) {
  const { seats, bots, host_plays = true, auto_start = true, seed } = settings;
  const atOnce = auto_start && host_plays && !seed && bots.length === seats - 1;
  const game = await send('post', '/v1/games', {}, { ...settings, auto_start: auto_start && !atOnce });
  await (atOnce ? startGame(game).catch(carryOn) : addEntropy(game));
  return game;
}

/** A rematch copies `auto_start`, so one against bots needs starting as its first game did. @param {string} id */
export async function rematchOf(id) {
  const game = await send('post', '/v1/games/{id}/rematch', { id });
  const againstBots = game.you !== null && game.players.filter((player) => !player.id).length === game.seats - 1;
  if (game.invited.some((guest) => guest.id === me()?.id)) await joinGame(game);
  else if (game.status === 'open' && againstBots) await startGame(game).catch(carryOn);
  else await addEntropy(game);
  return game;
}
