// Setting a new password with a recovery code.

import { signInWith } from '../../api/account.js';
import { Problem, send } from '../../api/http.js';
import { bareHandle } from '../../api/players.js';
import { column, field } from '../../ui/controls.js';
import { handleInput, newPassword, showRecoveryCode } from '../../ui/credentials.js';
import { fill, h } from '../../ui/dom.js';
import { VERBATIM, form } from '../../ui/forms.js';
import { mayReplaceSession } from './leaving.js';
import { goBack, isSignInPage } from './way-back.js';

/** @import { Visit } from '../../types.js' */

/** @param {Visit} visit */
export function recoverPage({ root }) {
  const [handle, password] = [handleInput(), newPassword('New password')];
  const code = h('input', { ...VERBATIM, required: true, autocomplete: 'off', 'data-about': 'recovery_code' });

  async function submit() {
    const body = { handle: bareHandle(handle.value), recovery_code: code.value.trim(), password: password.read() };
    if (!(await mayReplaceSession())) return;
    const { recovery_code } = await signInWith(() => send('post', '/v1/recoveries', {}, body)).catch((error) => {
      throw error.code === 'unauthorized' ? new Problem(401, 'no_match', 'The handle or the recovery code is wrong.', 'recovery_code') : error;
    });
    fill(root, column('Your account is recovered'));
    await showRecoveryCode(body.handle, recovery_code);
    if (isSignInPage(location.hash)) goBack();
  }

  fill(root, column('Recover your account',
    form({ class: 'panel', method: 'post' }, submit,
      h('p', {}, 'Use the code that you were given with your password. This signs out every other device and app, and removes your webhooks.'),
      field('Handle', handle),
      field('Recovery code', code),
      password.element,
      h('button', { class: 'primary' }, 'Set the password')),
    h('p', { class: 'muted' }, 'No code? A device that is still signed in can make a sign-in link. Otherwise, ask whoever runs this server.')));
  handle.focus();
}
