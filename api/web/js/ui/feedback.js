// Telling the player what went wrong, and asking before what cannot be undone.

import { Problem } from '../api/http.js';
import { fixture, h } from './dom.js';
import { capitalised, spoken } from './words.js';

/** @import { Child } from './dom.js' */

const TOAST_MS = 8000;

/** For the errors whose `detail` is written for a programmer. @type {Record<string, string | undefined>} */
const PLAIN_WORDS = {
  internal: 'The server had a problem. Try again in a moment.',
  unavailable: 'The server is not ready just now. Try again in a moment.',
  overloaded: 'The server is too busy just now. Try again in a moment.',
  rate_limited: 'That is too many requests in a short time. Wait a little, and try again.',
  too_large: 'That is too much to send.',
  unauthorized: 'You are not signed in.',
  unknown_player: 'No player has that id.',
  handle_taken: 'Another player has that handle.',
  banned: 'Whoever runs this server has banned this player.',
  insufficient_scope: 'This device is signed in with a token that does not allow that.',
  account_required: 'Rated games are only for players with an account, and not for guests.',
  game_rated: 'A rated game cannot be called off once it has started.',
  game_in_tournament: 'This game can be called off only with its whole tournament.',
  not_entered: 'That player is not in this tournament.',
  tournament_full: 'The tournament is full.',
  tournament_started: 'The tournament has started, so nobody else can join.',
  too_few_players: 'The tournament does not have enough players to fill one game.',
};

/**
 * An error as a sentence for a player, without the API's names for things.
 * @param {unknown} error @param {string} [label] What the page calls the field at fault.
 */
export function explain(error, label) {
  const plain = error instanceof Problem && PLAIN_WORDS[error.code];
  if (plain) return plain;
  /** @param {string} path */
  const named = (path) => spoken(path.split('.').at(-1) ?? path);
  const sentence = (error instanceof Error ? error.message : String(error))
    .replace(/^`([^`]+)`:?(?= (?:must|is|has|shows|names|belongs) )|^`([^`]+)`/, (_, subject, topic) => label ?? named(subject ?? topic))
    .replace(/`([^`]+)`/g, (_, path) => named(path).toLowerCase());
  return capitalised(sentence).replace(/[^.?!]$/, '$&.');
}

/** @param {string} text @param {'calm' | 'refusal'} [kind] */
export function toast(text, kind = 'calm') {
  const note = h('p', { class: ['toast', kind] }, text,
    h('button', { class: 'quiet', 'aria-label': 'Dismiss', onclick: () => note.remove() }, '×'));
  fixture('.toasts').replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

export const clearToast = () => fixture('.toasts').replaceChildren();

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

/** @param {string} deed The button's words. @param {Child} consequence A sentence, or elements. */
export async function confirmed(deed, consequence) {
  const buttons = [h('button', {}, 'Cancel'), h('button', { class: 'danger', value: 'yes' }, deed)];
  return (await dialog(`${deed}?`, typeof consequence === 'string' ? h('p', {}, consequence) : consequence, buttons)) === 'yes';
}
