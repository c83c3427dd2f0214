// The games that wait on whoever is signed in, kept up to date on every page. One window reads the
// player's stream, and tells the others.

import { keepReceipt } from '../evidence/kept.js';
import { allMyGames } from './games.js';
import { address, sleep } from './http.js';
import { coalesced } from './refresh.js';
import { me, sessionEvents } from './session.js';
import { keepTrying, messages } from './stream.js';
import { claimSlot } from './windows.js';

/** @import { Summary } from '../types.js' */

/** With every tab hidden there is no stream, and their titles still show the count. */
const POLL_MS = 30_000;

/** The stream's messages that mean that a game's talk has changed, or may have. */
const TALK = ['message', 'message_deleted', 'inbox'];

const channel = new BroadcastChannel('fogwood.inbox');

/** @type {Summary[]} */
let games = [];
/** When the request for `games` began, in whichever window. */
let readAt = 0;
let watching = new AbortController();

/**
 * Fires `change` when the inbox has changed, and `news` when anything happens in one of the
 * player's games. Its `detail` is the game's id, or `null` if news may have been missed.
 * `talk` is for a message, its deletion, or a new connection. Its `detail` is `{game, type}`.
 */
export const inboxEvents = new EventTarget();

export const inbox = () => games;

/** @param {{id: string}} game */
export const isWaiting = (game) => games.some(({ id }) => id === game.id);

/** @typedef {{player?: string, waiting: Summary[], at: number} | {player?: string, game: string | null, type?: string}} Report */

/** @param {Report} report */
function hear(report) {
  if (report.player !== me()?.id) return;
  if ('game' in report) {
    inboxEvents.dispatchEvent(new CustomEvent('news', { detail: report.game }));
    if (TALK.includes(report.type ?? '')) inboxEvents.dispatchEvent(new CustomEvent('talk', { detail: report }));
  } else if (report.at >= readAt || readAt > Date.now()) {
    const before = JSON.stringify(games);
    [games, readAt] = [report.waiting, report.at];
    if (JSON.stringify(games) !== before) inboxEvents.dispatchEvent(new Event('change'));
  }
}

/** @param {Report} report */
function tell(report) {
  hear(report);
  channel.postMessage(report);
}

/** Reads the inbox again, for every window. A failure leaves it as it was, until the next poll. */
export const refreshInbox = coalesced(async () => {
  const [player, at] = [me()?.id, Date.now()];
  const waiting = player && (await allMyGames({ waiting: true }).catch(() => null));
  if (waiting) tell({ player, waiting, at });
});

/** Tells every window of a change that the stream does not carry, such as messages being read. @param {string} game */
export function announceNews(game) {
  tell({ player: me()?.id, game });
  if (isWaiting({ id: game })) refreshInbox();
}

/** @param {AbortSignal} signal @param {() => void} onOpen */
async function readStream(signal, onOpen) {
  const player = me()?.id;
  // The inbox is read by its own route, so the stream's copy is kept short.
  for await (const message of messages(address('/v1/me/stream', { include: 'events,messages,receipt', limit: 1 }), signal, onOpen)) {
    const game = message.game_id ?? message.game?.id ?? null;
    keepReceipt(message.receipt, true);
    tell({ player, game, type: message.type });
    // A game that comes to wait is announced, unless it has filled and waits for its host. One that
    // stops waiting has only an event to show it.
    if (message.type !== 'game_event' || message.event.type === 'joined' || isWaiting({ id: game }) || refreshInbox.busy()) refreshInbox();
  }
}

function restart() {
  watching.abort();
  watching = new AbortController();
  hear({ player: me()?.id, waiting: [], at: Date.now() });
  if (!me()) return;
  const [own, { signal }] = [watching, watching];
  const slot = claimSlot('inbox', 1, signal, () => reconnect());
  const reconnect = keepTrying((round, onOpen) => (slot.held ? readStream(round, onOpen) : sleep(Infinity, round)), signal, {
    onLost: () => own.abort(),
  });
  refreshInbox();
}

export function watchInbox() {
  channel.onmessage = ({ data }) => hear(data);
  sessionEvents.addEventListener('change', restart);
  sessionEvents.addEventListener('rename', refreshInbox);
  setInterval(() => {
    if (me() && watching.signal.aborted) restart();
    else if (Math.abs(Date.now() - readAt) > POLL_MS / 2) refreshInbox();
  }, POLL_MS);
  restart();
}
