// Signing in by a link from another device, or a pasted token.

import { signOut } from '../../api/account.js';
import { Problem, TOKEN_HEADER, get } from '../../api/http.js';
import { me, setSession } from '../../api/session.js';
import { column, field } from '../../ui/controls.js';
import { fill, fullLink, h } from '../../ui/dom.js';
import { VERBATIM, form } from '../../ui/forms.js';
import { listed } from '../../ui/words.js';
import { goBack } from './way-back.js';

/** @import { Me } from '../../types.js' */

/** A fragment is never sent to a server, so the token reaches no log. @param {string} token */
export const signInLink = (token) => fullLink(`#/sign-in?token=${encodeURIComponent(token)}`);

/** Anyone can send such a link, so it is never followed unasked. @param {HTMLElement} root @param {Me} player @param {string} token */
async function offer(root, player, token) {
  const [current, name] = [me(), h('bdi', { class: 'strong' }, player.name)];
  const limited = !player.scopes.includes('account');
  const own = current && await get('/v1/me').catch(() => null);
  // A link may give more to a device that has a limited token of the same player.
  const gainsNothing = own?.id === player.id && player.scopes.every((scope) => own.scopes.includes(scope));
  const accept = async () => {
    if (current) await signOut();
    setSession({ player, token });
    goBack();
  };
  const element = gainsNothing
    ? form({ class: 'panel' }, goBack, h('p', {}, 'You already play as ', name, ' here. The link is for another device.'), h('button', { class: 'primary' }, 'Continue'))
    : form({ class: 'panel' }, accept,
      h('p', {}, 'Play on this device as ', name, '?'),
      limited && h('p', {}, `This token allows only ${listed(player.scopes)}, so it cannot change the account.`),
      current && current.id !== player.id && h('p', {}, 'This signs out ', h('bdi', {}, current.name), '.',
        !own?.handle && [' To keep those games, first choose a handle and a password under ', h('a', { href: '#/settings' }, 'Settings'), '.']),
      h('button', { class: 'primary' }, 'Sign in'));
  fill(root, column('Sign in', element));
  // A second Enter must not sign someone out unread.
  (current && !gainsNothing ? root.closest('main') : element.querySelector('button'))?.focus();
}

/** @param {HTMLElement} root The page, which a good link takes over. @param {string} [given] */
export function linkForm(root, given) {
  const input = h('input', { ...VERBATIM, required: true, autocomplete: 'off', value: given, 'data-about': 'token' });

  async function submit() {
    const token = input.value.trim().replace(/^.*token=/, '');
    /** @param {string} words */
    const refusal = (words) => new Problem(401, 'bad_link', words, 'token');
    if (!/^[\w-]+$/.test(token)) throw refusal('That is neither a sign-in link nor a token.');
    const player = await get('/v1/me', {}, { [TOKEN_HEADER]: token }).catch((error) => {
      throw error.code === 'unauthorized' ? refusal('That link was revoked, or part of it is missing. Make a new one.') : error;
    });
    await offer(root, player, token);
  }

  return form({ class: 'panel' }, submit,
    h('h2', {}, 'With a link'),
    h('p', { class: 'muted' }, 'This needs no password. On a device where you already play, make a sign-in link under Settings.'),
    h('div', { class: 'row inline' }, field('Sign-in link or token', input), h('button', {}, 'Continue')));
}
