// Signing in, by a handle and a password or by a link.

import { signInWith } from '../../api/account.js';
import { Problem, send } from '../../api/http.js';
import { bareHandle } from '../../api/players.js';
import { me } from '../../api/session.js';
import { column, field } from '../../ui/controls.js';
import { currentPassword, handleInput } from '../../ui/credentials.js';
import { fill, h } from '../../ui/dom.js';
import { form } from '../../ui/forms.js';
import { mayReplaceSession } from './leaving.js';
import { linkForm } from './link.js';
import { goBack, wayToRegister } from './way-back.js';

/** @import { Visit } from '../../types.js' */

/** The first to match is right, since each browser also claims to be those after it. @type {[string, RegExp][]} */
const BROWSERS = [['Edge', /Edg/], ['Firefox', /Firefox|FxiOS/], ['Chrome', /Chrome|CriOS/], ['Safari', /Safari/]];
const SYSTEMS = ['Android', 'iPhone', 'iPad', 'Windows', 'Mac', 'Linux'];

/** What Settings will call this device, such as "Firefox on Android". */
function deviceName() {
  const browser = BROWSERS.find(([, sign]) => sign.test(navigator.userAgent))?.[0] ?? 'A browser';
  const system = SYSTEMS.find((name) => navigator.userAgent.includes(name));
  return system ? `${browser} on ${system}` : browser;
}

function passwordForm() {
  const [handle, password, current] = [handleInput(), currentPassword('Password', 'password'), me()];

  async function submit() {
    const body = { handle: bareHandle(handle.value), password: password.read(), label: deviceName() };
    if (!(await mayReplaceSession())) return;
    await signInWith(() => send('post', '/v1/sessions', {}, body)).catch((error) => {
      throw error.code === 'unauthorized' ? new Problem(401, 'no_match', 'The handle or the password is wrong.', 'password') : error;
    });
    goBack();
  }

  return form({ class: 'panel', method: 'post' }, submit,
    current && h('p', {}, 'You play as ', h('bdi', { class: 'strong' }, current.name), ' here. Signing in takes their place on this device.'),
    field('Handle', handle),
    password.element,
    h('div', { class: 'row spread' },
      h('button', { class: 'primary' }, 'Sign in'), h('a', { class: 'link', href: '#/recover' }, 'Forgot your password?')));
}

/** @param {Visit} visit */
export function signInPage({ root, params }) {
  history.replaceState(null, '', '#/sign-in');
  const link = linkForm(root, params.token);
  fill(root, column('Sign in', !params.token && passwordForm(), link,
    !me() && h('p', { class: 'muted' }, 'New here? ', h('a', { class: 'link', href: wayToRegister() }, 'A name is all that you need.'))));
  root.querySelector('input')?.focus();
  if (params.token) link.requestSubmit();
}
