// Signing in on another device, by a link or a pasted token.

import { get } from '../api/http.js';
import { me, setSession } from '../api/session.js';
import { button, field, panel } from '../ui/controls.js';
import { fill, fullLink, h } from '../ui/dom.js';
import { attempt } from '../ui/feedback.js';

/** @import { Visit } from '../types.js' */

/** A fragment is never sent to a server, so the token reaches no log. @param {string} token */
export const signInLink = (token) => fullLink(`#/sign-in?token=${encodeURIComponent(token)}`);

/** Anyone can send such a link, so it is never followed unasked. @param {HTMLElement} root @param {string} token */
async function offer(root, token) {
  if (!/^[!-~]+$/.test(token)) throw new Error('That is neither a sign-in link nor a token.');
  const [player, current] = [await get('/v1/me', {}, { Authorization: `Bearer ${token}` }), me()];
  const accept = () => {
    setSession({ player, token });
    location.hash = '#/';
  };
  fill(root, h('div', { class: 'narrow' }, panel('Sign in',
    h('p', {}, 'Play on this device as ', h('bdi', { class: 'strong' }, player.name), '?'),
    current && current.id !== player.id && h('p', {}, 'This signs out ', h('bdi', {}, current.name),
      '. To keep those games, first make a sign-in link under ', h('a', { href: '#/settings' }, 'Settings'), '.'),
    button('Sign in', accept, { class: 'primary' }))));
}

/** @param {Visit} visit */
export async function signInPage({ root, params }) {
  history.replaceState(null, '', '#/sign-in');
  if (params.token) return offer(root, params.token);
  const input = h('input', { required: true, autocomplete: 'off', spellcheck: 'false' });
  const submit = () => offer(root, decodeURIComponent(input.value.trim().replace(/^.*token=/, '')));
  return fill(root, h('form', { class: 'narrow', onsubmit: attempt(submit) }, panel('Sign in',
    h('p', {}, 'There are no passwords. On a device where you already play, make a sign-in link under Settings.'),
    field('Sign-in link or token', input),
    h('button', { class: 'primary' }, 'Continue'),
    h('p', { class: 'muted' }, 'New here? ', h('a', { href: '#/' }, 'A name is all that you need.')))));
}
