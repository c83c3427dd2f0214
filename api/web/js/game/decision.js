// The life of a move, for every title: choosing, chosen, sending, shown.
//
// A press on the table only ever changes the draft. Only `confirm` plays, and it leaves nothing
// chosen, so pressing it twice cannot play twice.

import { Problem, send } from '../api/http.js';
import { keepReceipt } from '../evidence/kept.js';
import { explain, toast } from '../ui/feedback.js';

/** @import { Frame } from './feed.js' */
/** @import { Moment } from '../api/following.js' */
/** @import { Persistence } from '../api/http.js' */
/** @import { Move } from '../types.js' */

/**
 * @typedef {object} Pending
 * @property {Move} move
 * @property {number} shownAt How many actions the viewer's seat will have made once it is played. Orders wait for none.
 * @property {boolean} [retrying]
 * @property {boolean} [pressed] The viewer has tried to choose something else meanwhile.
 */

/** @param {Frame} frame */
const actionsMade = ({ log, game }) => log.filter((event) => event.type === 'acted' && event.seat === game.you).length;

/**
 * @param {AbortSignal} signal
 * @param {{onChange(): void, onStored(moment: Moment): void, onRefused(): void, giveOrders(move: Move, seq: number, persistence: Persistence): Promise<void>}} page
 */
export function createDecision(signal, { onChange, onStored, onRefused, giveOrders }) {
  let opening = '';
  const decision = {
    /** @type {unknown} */
    draft: undefined,
    /** @type {Pending | undefined} */
    pending: undefined,
    /** Why the last move was not played. @type {string | undefined} */
    refusal: undefined,

    /** Keeps the draft for as long as the viewer faces the same decision, as in a storm. @param {Frame} frame */
    face(frame) {
      const made = actionsMade(frame);
      const now = JSON.stringify([made, frame.offers.map(({ action }) => action)]);
      if (now !== opening) decision.draft = undefined;
      opening = now;
      if (decision.pending && (made >= decision.pending.shownAt || frame.game.status !== 'playing')) decision.pending = undefined;
    },

    /** @param {unknown} draft */
    pick(draft) {
      if (decision.pending) decision.pending.pressed = true;
      else Object.assign(decision, { draft, refusal: undefined });
      onChange();
    },

    /** @param {Move} move @param {Frame} frame What the viewer saw as they confirmed. */
    async confirm(move, frame) {
      /** @type {Pending} */
      const pending = { move, shownAt: move.orders ? Infinity : actionsMade(frame) + move.actions.length };
      const onRetry = () => {
        pending.retrying = true;
        onChange();
      };
      Object.assign(decision, { pending, refusal: undefined });
      onChange();
      try {
        let expected_seq = frame.game.seq;
        if (move.orders) {
          await giveOrders(move, expected_seq, { signal, onRetry });
          if (decision.pending === pending) Object.assign(decision, { pending: undefined, draft: undefined });
          onChange();
          return;
        }
        for (const action of move.actions) {
          const params = { id: frame.game.id, include: 'actions,receipt', narrate: true };
          const { event, game, actions = [], receipt } = await send('post', '/v1/games/{id}/actions', params, { action, expected_seq }, { signal, onRetry });
          expected_seq = event.seq;
          keepReceipt(receipt, true);
          onStored({ event, game, actions });
        }
      } catch (error) {
        if (signal.aborted) {
          if (decision.pending === pending) toast(`You left before the server answered, so this may not have been played: ${move.name}.`, 'refusal');
          return;
        }
        const cause = error instanceof Problem && error.code === 'stale' ? 'The game had moved on.' : explain(error);
        if (decision.pending === pending) Object.assign(decision, { pending: undefined, draft: undefined });
        decision.refusal = `Not ${move.orders ? 'ordered' : 'played'}: ${move.name}. ${cause}`;
        onChange();
        onRefused();
      }
    },
  };
  addEventListener('beforeunload', (event) => decision.pending && event.preventDefault(), { signal });
  return decision;
}
