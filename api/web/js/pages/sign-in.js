// Signing in on another device, by a link or a pasted token.

import { signOut } from '../api/account.js';
import { Problem, TOKEN_HEADER, get } from '../api/http.js';
import { me, setSession } from '../api/session.js';
import { field } from '../ui/controls.js';
import { fill, fullLink, h } from '../ui/dom.js';
import { form } from '../ui/forms.js';

/** @import { Player, Visit } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

const RETURN_KEY = 'fogwood.return';

/** A fragment is never sent to a server, so the token reaches no log. @param {string} token */
export const signInLink = (token) => fullLink(`#/sign-in?token=${encodeURIComponent(token)}`);

/** Notes the page to come back to after signing in, in a way that outlasts a reload. @param {string} fragment */
export function returnTo(fragment) {
  try {
    sessionStorage.setItem(RETURN_KEY, fragment);
  } catch {
    // With storage forbidden, signing in leads to the lobby.
  }
}

function wayBack() {
  try {
    return sessionStorage.getItem(RETURN_KEY) || '#/';
  } catch {
    return '#/';
  }
}

/** @param {HTMLElement} root @param {() => unknown} submit @param {Child[]} children */
function show(root, submit, ...children) {
  const element = form({ class: 'panel' }, submit, ...children);
  fill(root, h('div', { class: 'narrow' }, h('h1', {}, 'Sign in'), element));
  element.querySelector(/** @type {'input'} */ ('input, button, a.button'))?.focus();
  return element;
}

/** Anyone can send such a link, so it is never followed unasked. @param {HTMLElement} root @param {Player} player @param {string} token */
function offer(root, player, token) {
  const [current, name] = [me(), h('bdi', { class: 'strong' }, player.name)];
  const leave = () => location.replace(wayBack());
  if (current?.id === player.id) {
    return show(root, leave, h('p', {}, 'You already play as ', name, ' here. The link is for another device.'), h('button', { class: 'primary' }, 'Continue'));
  }
  const accept = async () => {
    if (current) await signOut();
    setSession({ player, token });
    leave();
  };
  const element = show(root, accept,
    h('p', {}, 'Play on this device as ', name, '?'),
    current && h('p', {}, 'This signs out ', h('bdi', {}, current.name),
      '. To keep those games, first make a sign-in link under ', h('a', { href: '#/settings' }, 'Settings'), '.'),
    h('button', { class: 'primary' }, 'Sign in'));
  // A second Enter must not sign someone out unread.
  if (current) root.closest('main')?.focus();
  return element;
}

/** @param {Visit} visit */
export function signInPage({ root, params }) {
  history.replaceState(null, '', '#/sign-in');
  const input = h('input', {
    required: true, autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false', value: params.token, 'data-about': 'token',
  });

  async function submit() {
    const token = input.value.trim().replace(/^.*token=/, '');
    /** @param {string} words */
    const refusal = (words) => new Problem(401, 'bad_link', words, 'token');
    if (!/^[\w-]+$/.test(token)) throw refusal('That is neither a sign-in link nor a token.');
    const player = await get('/v1/me', {}, { [TOKEN_HEADER]: token }).catch((error) => {
      throw error.code === 'unauthorized' ? refusal('That link was revoked, or part of it is missing. Make a new one.') : error;
    });
    offer(root, player, token);
  }

  const element = show(root, submit,
    h('p', {}, 'There are no passwords. On a device where you already play, make a sign-in link under Settings.'),
    field('Sign-in link or token', input),
    h('button', { class: 'primary' }, 'Continue'),
    !me() && h('p', { class: 'muted' }, 'New here? ', h('a', { class: 'link', href: '#/' }, 'A name is all that you need.')));
  if (params.token) element.requestSubmit();
}
