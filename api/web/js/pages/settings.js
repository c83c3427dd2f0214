// A player's name, devices and webhooks.

import { signOut } from '../api/account.js';
import { get, send } from '../api/http.js';
import { me, sessionEvents, updatePlayer } from '../api/session.js';
import { button, copyable, field, panel } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { complain, confirmed, dialog, explain, toast } from '../ui/feedback.js';
import { form } from '../ui/forms.js';
import { dated } from '../ui/words.js';
import { signInLink } from './sign-in.js';
import { webhooksPanel } from './webhooks.js';

/** @import { Visit } from '../types.js' */

/** @param {AbortSignal} signal */
async function namePanel(signal) {
  const player = await get('/v1/me');
  updatePlayer(player);
  const input = h('input', { required: true, value: player.name, autocomplete: 'nickname', 'data-about': 'name' });
  sessionEvents.addEventListener('rename', () => (input.value = me()?.name ?? ''), { signal });
  const rename = async () => {
    updatePlayer(await send('patch', '/v1/me', {}, { name: input.value.trim() }));
    toast('Your name is changed.');
  };
  return panel('You',
    form({ class: 'row inline' }, rename, field('Name', input), h('button', {}, 'Rename')),
    copyable('Player id, for a friend to reserve you a seat', player.id));
}

async function devicesPanel() {
  const list = h('ul', { class: 'lines' });
  const label = h('input', { placeholder: 'My phone', 'data-about': 'label' });

  async function draw() {
    const { tokens } = await get('/v1/me/tokens');
    fill(list, tokens.map(({ id, label, created_at, current }) => h('li', { class: 'row' },
      h('span', { class: 'about' }, h('bdi', {}, label || 'Unnamed'), h('small', {}, `Added ${dated(created_at)}`)),
      current ? h('span', { class: 'pill' }, 'This device') : button('Revoke', () => revoke(id)))));
  }

  /** @param {string} id */
  async function revoke(id) {
    if (!(await confirmed('Revoke', 'That device is signed out, and its link stops working.'))) return;
    await send('delete', '/v1/me/tokens/{token_id}', { token_id: id });
    await draw();
  }

  async function add() {
    const made = await send('post', '/v1/me/tokens', {}, { label: label.value.trim() || undefined });
    label.value = '';
    // The link is shown only once, so it must not wait on a list that may fail to load.
    draw().catch(complain);
    dialog('Sign in on another device', [
      h('p', {}, 'Open this link there. Whoever has it can play as you, and it is shown only now.'),
      copyable('Sign-in link', signInLink(made.token)),
    ]);
  }

  async function leave() {
    const { tokens } = await get('/v1/me/tokens');
    const warning = tokens.length > 1
      ? 'The link that this device signed in with stops working. To come back, you need a link from another device.'
      : 'This is your only device, and there are no passwords. Unless you first make a sign-in link and keep it, you lose your games.';
    if (!(await confirmed('Sign out', warning))) return;
    await signOut().catch((error) => Promise.reject(new Error(`You are still signed in. ${explain(error)}`)));
    location.hash = '#/';
  }

  await draw();
  return panel('Devices', list,
    form({ class: 'row inline' }, add,
      field('Name of the new device', label), h('button', {}, 'Make a sign-in link')),
    button('Sign out', leave));
}

/** @param {Visit} visit */
export async function settingsPage({ root, signal }) {
  if (!me()) return location.replace('#/sign-in');
  const panels = await Promise.all([namePanel(signal), devicesPanel(), webhooksPanel()]);
  return fill(root, h('div', { class: 'narrow' }, h('h1', {}, 'Settings'), panels));
}
