// Telling the player what went wrong, and asking before what cannot be undone.

import { fixture, h } from './dom.js';
import { capitalised } from './words.js';

/** @import { Child } from './dom.js' */

const TOAST_MS = 8000;

/** @param {unknown} error */
export const explain = (error) =>
  capitalised(error instanceof Error ? error.message : String(error)).replace(/[^.?!]$/, '$&.');

/** @param {string} text @param {'news' | 'refusal'} [kind] */
export function toast(text, kind = 'news') {
  const note = h('p', { class: ['toast', kind] }, text,
    h('button', { class: 'quiet', 'aria-label': 'Dismiss', onclick: () => note.remove() }, '×'));
  fixture('.toasts').replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/** @param {unknown} error */
export const complain = (error) => toast(explain(error), 'refusal');

/**
 * Makes a listener of `task`, which runs once at a time and has its failure explained.
 * @param {() => unknown} task
 */
export function attempt(task) {
  let running = false;
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (running) return;
    running = true;
    try {
      await task();
    } catch (error) {
      complain(error);
    } finally {
      running = false;
    }
  };
}

/**
 * Shows a dialog, and resolves to the value of the button that closed it.
 * @param {string} heading @param {Child} body @param {Child} buttons
 * @returns {Promise<string>}
 */
export function dialog(heading, body, buttons = h('button', {}, 'Close')) {
  const box = h('dialog', { class: 'panel', 'aria-label': heading },
    h('h2', {}, heading), body, h('form', { method: 'dialog', class: 'row end' }, buttons));
  document.body.append(box);
  box.showModal();
  addEventListener('hashchange', () => box.close(), { once: true });
  return new Promise((resolve) => box.addEventListener('close', () => {
    box.remove();
    resolve(box.returnValue);
  }));
}

/** @param {string} deed The button's words. @param {string} consequence */
export async function confirmed(deed, consequence) {
  const buttons = [h('button', {}, 'Cancel'), h('button', { class: 'danger', value: 'yes' }, deed)];
  return (await dialog(`${deed}?`, h('p', {}, consequence), buttons)) === 'yes';
}
