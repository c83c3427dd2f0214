// The games that wait on whoever is signed in, kept up to date on every page.

import { address, get } from './http.js';
import { me, sessionEvents } from './session.js';
import { follow } from './stream.js';

/** @import { Summary } from '../types.js' */

/** A hidden tab has no stream, and still shows the count in its title. */
const POLL_MS = 30_000;

/** @type {Summary[]} */
let games = [];
let watching = new AbortController();
let latest = 0;

/** Fires `change` when the inbox may have changed. */
export const inboxEvents = new EventTarget();

export const inbox = () => games;

/** @param {Summary[]} waiting */
function fill(waiting) {
  games = waiting;
  inboxEvents.dispatchEvent(new Event('change'));
}

/** The stream says when a game comes in, and not when one is dealt with. */
export async function refreshInbox() {
  const asked = ++latest;
  const answer = me() && (await get('/v1/me/games', { waiting: true }).catch(() => ({ games })));
  if (asked === latest) fill(answer?.games ?? []);
}

function restart() {
  watching.abort();
  watching = new AbortController();
  fill([]);
  if (!me()) return;
  follow({
    url: () => address('/v1/me/stream', {}),
    onMessage: (message) => (message.type === 'inbox' ? fill(message.games) : refreshInbox()),
    signal: watching.signal,
  }).catch(refreshInbox);
}

export function watchInbox() {
  sessionEvents.addEventListener('change', restart);
  setInterval(refreshInbox, POLL_MS);
  restart();
}
