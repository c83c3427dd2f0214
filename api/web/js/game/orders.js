// The viewer's standing orders, for every title: giving and cancelling them, and what became of them.

import { get, send } from '../api/http.js';
import { keepFresh } from '../api/refresh.js';
import { artistOf } from '../titles.js';

/** @import { Frame } from './feed.js' */
/** @import { Persistence } from '../api/http.js' */
/** @import { Alarm, Move, Orders, Scene } from '../types.js' */

/** Orders that are given on another device log no event. */
const POLL_MS = 60_000;

/** The last action that orders have played since the viewer last moved by hand. @param {Frame} frame */
const lastOrdered = ({ game, log }) => log.slice((game.last_action_seq ?? -1) + 1)
  .findLast((event) => event.type === 'acted' && event.seat === game.you && event.by === 'player');

/** @param {string} id @param {boolean} playing Whether the viewer has a seat to give orders for. @param {AbortSignal} signal @param {() => void} onChange */
export function createOrders(id, playing, signal, onChange) {
  /** @type {Orders | undefined} */
  let orders;
  /** Counts this page's changes, so that a read which began before one is dropped. */
  let changes = 0;
  /** The last action that orders have played since the viewer moved by hand. */
  let played = -1;

  const refresh = keepFresh(async () => {
    const before = changes;
    const read = playing && (await get('/v1/games/{id}/orders', { id }).catch(() => undefined));
    if (!read || changes !== before || JSON.stringify(read) === JSON.stringify(orders)) return;
    // A redraw replaces the buttons, and could lose a press, so a player without orders is spared it.
    const shown = played >= 0 || read.actions.length > 0 || Boolean(orders?.actions.length);
    orders = read;
    if (shown) onChange();
  }, POLL_MS, signal);

  const standing = () => (playing && orders && !orders.stopped && orders.actions.length > 0 ? orders : undefined);

  /** @param {Orders | undefined} next */
  function change(next) {
    changes++;
    orders = next;
    refresh();
    onChange();
  }

  return {
    standing,

    /** @param {Frame} frame @param {boolean} stillPlaying */
    follow(frame, stillPlaying) {
      playing = stillPlaying;
      played = lastOrdered(frame)?.seq ?? -1;
      if (standing() || played > (orders?.seq ?? -1)) refresh();
    },

    /** @param {Move} move @param {number} expected_seq @param {Persistence} persistence */
    async give({ actions, orders: terms }, expected_seq, persistence) {
      change(await send('put', '/v1/games/{id}/orders', { id }, { actions, ...terms, expected_seq }, persistence));
    },

    async cancel() {
      await send('delete', '/v1/games/{id}/orders', { id });
      change(undefined);
    },

    /** Why the viewer is called again, until their seat next acts. @param {Scene} scene @param {Frame} frame @returns {Alarm[]} */
    outcome(scene, frame) {
      if (!orders || scene.offers.length === 0) return [];
      const { stopped, stopped_seq = -1, actions } = orders;
      const actedSince = frame.log.slice(stopped_seq + 1).some((event) => event.type === 'acted' && event.seat === scene.seat);
      if (stopped && stopped_seq <= scene.seq && !actedSince) {
        const why = artistOf(scene.game.title).whyStopped(scene, orders);
        return [{ id: `stopped ${stopped_seq} ${changes}`, text: `Your orders stopped: ${why}`, calm: true }];
      }
      const last = actions.length === 0 && lastOrdered(frame);
      return last ? [{ id: `played ${last.seq}`, text: 'You have no orders left to play.', calm: true }] : [];
    },
  };
}
