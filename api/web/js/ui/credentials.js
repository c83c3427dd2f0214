// Fields for a handle and a password, which password managers can fill, and the showing of a recovery code.

import { button, copyable, field } from './controls.js';
import { fullLink, h, saveFile } from './dom.js';
import { dialog } from './feedback.js';
import { VERBATIM } from './forms.js';

/** @import { Props } from './dom.js' */

/** @param {Props} [props] */
export const handleInput = (props = {}) => h('input', { ...VERBATIM, name: 'username', autocomplete: 'username', required: true, ...props });

/** @param {string} label @param {'current-password' | 'new-password'} autocomplete @param {string} about @param {string} [hint] */
function passwordField(label, autocomplete, about, hint) {
  const input = h('input', { ...VERBATIM, type: 'password', name: autocomplete, autocomplete, required: true, 'data-about': about });
  /** @param {boolean} shown */
  function show(shown) {
    input.type = shown ? 'text' : 'password';
    toggle.ariaPressed = String(shown);
  }
  const toggle = button('Show', () => show(input.type === 'password'), { class: 'toggle', 'aria-pressed': false, 'aria-label': `Show ${label.toLowerCase()}` });
  const element = field(label, input, hint);
  element.classList.add('password');
  element.append(toggle);
  return {
    element,
    /** Hides the password too, since a browser may remember what a text field held. */
    read: () => (show(false), input.value),
  };
}

/** @param {string} label @param {string} [about] As `data-about` has it. */
export const currentPassword = (label, about = 'current_password password') => passwordField(label, 'current-password', about);

/** @param {string} label */
export const newPassword = (label) =>
  passwordField(label, 'new-password', 'password', 'At least 15 characters. A few unrelated words are good.');

/** @param {string} handle @param {string} code */
export function showRecoveryCode(handle, code) {
  const text = `Fogwood recovery code\n\nHandle: ${handle}\nCode: ${code}\nUse it at: ${fullLink('#/recover')}\n`;
  return dialog('Keep your recovery code', [
    h('p', {}, 'If you forget your password, this code gets you back in. It is shown only now, and any earlier code has stopped working.'),
    h('div', { class: 'recovery-code' }, copyable('Recovery code', code, 'textarea')),
    h('p', { class: 'muted' }, 'Whoever has it can take your account, so keep it somewhere safe and away from this device.'),
  ], [
    button('Download', () => saveFile(`fogwood-recovery-${handle}.txt`, new Blob([text], { type: 'text/plain' }))),
    h('button', { class: 'primary' }, 'I have kept it'),
  ]);
}
