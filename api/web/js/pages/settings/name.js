// A player's name and id.

import { send } from '../../api/http.js';
import { me, sessionEvents, updatePlayer } from '../../api/session.js';
import { copyable, field, panel } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { toast } from '../../ui/feedback.js';
import { form } from '../../ui/forms.js';
import { profileLink } from '../../ui/people.js';
import { signOutButton } from '../sign-in/leaving.js';

/** @import { Me } from '../../types.js' */

/** @param {Me} player @param {AbortSignal} signal */
export function namePanel(player, signal) {
  const input = h('input', { required: true, value: player.name, autocomplete: 'nickname', 'data-about': 'name' });
  sessionEvents.addEventListener('rename', () => (input.value = me()?.name ?? ''), { signal });
  const rename = async () => {
    updatePlayer(await send('patch', '/v1/me', {}, { name: input.value.trim() }));
    toast('Your name is changed.');
  };
  return panel('You',
    form({ class: 'row inline' }, rename, field('Name', input), h('button', {}, 'Rename')),
    copyable('Player id, for a friend to reserve you a seat', player.id),
    h('div', { class: 'row spread' }, h('a', { class: 'link', href: profileLink(player) }, 'Your profile'), signOutButton()));
}
