// A newcomer's name, which is all that it takes to become a player.

import { Problem, send } from '../api/http.js';
import { me, setSession } from '../api/session.js';
import { field } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { dialog } from '../ui/feedback.js';
import { VERBATIM, form, showFault } from '../ui/forms.js';

/** @import { Child } from '../ui/dom.js' */

/**
 * A field for a name, which is absent for someone signed in. `enrol` makes the player if need be,
 * and resolves to whether there now is one.
 * @param {Child} [beside] Goes to the right of the field.
 */
export function naming(beside) {
  const input = h('input', { required: true, autocomplete: 'nickname', enterkeyhint: 'go', 'data-key': 'name' });
  const code = h('input', { ...VERBATIM, required: true, disabled: true, autocomplete: 'off', 'data-key': 'registration-code' });
  const codeField = h('div', { hidden: true }, field('Registration code', code));
  const element = !me() && h('div', { class: 'naming' },
    h('div', { class: 'row' }, field('Your name', input), beside),
    codeField,
    h('p', {}, 'Played here before? ', h('a', { class: 'link', href: '#/sign-in' }, 'Sign in to your games')));
  /** Two buttons pressed together must make one player. @type {Promise<boolean> | undefined} */
  let enrolling;

  function askForCode() {
    codeField.hidden = code.disabled = false;
    showFault(code, code.value ? 'That is not this server’s code.' : 'New players need a code here. Ask whoever runs this server.');
  }

  async function register() {
    input.value = input.value.trim();
    if (!input.reportValidity() || !code.reportValidity()) return false;
    try {
      const { token, ...player } = await send('post', '/v1/players', {}, { name: input.value, registration_code: code.value || undefined });
      setSession({ player, token });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (error.code === 'wrong_registration_code') askForCode();
      else if (error.subject === 'name') showFault(input, error);
      else throw error;
      return false;
    }
    if (element) element.remove();
    return true;
  }

  const enrol = async () => Boolean(me()) || (enrolling ??= register().finally(() => (enrolling = undefined)));
  return { element, enrol };
}

/** Asks a visitor for a name on the way to something else, and resolves to whether there is a player. @param {string} deed */
export async function askName(deed) {
  if (me()) return true;
  const name = naming(h('button', { class: 'primary' }, 'Continue'));
  const entrance = form({}, async () => (await name.enrol()) && entrance.closest('dialog')?.close(), name.element);
  await dialog(deed, h('div', {}, entrance), h('button', {}, 'Cancel'));
  return Boolean(me());
}
