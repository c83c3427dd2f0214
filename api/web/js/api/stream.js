// Server-sent events, read with `fetch` because `EventSource` cannot send a token.

import { isPassing, open, sleep, unreachable } from './http.js';

/** Three heartbeats. A connection that is quiet for longer has died without closing. */
const SILENCE_MS = 30_000;
const LONGEST_PAUSE_MS = 5000;
/** A connection that lasted this long was sound, so its failure is the first of a new run. */
const SOUND_MS = 5000;

/**
 * Gives a stream's messages. It returns when the game is over, and throws at any other end.
 * @param {string} url @param {AbortSignal} signal @param {() => void} onOpen
 * @returns {AsyncGenerator<any, void>}
 */
export async function* messages(url, signal, onOpen) {
  const connection = new AbortController();
  /** @template T @param {Promise<T>} step */
  const watched = (step) => {
    const watchdog = setTimeout(() => connection.abort(), SILENCE_MS);
    return step.finally(() => clearTimeout(watchdog));
  };
  try {
    const { status, body } = await watched(open(url, { signal: AbortSignal.any([signal, connection.signal]) }));
    onOpen();
    if (status === 204 || !body) return;
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    for (let unfinished = ''; ; ) {
      const { value = unreachable() } = await watched(reader.read()).catch(unreachable);
      const blocks = (unfinished + value).split('\n\n');
      unfinished = blocks.pop() ?? '';
      for (const block of blocks) {
        const data = block.split('\n').filter((line) => line.startsWith('data:')).map((line) => line.slice(5));
        if (data.length === 0) continue;
        signal.throwIfAborted();
        const message = JSON.parse(data.join('\n'));
        if (message.type !== 'end') yield message;
        else if (message.reason === 'game_over') return;
        // The next connection either works, or is refused with the reason.
        else unreachable();
      }
    }
  } finally {
    connection.abort();
  }
}

/**
 * Runs `attempt` again and again while the window is visible, with longer pauses while it fails.
 * @param {(signal: AbortSignal, onOpen: () => void) => Promise<unknown>} attempt
 * @param {AbortSignal} signal Ends it.
 * @param {{onConnection?(up: boolean): void, onLost(error: unknown): void}} listener `onLost` ends it too.
 * @returns {() => void} Cuts the attempt or the pause short, to start again at once.
 */
export function keepTrying(attempt, signal, { onConnection, onLost }) {
  let [round, up] = [new AbortController(), true];
  const restart = () => round.abort();
  /** @param {boolean} now */
  const report = (now) => now === up || onConnection?.((up = now));

  async function run() {
    for (let failures = 0; !signal.aborted; ) {
      round = new AbortController();
      const [current, began] = [round.signal, performance.now()];
      try {
        await (document.hidden ? sleep(Infinity, current) : attempt(current, () => report(true)));
        failures = 0;
      } catch (error) {
        if (current.aborted) continue;
        if (!isPassing(error)) throw error;
        if (up && performance.now() - began > SOUND_MS) failures = 0;
        // Proxies cut sound connections, which is no news unless the next one fails too.
        if (failures > 0) report(false);
        await sleep(Math.min(LONGEST_PAUSE_MS, 400 * 2 ** failures++) * (0.5 + Math.random() / 2), current);
      }
    }
  }

  signal.addEventListener('abort', restart);
  document.addEventListener('visibilitychange', restart, { signal });
  for (const change of ['online', 'offline']) addEventListener(change, restart, { signal });
  run().catch(onLost);
  return restart;
}
