// Games as files: saved from the server, and sent to it. These can be large, so they have no time limit.

import { address, open, unreachable } from './http.js';

/** @import { Params } from './http.js' */
/** @import { Game, Pass } from '../types.js' */

/** The bytes as they were served. A plain link could not send a token. @param {string} url */
const download = async (url) => (await open(url, {})).blob().catch(unreachable);

/** @param {Pass} pass */
export const fetchExport = (pass) => download(address('/v1/games/{id}/export', pass));

/** A player's finished games, as JSON Lines. @param {string} id @param {Params} filters */
export const fetchGamesOf = (id, filters) => download(address('/v1/players/{id}/export', { ...filters, id }));

/** A title's rated games, as JSON Lines. @param {string} title */
export const fetchRatedGames = (title) => download(address('/v1/leaderboards/{title}/export', { title }));

/** Those that are over, as JSON Lines. @param {Pass} pass */
export const fetchTournamentGames = (pass) => download(address('/v1/tournaments/{id}/export', pass));

/** A tournament's, as CSV. @param {Pass} pass */
export const fetchStandings = (pass) => download(address('/v1/tournaments/{id}/standings.csv', pass));

/** @param {Blob} file @returns {Promise<Game>} */
export async function importGame(file) {
  const response = await open(address('/v1/imports', {}), { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: file });
  return response.json().catch(unreachable);
}
