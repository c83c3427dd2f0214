// A game's table talk, kept up to date by the player's shared stream.

import { Problem, get, randomHex, send } from './http.js';
import { announceNews, inboxEvents } from './inbox.js';
import { coalesced, keepFresh } from './refresh.js';
import { me } from './session.js';

/** @import { Game, Message } from '../types.js' */

/** The stream brings what is new. This mends a read that failed, and applies a new block. */
const POLL_MS = 60_000;
const LONGEST_PAGE = 200;

/** @param {Game} game */
export const mayTalk = ({ you, host, imported }) => !imported && (you !== null || host === me()?.id);

/** Every message after the one numbered `after`. They stay unread. @param {string} id @param {number} [after] */
export async function peekMessages(id, after) {
  /** @type {Message[]} */
  const all = [];
  for (let more = true; more; ) {
    const page = await get('/v1/games/{id}/messages', { id, after: all.at(-1)?.id ?? after, peek: true });
    all.push(...page.messages);
    more = page.more;
  }
  return all;
}

/** Only the player's list of games has the count. @param {Game} game */
async function countUnread({ id, title, status }) {
  /** @type {string | null | undefined} */
  let cursor;
  do {
    const page = await get('/v1/me/games', { title, status, cursor, limit: LONGEST_PAGE });
    const listed = page.games.find((game) => game.id === id);
    if (listed) return listed.unread_messages ?? 0;
    cursor = page.next_cursor;
  } while (cursor);
  return undefined;
}

/**
 * @param {() => Game} current The game as it now stands.
 * @param {AbortSignal} signal
 * @param {() => void} onChange
 */
export function followTalk(current, signal, onChange) {
  const { id } = current();
  /** The last message that the viewer has seen, and the last that the server knows they have. */
  let [seen, stored] = [0, 0];
  /** Whether the next read need only ask for what is new. */
  let onlyNew = false;
  /** A message that may or may not have arrived keeps its key. */
  let unsent = { text: '', key: '' };
  const others = () => talk.messages.filter(({ player }) => player !== me()?.id);

  async function read() {
    const known = onlyNew ? talk.messages : [];
    onlyNew = true;
    try {
      const messages = [...known, ...(await peekMessages(id, known.at(-1)?.id))];
      const theirs = messages.filter(({ player }) => player !== me()?.id);
      const unread = known.length === 0 && theirs.some((message) => message.id > seen) ? await countUnread(current()) : undefined;
      if (unread !== undefined) stored = Math.max(stored, theirs.at(-unread - 1)?.id ?? 0);
      seen = Math.max(seen, stored);
      Object.assign(talk, { messages, loaded: true, failure: undefined });
      storeSeen();
    } catch (error) {
      onlyNew = false;
      talk.failure = error;
    }
    onChange();
  }

  const storeSeen = coalesced(async () => {
    const last = seen;
    if (last <= stored) return;
    try {
      // Listing a message without `peek` marks all up to it as read.
      await get('/v1/games/{id}/messages', { id, after: last - 1, limit: 1 });
      stored = Math.max(stored, last);
      announceNews(id);
    } catch {
      // The next read tries again.
    }
  });

  const talk = {
    /** @type {Message[]} */
    messages: [],
    loaded: false,
    /** Why the last read failed. @type {unknown} */
    failure: undefined,
    unread: () => others().filter((message) => message.id > seen),

    /** @param {number} message The id of one that has been on screen. */
    markSeen(message) {
      if (message <= seen) return;
      seen = message;
      storeSeen();
      onChange();
    },

    /** @param {string} text */
    async say(text) {
      if (text !== unsent.text) unsent = { text, key: randomHex() };
      await send('post', '/v1/games/{id}/messages', { id }, { text }, { key: unsent.key });
      unsent = { text: '', key: '' };
      readNew();
    },

    /** @param {Message} message */
    async erase(message) {
      await send('delete', '/v1/games/{id}/messages/{message_id}', { id, message_id: message.id }).catch((error) => {
        // An earlier try, or somebody else, has deleted it.
        if (!(error instanceof Problem && error.code === 'not_found')) throw error;
      });
      readAll();
    },
  };

  const readNew = coalesced(async () => (signal.aborted ? undefined : read()));
  function readAll() {
    onlyNew = false;
    readNew();
  }
  keepFresh(async () => readAll(), POLL_MS, signal);
  inboxEvents.addEventListener('talk', (event) => {
    if (!(event instanceof CustomEvent) || (event.detail.game ?? id) !== id) return;
    if (event.detail.type === 'message') readNew();
    else readAll();
  }, { signal });
  return talk;
}
