// Asking for a mailed link that resets a password, and following it.

import { signInWith } from '../../api/account.js';
import { get, send } from '../../api/http.js';
import { bareHandle } from '../../api/players.js';
import { field } from '../../ui/controls.js';
import { handleInput, newPassword } from '../../ui/credentials.js';
import { h } from '../../ui/dom.js';
import { form } from '../../ui/forms.js';
import { mayReplaceSession } from './leaving.js';

export function askForLinkForm() {
  const [who, sent] = [handleInput({ 'data-about': 'handle address' }), h('p', { class: 'strong', role: 'status' })];

  async function submit() {
    const typed = who.value.trim();
    sent.textContent = '';
    await send('post', '/v1/reset-links', {}, typed.lastIndexOf('@') > 0 ? { address: typed } : { handle: bareHandle(typed) });
    sent.textContent = 'If that account has a confirmed address, a link is on its way. It works for an hour.';
  }

  return form({ class: 'panel' }, submit,
    h('h2', {}, 'By mail'),
    h('p', {}, 'If you confirmed a mail address under Settings, a link sent to it sets a new password.'),
    field('Handle or mail address', who),
    h('button', { class: 'primary' }, 'Mail me a link'),
    sent);
}

/**
 * Moves a link's token from the address bar to the history entry, where it outlasts a reload.
 * @param {string | undefined} given @returns {string | undefined}
 */
export function takeResetToken(given) {
  if (given) history.replaceState({ resetToken: given }, '', '#/recover');
  return history.state?.resetToken;
}

/** @param {string} token @param {(handle: string, code: string) => Promise<void>} onReset @param {() => Promise<void>} onDeadLink */
export function resetForm(token, onReset, onDeadLink) {
  const password = newPassword('New password');

  async function submit() {
    const body = { token, password: password.read() };
    if (!(await mayReplaceSession())) return;
    const made = await signInWith(() => send('post', '/v1/resets', {}, body)).catch((error) => {
      if (error.code !== 'not_found') throw error;
    });
    history.replaceState(null, '');
    if (!made) return onDeadLink();
    // The code is shown only once, so it must not be lost for want of the handle.
    const player = await get('/v1/me').catch(() => null);
    await onReset(player?.handle ?? '', made.recovery_code);
  }

  return form({ class: 'panel', method: 'post' }, submit,
    h('p', {}, 'This signs you in here, signs out every other device and app, and removes your webhooks.'),
    password.element,
    h('button', { class: 'primary' }, 'Set the password'));
}
