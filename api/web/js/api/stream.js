// Server-sent events, read with `fetch` because `EventSource` cannot send a token.

import { Problem, open, sleep } from './http.js';

/** Several heartbeats. A connection that is quiet for longer has died without closing. */
const SILENCE_MS = 60_000;
const LONGEST_PAUSE_MS = 10_000;

/**
 * @typedef {object} Follower
 * @property {() => string} url Asked before each connection, so that it can say where to resume.
 * @property {(data: any) => void} onMessage
 * @property {(connected: boolean) => void} [onConnection]
 * @property {AbortSignal} signal
 */

/**
 * Follows a stream until it has no more to say or `signal` aborts, and rejects if it is refused.
 *
 * A hidden tab lets go of its stream: over HTTP/1.1 a browser has six connections to a host, and a
 * few tabs would take them all.
 * @param {Follower} follower
 */
export async function follow({ url, onMessage, onConnection, signal }) {
  for (let failures = 0; ; ) {
    await whenVisible();
    if (signal.aborted) return;
    const connection = new AbortController();
    const drop = () => connection.abort();
    signal.addEventListener('abort', drop, { signal: connection.signal });
    document.addEventListener('visibilitychange', drop, { signal: connection.signal });
    addEventListener('offline', drop, { signal: connection.signal });
    try {
      const response = await open(url(), { signal: connection.signal });
      onConnection?.(true);
      if (response.status === 204 || !response.body) return;
      failures = 0;
      await read(response.body, onMessage, drop);
    } catch (error) {
      if (error instanceof Problem && !error.passing) throw error;
      if (!signal.aborted && !document.hidden) onConnection?.(false);
    } finally {
      drop();
    }
    await sleep(Math.min(LONGEST_PAUSE_MS, 400 * 2 ** failures++) * (0.5 + Math.random() / 2));
  }
}

async function whenVisible() {
  while (document.hidden) {
    await new Promise((wake) => document.addEventListener('visibilitychange', wake, { once: true }));
  }
}

/**
 * @param {NonNullable<Response['body']>} body
 * @param {Follower['onMessage']} onMessage
 * @param {() => void} onSilence
 */
async function read(body, onMessage, onSilence) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let unfinished = ''; ; ) {
    const watchdog = setTimeout(onSilence, SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const messages = (unfinished + value).split('\n\n');
    unfinished = messages.pop() ?? '';
    for (const message of messages) {
      const lines = message.split('\n');
      // The only named message says that the stream is closing, which is about to be plain.
      if (lines.some((line) => line.startsWith('event:'))) continue;
      const data = lines.filter((line) => line.startsWith('data:'));
      if (data.length > 0) onMessage(JSON.parse(data.map((line) => line.slice(5)).join('\n')));
    }
  }
}
