// Keeps up with a live game, and shows its events at a pace that a person can follow.

import { followGame } from '../api/following.js';
import { extendLog, isOver } from '../api/games.js';
import { Problem, get, sleep } from '../api/http.js';
import { prefersStillness } from '../ui/dom.js';

/** @import { Moment } from '../api/following.js' */
/** @import { Game, GameEvent, Offer, Pass } from '../types.js' */

/**
 * A game just after one event.
 * @typedef {object} Frame
 * @property {Game} game
 * @property {GameEvent[]} log Up to that event.
 * @property {Offer[]} offers
 */

/** Bots move at once, so a run of events is shown one by one, unless it is longer than this. */
const MOST_PACED = 16;

/** Long enough to see the event, and its dice land. @param {GameEvent | undefined} event */
const pauseAfter = (event) => (event?.outcomes.some((outcome) => 'dice' in outcome) ? 1300 : 550);

/**
 * Resolves once the first frame is shown.
 * @param {Pass} pass
 * @param {AbortSignal} signal
 * @param {{onFrame(frame: Frame): void, onConnection(up: boolean): void, onLost(error: unknown): void}} page
 */
export async function openFeed(pass, signal, { onFrame, onConnection, onLost }) {
  /** @type {GameEvent[]} */
  const log = [];
  /** @type {Frame[]} */
  const waiting = [];
  let showing = false;

  /** @param {Game} game @param {Offer[]} offers */
  async function show(game, offers) {
    waiting.push({ game, offers, log: log.slice(0, game.seq + 1) });
    if (showing) return;
    showing = true;
    try {
      for (let frame; !signal.aborted && (frame = waiting.shift()); ) {
        if (waiting.length > MOST_PACED) continue;
        onFrame(frame);
        // Nothing holds up the answer to the viewer's own move.
        const watched = frame.game.state && frame.offers.length === 0 && !document.hidden;
        if (watched && !prefersStillness()) await sleep(pauseAfter(frame.log.at(-1)));
      }
    } finally {
      showing = false;
    }
  }

  /** Reads the game as it stands, which can differ without an event: downtime moves deadlines. */
  async function read() {
    const game = await get('/v1/games/{id}', { ...pass, include: 'actions' });
    const longer = [...log];
    await extendLog(longer, pass, game.seq);
    if (game.seq < log.length - 1) return game;
    log.push(...longer.slice(log.length, game.seq + 1));
    show(game, game.actions ?? []);
    return game;
  }

  /** A failure that may pass is left to the stream, which keeps trying. */
  const refresh = () => read().then(() => {}, (error) => (error instanceof Problem && error.passing ? undefined : onLost(error)));

  /** Takes an event from the stream or from the answer to a move, whichever comes first. @param {Moment} moment */
  function accept({ event, game, actions }) {
    if (event.seq > log.length) refresh();
    if (event.seq !== log.length) return;
    log.push(event);
    show(game, actions);
  }

  const first = await read();
  if (!isOver(first)) {
    followGame(pass, first.seq, signal, {
      onMoment: accept,
      onConnection(up) {
        onConnection(up);
        if (up) refresh();
      },
      onLost,
    });
  }
  return { accept, refresh };
}
