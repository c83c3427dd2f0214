// "Sign in with Fogwood": the page to which an app sends a player.

import { get } from '../../api/http.js';
import { column } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { decider } from './decider.js';
import { placeOf } from './place.js';
import { question } from './question.js';

/** @import { Visit } from '../../types.js' */

const HEADING = 'Sign in with Fogwood';

/** @param {Visit} visit */
export async function authorizePage({ root, params: { request }, signal }) {
  if (!request) throw new Error('This address lacks the app’s request. Go back to the app, and start again.');
  const player = await decider(root, HEADING);
  if (!player) return;
  const consent = await get('/v1/me/consents', { request });
  const { name, isLocal } = placeOf(consent.host);
  const lead = h('header', {},
    h('p', { class: 'asker' }, name),
    h('p', {}, 'wants to use your Fogwood account. ',
      isLocal ? 'Allow it only if you have just started it yourself.' : 'You will be sent back there. Allow it only if you trust that site.'));

  fill(root, column(HEADING, question({ player, subject: { request }, consent, lead }, (allowed, redirect) => {
    if (!redirect || signal.aborted) return;
    // This stays on screen when the address opens another app, and a browser may open one only from a link.
    fill(root, column(HEADING, h('div', { class: 'panel' },
      h('p', { role: 'status' }, allowed ? 'You have let the app in.' : 'You have refused the app.'),
      h('a', { class: 'button', href: redirect }, 'Go back to the app'))));
    location.replace(redirect);
  })));
}
