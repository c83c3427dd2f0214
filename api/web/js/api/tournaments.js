// Creating a tournament, and following one however many windows are open.

import { claimStream } from './following.js';
import { isOver, pageLink } from './games.js';
import { Problem, getOnce, send, sleep } from './http.js';
import { sessionEvents } from './session.js';
import { keepTrying } from './stream.js';

/** @import { Pass, Tournament } from '../types.js' */

const WAIT_SECONDS = 25;
const POLL_MS = 5000;
/** A large tournament changes many times a second, and each answer holds all of it. */
const REST_MS = 1000;

/** @param {{id: string}} tournament @param {string} [invite] */
export const tournamentLink = ({ id }, invite) => pageLink(`/tournaments/${id}`, { invite });

/** A refusal of its games' settings is thrown as a game's own would be, so the same fields answer for it. @param {object} settings */
export const createTournament = (settings) => send('post', '/v1/tournaments', {}, settings).catch((error) => {
  if (!(error instanceof Problem)) throw error;
  throw new Problem(error.status, error.code, error.message.replace(/^in `game`, /, ''), error.subject?.replace(/^game\./, ''));
});

/** Rated games play on in a tournament that was called off. @param {Tournament} tournament */
const isSettled = (tournament) => isOver(tournament) && tournament.games.every(isOver);

/**
 * Gives `onChange` the tournament as it goes on. A long poll holds a connection just as a game's
 * stream does, so a window that has no slot for one asks now and then.
 * @param {Pass} pass @param {Tournament} first @param {AbortSignal} signal
 * @param {{onChange(tournament: Tournament): void, onConnection(up: boolean): void, onLost(error: unknown): void}} listener
 */
export function followTournament(pass, first, signal, { onChange, onConnection, onLost }) {
  if (isSettled(first)) return;
  const finish = new AbortController();
  const following = AbortSignal.any([signal, finish.signal]);

  /** The first request does not wait, so that it shows at once that the connection is back. @param {AbortSignal} round @param {() => void} onOpen */
  async function poll(round, onOpen) {
    for (let after; !round.aborted; ) {
      /** @type {Tournament} */
      const tournament = await getOnce('/v1/tournaments/{id}', { ...pass, after, wait: slot.held && after !== undefined ? WAIT_SECONDS : 0 }, round);
      onOpen();
      onChange(tournament);
      if (isSettled(tournament)) finish.abort();
      if (after !== undefined) await sleep(slot.held ? REST_MS : POLL_MS, round);
      after = tournament.version;
    }
  }

  const slot = claimStream(following, () => restart());
  const restart = keepTrying(poll, following, {
    onConnection,
    onLost(error) {
      finish.abort();
      onLost(error);
    },
  });
  sessionEvents.addEventListener('change', restart, { signal: following });
}
