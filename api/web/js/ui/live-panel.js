// A panel that keeps itself up to date, and fails alone.

import { keepFresh } from '../api/refresh.js';
import { button, panel } from './controls.js';
import { fill, h } from './dom.js';
import { explain } from './feedback.js';

/** @import { Child } from './dom.js' */

/**
 * A panel of what `load` gives. It says so while it has nothing to show, and otherwise keeps what it has.
 * @template Data
 * @param {string} heading
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => Child} show
 * @param {number} ms
 * @param {AbortSignal} signal
 */
export function livePanel(heading, load, show, ms, signal) {
  const body = h('div', { class: 'stack' }, h('p', { class: 'muted' }, 'Loading…'));
  /** @type {Data | undefined} */
  let data;
  const draw = () => data !== undefined && fill(body, show(data));
  const refresh = keepFresh(async () => {
    try {
      const fresh = await load();
      if (JSON.stringify(fresh) === JSON.stringify(data)) return;
      data = fresh;
      draw();
    } catch (error) {
      if (data === undefined) fill(body, h('p', { class: 'fault', role: 'alert' }, `This list did not load. ${explain(error)}`), button('Try again', refresh));
    }
  }, ms, signal);
  return { element: panel(heading, body), draw, refresh };
}
