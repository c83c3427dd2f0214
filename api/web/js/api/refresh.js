// Reading something again whenever it may have changed, without a request for every change.

import { sleep } from './http.js';

const SHORTEST_REST_MS = 200;
const LONGEST_REST_MS = 2000;

/**
 * Makes a way to run `task`, one run at a time. Calls during a run share one more run, which follows
 * a rest as long as the last run took.
 * @param {() => Promise<void>} task It must not reject.
 */
export function coalesced(task) {
  let [running, wanted] = [false, false];
  async function drain() {
    for (running = true; wanted; ) {
      wanted = false;
      const began = performance.now();
      await task();
      await sleep(Math.min(LONGEST_REST_MS, Math.max(SHORTEST_REST_MS, performance.now() - began)));
    }
    running = false;
  }
  function run() {
    wanted = true;
    if (!running) drain();
  }
  return Object.assign(run, { busy: () => running });
}

/**
 * Runs `task` now, every `ms` while the window is visible, and when it becomes visible.
 * @param {() => Promise<void>} task @param {number} ms @param {AbortSignal} signal
 * @returns {() => void} Says that there is something new to read.
 */
export function keepFresh(task, ms, signal) {
  const run = coalesced(async () => (signal.aborted ? undefined : task()));
  const refresh = () => document.hidden || run();
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : refresh()), ms);
  document.addEventListener('visibilitychange', refresh, { signal });
  run();
  return refresh;
}
