// Follows one game, for a player or a spectator, however many windows are open.

import { keepReceipt } from '../evidence/kept.js';
import { isOver } from './games.js';
import { address, getOnce, sleep } from './http.js';
import { inboxEvents } from './inbox.js';
import { sessionEvents } from './session.js';
import { keepTrying, messages } from './stream.js';
import { claimSlot } from './windows.js';

/** @import { Game, GameEvent, Offer, Pass } from '../types.js' */

/** An event, with the game and the actions as the viewer had them just after it. @typedef {{event: GameEvent, game: Game, actions: Offer[]}} Moment */

/** With the inbox's stream, that is half of the browser's six connections. */
const GAME_STREAMS = 2;
const POLL_MS = 2000;

/** Queues for leave to hold a connection open. @param {AbortSignal} signal @param {() => void} onChange */
export const claimStream = (signal, onChange) => claimSlot('game', GAME_STREAMS, signal, onChange);

/**
 * Gives `onMoment` each event after `after`, once and in order, until the game is over.
 *
 * A window that has no slot connects only when there is news, and lets go once it has caught up.
 * The inbox's shared stream tells it of the player's own games, and it polls for others.
 * @param {Pass} pass
 * @param {number} after
 * @param {AbortSignal} signal
 * @param {{onMoment(moment: Moment): void, onConnection(up: boolean): void, onLost(error: unknown): void}} listener
 *   `onLost` is for a refusal that no retry would mend.
 * @returns {() => void} Connects again at once.
 */
export function followGame(pass, after, signal, { onMoment, onConnection, onLost }) {
  const finish = new AbortController();
  const following = AbortSignal.any([signal, finish.signal]);
  let [last, news] = [after, new AbortController()];

  /** @param {number} head @param {AbortSignal} round @param {() => void} onOpen */
  async function readTo(head, round, onOpen) {
    const url = address('/v1/games/{id}/stream', { ...pass, after: last, include: 'game,actions,receipt', narrate: true });
    for await (const { game, actions = [], receipt, ...event } of messages(url, round, onOpen)) {
      last = event.seq;
      keepReceipt(receipt, game.you !== null);
      onMoment({ event, game, actions });
      if (last >= head) return;
    }
    finish.abort();
  }

  /** @param {AbortSignal} round @param {() => void} onOpen */
  async function poll(round, onOpen) {
    news = new AbortController();
    const head = await getOnce('/v1/games/{id}/events', { ...pass, after: last, limit: 1 });
    if (head.seq > last) await readTo(head.seq, round, onOpen);
    else onOpen();
    if (isOver(head)) finish.abort();
    await sleep(POLL_MS, AbortSignal.any([round, news.signal]));
  }

  const slot = claimStream(following, () => restart());
  const restart = keepTrying((round, onOpen) => (slot.held ? readTo(Infinity, round, onOpen) : poll(round, onOpen)), following, {
    onConnection,
    onLost(error) {
      finish.abort();
      onLost(error);
    },
  });
  sessionEvents.addEventListener('change', restart, { signal: following });
  inboxEvents.addEventListener('news', (event) => {
    if (event instanceof CustomEvent && event.detail === pass.id) news.abort();
  }, { signal: following });
  return restart;
}
