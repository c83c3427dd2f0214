// A live game, from its empty seats to its results.

import { isOver, titles } from '../api/games.js';
import { mayTalk } from '../api/talk.js';
import { createWitness } from '../evidence/witness.js';
import { openFeed } from '../game/feed.js';
import { origin } from '../game/origin.js';
import { createPlay } from '../game/play.js';
import { awaitsRatings } from '../game/results.js';
import { createRoom } from '../game/room.js';
import { createTalk } from '../game/talk.js';
import { panel } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { explain } from '../ui/feedback.js';

/** @import { Frame } from '../game/feed.js' */
/** @import { Visit } from '../types.js' */

/** A holiday logs no event, and nor does the time for a nudge or a claim. */
const POLL_MS = 60_000;
/** Nor does the counting of a rated game, which comes a few seconds after its end. */
const FIRST_RECOUNT_MS = 1000;

/** @param {Visit} visit */
export async function gamePage({ root, params: { id = '', invite, parent }, signal }) {
  const [catalogue, witness] = await Promise.all([titles(), createWitness({ id, invite })]);
  const offline = h('p', { class: 'offline', role: 'alert', hidden: true }, 'The connection is lost. Reconnecting…');
  /** @type {ReturnType<typeof createRoom> | undefined} */
  let room;
  /** @type {ReturnType<typeof createPlay> | undefined} */
  let play;
  /** @type {ReturnType<typeof createTalk> | undefined} */
  let talk;
  /** Ends the talk of a viewer who gives up their seat. */
  let talking = new AbortController();
  let [settled, recountMs] = [false, FIRST_RECOUNT_MS];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let recount;

  /** @param {unknown} error */
  const onLost = (error) => fill(root, h('div', { class: 'narrow' },
    panel('This game cannot be shown', h('p', { role: 'alert' }, explain(error)))));

  /** @param {Frame} frame */
  function onFrame(frame) {
    const { game } = frame;
    const title = catalogue.find(({ id }) => id === game.title);
    if (!title) return onLost('This game is newer than the page. Reload to see it.');
    const uncounted = awaitsRatings(game);
    settled = isOver(game) && !uncounted;
    clearTimeout(recount);
    if (uncounted) [recount, recountMs] = [setTimeout(() => signal.aborted || refresh(), recountMs), Math.min(POLL_MS, recountMs * 1.3)];
    witness.see(game, frame.log);
    if (mayTalk(game)) {
      talk ??= createTalk(game, AbortSignal.any([signal, talking.signal]));
      talk.show(game);
    } else if (talk) {
      talking.abort();
      [talk, talking] = [undefined, new AbortController()];
    }
    const { element } = game.state
      ? (play ??= createPlay(title, game, talk, signal, { accept: (moment) => feed.accept(moment), refresh: () => feed.refresh() },
        { invite, proof: witness.report }))
      : (room ??= createRoom(title, invite, () => feed.refresh()));
    if (!element.isConnected) fill(root, offline, witness.alarm, game.state && origin(game, { invite, parent }), element);
    root.dataset.seq = String(game.seq);
    return game.state ? play?.show(frame, game.state) : room?.show(frame, talk?.element);
  }

  const feed = await openFeed({ id, invite }, signal, { onFrame, onLost, onConnection: (up) => (offline.hidden = up) });
  const refresh = () => settled || document.hidden || feed.refresh();
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : refresh()), POLL_MS);
  document.addEventListener('visibilitychange', refresh, { signal });
}
