// Keeps up with a live game, and shows its events at a pace that can be followed.

import { followGame } from '../api/following.js';
import { extendLog, isOver } from '../api/games.js';
import { get, sleep } from '../api/http.js';
import { prefersStillness } from '../ui/dom.js';

/** @import { Game, GameEvent, Offer } from '../types.js' */

/**
 * @typedef {object} Frame
 * @property {Game} game
 * @property {GameEvent[]} log Up to the moment shown.
 * @property {Game['state']} state
 * @property {number[]} waitingOn
 * @property {Offer[]} offers
 */

/** Bots move at once, so a run of events is shown one by one, unless it is longer than this. */
const MOST_PACED = 16;

/** Long enough to see the event, and its dice land. @param {GameEvent | undefined} event */
const pauseAfter = (event) => (event?.outcomes.some((outcome) => 'dice' in outcome) ? 1300 : 550);

/**
 * @param {{id?: string, invite?: string}} pass
 * @param {AbortSignal} signal
 * @param {{onFrame(frame: Frame): void, onConnection(up: boolean): void, onLost(error: unknown): void}} page
 * @returns {Promise<() => Promise<void>>} A way to ask for news now, once the first frame is shown.
 */
export async function openFeed(pass, signal, { onFrame, onConnection, onLost }) {
  /** @type {GameEvent[]} */
  const log = [];
  let [head, queue] = [0, Promise.resolve()];

  /** @param {Game} game @param {Offer[]} offers */
  function show(game, offers, paced = false) {
    head = game.seq;
    queue = queue.then(async () => {
      if (signal.aborted || head - game.seq > MOST_PACED) return;
      onFrame({ game, log: log.slice(0, game.seq + 1), state: game.state, waitingOn: game.waiting_on, offers: game.seq === head ? offers : [] });
      if (paced && game.state && !prefersStillness()) await sleep(pauseAfter(log[game.seq]));
    }).catch(onLost);
  }

  const read = () => get('/v1/games/{id}', { ...pass, include: 'actions' });
  const first = await read();
  await extendLog(log, pass, first.seq);
  show(first, first.actions ?? []);
  if (isOver(first)) return async () => {};
  const catchUp = followGame(pass, first.seq, signal, {
    onMoment({ event, game, actions }) {
      log[event.seq] = event;
      show(game, actions, true);
    },
    async onConnection(up) {
      onConnection(up);
      // Downtime moves deadlines without an event.
      const game = up && (await read().catch(() => null));
      if (game && game.seq === head) show(game, game.actions ?? []);
    },
    onLost,
  });
  return async () => catchUp();
}
