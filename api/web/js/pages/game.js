// A live game, from its empty seats to its results.

import { titles } from '../api/games.js';
import { openFeed } from '../game/feed.js';
import { createPlay } from '../game/play.js';
import { createRoom } from '../game/room.js';
import { panel } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { explain } from '../ui/feedback.js';

/** @import { Frame } from '../game/feed.js' */
/** @import { Visit } from '../types.js' */

/** @param {Visit} visit */
export async function gamePage({ root, params: { id, invite }, signal }) {
  const catalogue = await titles();
  const offline = h('p', { class: 'offline', role: 'alert', hidden: true }, 'The connection is lost. Reconnecting…');
  /** @type {ReturnType<typeof createRoom> | undefined} */
  let room;
  /** @type {ReturnType<typeof createPlay> | undefined} */
  let play;

  /** @param {unknown} error */
  const onLost = (error) => fill(root, h('div', { class: 'narrow' },
    panel('This game cannot be shown', h('p', { role: 'alert' }, explain(error)))));

  /** @param {Frame} frame */
  function onFrame(frame) {
    const { game } = frame;
    const title = catalogue.find(({ id }) => id === game.title);
    if (!title) return onLost('This game is newer than the page. Reload to see it.');
    const { element } = game.state
      ? (play ??= createPlay(title, game.id, signal, { onStored: (moment) => feed.accept(moment), onRefused: () => feed.refresh() }))
      : (room ??= createRoom(title, invite, () => feed.refresh()));
    if (!element.isConnected) fill(root, offline, element);
    root.dataset.seq = String(game.seq);
    return game.state ? play?.show(frame, game.state) : room?.show(game);
  }

  const feed = await openFeed({ id, invite }, signal, { onFrame, onLost, onConnection: (up) => (offline.hidden = up) });
}
