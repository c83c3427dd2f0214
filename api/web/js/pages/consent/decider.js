// Whoever is to answer an app, who may first have to sign in or give a name.

import { get } from '../../api/http.js';
import { me } from '../../api/session.js';
import { column } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { form } from '../../ui/forms.js';
import { naming } from '../naming.js';

/** @param {HTMLElement} root @param {string} heading @returns {Promise<void>} */
const enrolled = (root, heading) => new Promise((resolve) => {
  const name = naming(h('button', { class: 'primary' }, 'Continue'));
  fill(root, column(heading, form({ class: 'panel' }, async () => (await name.enrol()) && resolve(),
    h('p', {}, 'First say who you are. You then see what is asked, and choose whether to allow it.'), name.element)));
});

/** The player, or nothing if the page now says why they cannot answer. @param {HTMLElement} root @param {string} heading */
export async function decider(root, heading) {
  if (!me()) await enrolled(root, heading);
  const player = await get('/v1/me');
  if (player.scopes.includes('account')) return player;
  fill(root, column(heading, h('div', { class: 'panel' },
    h('p', { role: 'alert' }, 'This device is signed in with a limited token, which cannot let an app in.'),
    h('a', { class: 'button primary', href: '#/sign-in' }, 'Sign in with a password or a link'))));
  return undefined;
}
