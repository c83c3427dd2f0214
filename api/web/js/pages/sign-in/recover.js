// Setting a new password with a recovery code, or by a mailed link.

import { signInWith } from '../../api/account.js';
import { Problem, get, send } from '../../api/http.js';
import { bareHandle } from '../../api/players.js';
import { column, field } from '../../ui/controls.js';
import { handleInput, newPassword, showRecoveryCode } from '../../ui/credentials.js';
import { fill, h } from '../../ui/dom.js';
import { VERBATIM, form } from '../../ui/forms.js';
import { mayReplaceSession } from './leaving.js';
import { askForLinkForm, resetForm, takeResetToken } from './reset.js';
import { goBack, isSignInPage } from './way-back.js';

/** @import { Visit } from '../../types.js' */

/** @param {HTMLElement} root @param {string} handle @param {string} code The next recovery code. */
async function finish(root, handle, code) {
  fill(root, column('Your account is recovered'));
  await showRecoveryCode(handle, code);
  if (isSignInPage(location.hash)) goBack();
}

/** @param {HTMLElement} root @param {boolean} hasMail */
function codeForm(root, hasMail) {
  const [handle, password] = [handleInput(), newPassword('New password')];
  const code = h('input', { ...VERBATIM, required: true, autocomplete: 'off', 'data-about': 'recovery_code' });

  async function submit() {
    const body = { handle: bareHandle(handle.value), recovery_code: code.value.trim(), password: password.read() };
    if (!(await mayReplaceSession())) return;
    const { recovery_code } = await signInWith(() => send('post', '/v1/recoveries', {}, body)).catch((error) => {
      throw error.code === 'unauthorized' ? new Problem(401, 'no_match', 'The handle or the recovery code is wrong.', 'recovery_code') : error;
    });
    await finish(root, body.handle, recovery_code);
  }

  return form({ class: 'panel', method: 'post' }, submit,
    hasMail && h('h2', {}, 'With a recovery code'),
    h('p', {}, 'Use the code that you were given with your password. This signs out every other device and app, and removes your webhooks',
      hasMail && ' and your mail address', '.'),
    field('Handle', handle),
    field('Recovery code', code),
    password.element,
    h('button', { class: 'primary' }, 'Set the password'));
}

/** @param {HTMLElement} root @param {string} [fault] Why a mailed link did not work. */
async function offerWays(root, fault) {
  const { mail } = await get('/v1/server');
  fill(root, column('Recover your account',
    fault && h('p', { class: 'caution', role: 'alert' }, fault),
    mail && askForLinkForm(),
    codeForm(root, mail),
    h('p', { class: 'muted' }, 'No code? A device that is still signed in can make a sign-in link. Otherwise, ask whoever runs this server.')));
  root.querySelector('input')?.focus();
}

/** @param {Visit} visit */
export async function recoverPage({ root, params }) {
  const token = takeResetToken(params.token);
  if (!token) return offerWays(root);
  fill(root, column('Choose a new password', resetForm(token,
    (handle, code) => finish(root, handle, code),
    () => offerWays(root, 'That link has expired, has been used, or is not whole. Your password has not changed.'))));
  return root.querySelector('input')?.focus();
}
