// Asks the host whom a free seat is for.

import { Problem } from '../api/http.js';
import { recentOpponents } from '../api/players.js';
import { BLOCKED, NO_SUCH_HANDLE, idOf, suggestions } from '../pages/seat-fields.js';
import { button, field } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { dialog } from '../ui/feedback.js';
import { VERBATIM, form, showFault } from '../ui/forms.js';

/** @import { Game } from '../types.js' */

/** @type {Record<string, string | undefined>} */
const REFUSALS = { blocked: BLOCKED, already_joined: 'That player already has a seat.' };

/** @param {Game} game @param {number} seat @param {(player: string) => Promise<unknown>} reserve */
export function askWhom(game, seat, reserve) {
  const typed = h('input', { ...VERBATIM, required: true, autocomplete: 'off' });
  const recent = h('div', { class: 'stack' });

  /** @param {string} player */
  async function invite(player) {
    try {
      await reserve(player);
      typed.closest('dialog')?.close();
    } catch (error) {
      showFault(typed, (error instanceof Problem && REFUSALS[error.code]) || error);
    }
  }

  async function submit() {
    const player = await idOf(typed.value);
    return player ? invite(player) : showFault(typed, NO_SUCH_HANDLE);
  }

  // The dialog is whole without them, so it neither waits for them nor fails with them.
  recentOpponents().then((opponents) => {
    const unseated = opponents.filter(({ id }) => ![...game.players, ...game.invited].some((holder) => holder.id === id));
    fill(recent, unseated.length > 0 && [h('h3', {}, 'Recent opponents'),
      h('div', { class: 'row opponents' }, unseated.map(({ id, name }) => button(name, () => invite(id), { 'data-key': id })))]);
  }, () => {});

  return dialog(`Reserve seat ${seat}`, h('div', { class: 'stack' },
    form({ class: 'row inline' }, submit, field('Handle or player id', typed), h('button', { class: 'primary' }, 'Invite'), suggestions(typed)),
    recent), h('button', {}, 'Cancel'));
}
