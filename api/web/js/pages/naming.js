// A newcomer's name, which is all that it takes to become a player.

import { send } from '../api/http.js';
import { me, setSession } from '../api/session.js';
import { field } from '../ui/controls.js';
import { h } from '../ui/dom.js';

/**
 * A field for a name, which is absent for someone signed in. `enrol` makes the player if need be,
 * and resolves to whether there now is one.
 */
export function naming() {
  const input = h('input', { required: true, autocomplete: 'nickname', 'data-key': 'name' });
  const element = !me() && field('Your name', input);
  async function enrol() {
    if (me()) return true;
    input.value = input.value.trim();
    if (!input.reportValidity()) return false;
    const { token, ...player } = await send('post', '/v1/players', {}, { name: input.value });
    setSession({ player, token });
    if (element) element.remove();
    return true;
  }
  return { element, enrol };
}
