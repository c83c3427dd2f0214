// A player's name, devices and webhooks.

import { get, send } from '../api/http.js';
import { setSession, token } from '../api/session.js';
import { button, copyable, field, panel } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { attempt, confirmed, dialog, toast } from '../ui/feedback.js';
import { dated } from '../ui/words.js';
import { signInLink } from './sign-in.js';
import { webhooksPanel } from './webhooks.js';

/** @import { Visit } from '../types.js' */

/** @param {string} own The session's token. */
async function namePanel(own) {
  const { id, name } = await get('/v1/me');
  const input = h('input', { required: true, value: name });
  const rename = async () => {
    setSession({ player: await send('patch', '/v1/me', {}, { name: input.value.trim() }), token: own });
    toast('Your name is changed.');
  };
  return panel('You',
    h('form', { class: 'row inline', onsubmit: attempt(rename) }, field('Name', input), h('button', {}, 'Rename')),
    copyable('Player id, for a friend to reserve you a seat', id));
}

async function devicesPanel() {
  const list = h('ul', { class: 'lines' });
  const label = h('input', { placeholder: 'My phone' });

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
    await draw();
    await dialog('Sign in on another device', [
      h('p', {}, 'Open this link there. Whoever has it can play as you, and it is shown only now.'),
      copyable('Sign-in link', signInLink(made.token)),
    ]);
  }

  async function signOut() {
    const warning = 'Without a sign-in link or another device, you cannot get back to your games.';
    if (await confirmed('Sign out', warning)) setSession(null);
  }

  await draw();
  return panel('Devices', list,
    h('form', { class: 'row inline', onsubmit: attempt(add) },
      field('Name of the new device', label), h('button', {}, 'Make a sign-in link')),
    button('Sign out', signOut));
}

/** @param {Visit} visit */
export async function settingsPage({ root }) {
  const own = token();
  if (!own) return location.replace('#/sign-in');
  const panels = await Promise.all([namePanel(own), devicesPanel(), webhooksPanel()]);
  return fill(root, h('div', { class: 'narrow' }, h('h1', {}, 'Settings'), panels));
}
