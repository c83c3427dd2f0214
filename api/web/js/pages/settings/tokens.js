// The tokens of a player's devices and programs. Those of apps are listed with their apps.

import { get, send } from '../../api/http.js';
import { button, copyable, field, folded, panel } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { complain, confirmed, dialog } from '../../ui/feedback.js';
import { form } from '../../ui/forms.js';
import { signInLink } from '../sign-in/link.js';
import { datesLine, scopeLine } from './scopes.js';
import { tokenForm } from './token-form.js';

/** @import { Me } from '../../types.js' */

/** @param {Me} player */
export async function tokensPanel(player) {
  const list = h('ul', { class: 'lines' });
  const label = h('input', { placeholder: 'My phone', 'data-about': 'label' });

  async function draw() {
    const tokens = (await get('/v1/me/tokens')).tokens.filter(({ app }) => app === null);
    fill(list, tokens.map((token) => h('li', { class: 'row' },
      h('span', { class: 'about' }, h('bdi', {}, token.label || 'Unnamed'), scopeLine(token.scopes), datesLine(token)),
      token.current ? h('span', { class: 'pill' }, 'This device') : button('Revoke', () => revoke(token.id)))));
    return tokens;
  }

  /** A token is shown only once, so it must not wait on a list that may fail to load. */
  const redraw = () => void draw().catch(complain);

  /** @param {string} id */
  async function revoke(id) {
    if (!(await confirmed('Revoke', 'That device or program is signed out, and its link or token stops working.'))) return;
    await send('delete', '/v1/me/tokens/{token_id}', { token_id: id });
    await draw();
  }

  async function addDevice() {
    const made = await send('post', '/v1/me/tokens', {}, { label: label.value.trim() || undefined });
    label.value = '';
    redraw();
    dialog('Sign in on another device', [
      h('p', {}, 'Open this link there. Whoever has it can play as you, and it is shown only now.'),
      copyable('Sign-in link', signInLink(made.token)),
    ]);
  }

  const expiry = (await draw()).find(({ current }) => current)?.expires_at ?? null;
  return panel('Devices and tokens', list,
    form({ class: 'row inline' }, addDevice, field('Name of the new device', label), h('button', {}, 'Make a sign-in link')),
    folded('Make a token for a program', tokenForm(player.scopes, expiry, redraw)));
}
