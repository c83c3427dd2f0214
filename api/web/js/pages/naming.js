// A newcomer's name, which is all that it takes to become a player.

import { Problem, send } from '../api/http.js';
import { me, setSession } from '../api/session.js';
import { field } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { showFault } from '../ui/forms.js';

/** @import { Child } from '../ui/dom.js' */

/**
 * A field for a name, which is absent for someone signed in. `enrol` makes the player if need be,
 * and resolves to whether there now is one.
 * @param {Child} [beside] Goes to the right of the field.
 */
export function naming(beside) {
  const input = h('input', { required: true, autocomplete: 'nickname', enterkeyhint: 'go', 'data-key': 'name' });
  const element = !me() && h('div', { class: 'naming' },
    h('div', { class: 'row' }, field('Your name', input), beside),
    h('p', {}, 'Played here before? ', h('a', { class: 'link', href: '#/sign-in' }, 'Use your sign-in link')));
  /** Two buttons pressed together must make one player. @type {Promise<boolean> | undefined} */
  let enrolling;

  async function register() {
    input.value = input.value.trim();
    if (!input.reportValidity()) return false;
    try {
      const { token, ...player } = await send('post', '/v1/players', {}, { name: input.value });
      setSession({ player, token });
    } catch (error) {
      if (!(error instanceof Problem && error.subject === 'name')) throw error;
      showFault(input, error);
      return false;
    }
    if (element) element.remove();
    return true;
  }

  const enrol = async () => Boolean(me()) || (enrolling ??= register().finally(() => (enrolling = undefined)));
  return { element, enrol };
}
