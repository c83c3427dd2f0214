// One notice at a time beside the table: an alarm, or else a hint for a newcomer.

import { button } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';

/** @import { Alarm, Hint } from '../types.js' */

const KEY = 'fogwood.hints';

/** Stands for every hint in the list of those that have been seen. */
const ALL = '*';

/** @returns {Set<string>} */
function restore() {
  try {
    return new Set(JSON.parse(localStorage.getItem(KEY) ?? '[]'));
  } catch {
    return new Set();
  }
}

/** @param {() => void} onChange */
export function createNotices(onChange) {
  const element = h('div', { class: 'notice', 'aria-live': 'polite' });
  const [seen, heeded] = [restore(), new Set()];
  /** Marks what is shown as read. @type {() => void} */
  let markRead = () => {};
  let shown = '';

  /** @param {() => unknown} change */
  function remember(change) {
    change();
    try {
      localStorage.setItem(KEY, JSON.stringify([...seen]));
    } catch {
      // With storage forbidden, the hints come back with the next page.
    }
    onChange();
  }

  /** A notice is done with once its button is pressed, or a move is made under it. */
  const dismiss = () => remember(markRead);

  return {
    element,
    dismiss,
    hinting: () => !seen.has(ALL),
    /** @param {boolean} on Starts again from the first hint. */
    setHinting: (on) => remember(() => (on ? seen.clear() : seen.add(ALL))),

    /** @param {Alarm[]} alarms @param {Hint[]} hints */
    show(alarms, hints) {
      const raised = alarms.filter(({ id }) => !heeded.has(id));
      const hint = raised.length > 0 || seen.has(ALL) ? undefined : hints.find(({ id, due }) => due && !seen.has(id));
      const text = hint?.text ?? raised.map(({ text }) => text).join(' ');
      markRead = () => (hint ? seen.add(hint.id) : raised.forEach(({ id }) => heeded.add(id)));
      if (text === shown) return;
      shown = text;
      fill(element, text && h('div', { class: raised.every(({ calm }) => calm) ? 'hint' : 'alarm', role: hint ? 'note' : 'alert' },
        h('p', {}, text), button(hint ? 'Got it' : 'OK', dismiss)));
    },
  };
}
