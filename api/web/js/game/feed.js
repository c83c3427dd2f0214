// Keeps up with a live game. The stream only says that there is news, which is then read by the
// ordinary routes: so catching up after a gap is the same code as following.

import { extendLog, isOver } from '../api/games.js';
import { Problem, address, get, sleep } from '../api/http.js';
import { follow } from '../api/stream.js';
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
const RETRY_MS = 3000;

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
  /** @type {Frame | undefined} */
  let shown;
  let held = Promise.resolve();
  let queue = Promise.resolve();
  let queued = false;

  /** @param {Frame} frame */
  async function show(frame) {
    const isNews = shown && frame.log.length > shown.log.length;
    if (isNews) await held;
    if (signal.aborted) return;
    shown = frame;
    onFrame(frame);
    if (isNews && frame.state && !prefersStillness()) held = sleep(pauseAfter(frame.log.at(-1)));
  }

  /** Shows the moments between the last frame and `head`. @param {number} head */
  async function pace(head) {
    if (!shown?.state || prefersStillness() || head - shown.log.length > MOST_PACED) return;
    const { game } = shown;
    for (let at = shown.log.length; at < head && !signal.aborted && !document.hidden; at++) {
      const { state, waiting_on } = await get('/v1/games/{id}/replay', { ...pass, at, as: game.you });
      await show({ game, log: log.slice(0, at + 1), state, waitingOn: waiting_on, offers: [] });
    }
  }

  async function catchUp() {
    const game = await get('/v1/games/{id}', pass);
    const mine = game.players.some(({ seat, resigned }) => seat === game.you && !resigned && game.waiting_on.includes(seat));
    const [listed] = await Promise.all([
      mine ? get('/v1/games/{id}/actions', { id: game.id }) : null,
      extendLog(log, pass, game.seq),
    ]);
    await pace(game.seq);
    // A list from a later moment does not fit this state, and the stream is about to say so.
    const offers = listed?.seq === game.seq ? listed.actions : [];
    await show({ game, log: log.slice(0, game.seq + 1), state: game.state, waitingOn: game.waiting_on, offers });
  }

  function sync() {
    if (queued || signal.aborted) return queue;
    queued = true;
    queue = queue.then(async () => {
      queued = false;
      try {
        await catchUp();
        onConnection(true);
      } catch (error) {
        if (!(error instanceof Problem && error.passing)) return onLost(error);
        onConnection(false);
        setTimeout(sync, RETRY_MS);
      }
    });
    return queue;
  }

  await catchUp();
  if (!shown || isOver(shown.game)) return sync;
  follow({
    url: () => address('/v1/games/{id}/stream', { ...pass, after: shown?.game.seq }),
    onMessage: (message) => message.seq <= (shown?.game.seq ?? 0) || sync(),
    onConnection(up) {
      // Downtime moves deadlines without an event.
      if (up) sync();
      else onConnection(false);
    },
    signal,
  }).catch(sync);
  return sync;
}
