// The apps that a player has let in.

import { get, send } from '../../api/http.js';
import { button, panel } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { confirmed } from '../../ui/feedback.js';
import { placeOf } from '../consent/place.js';
import { datesLine, scopeLine } from './scopes.js';

/** @param {EventTarget} changes Is sent `apps` when one is revoked. */
export async function appsPanel(changes) {
  const body = h('div');

  async function draw() {
    const { apps } = await get('/v1/me/apps');
    fill(body, apps.length === 0
      ? h('p', { class: 'muted' }, 'None. An app that you let in with “Sign in with Fogwood” is listed here.')
      : h('ul', { class: 'lines' }, apps.map((app) => h('li', { class: 'row' },
        h('span', { class: 'about' },
          h('b', {}, placeOf(app.host).name), h('span', {}, 'Calls itself “', h('bdi', {}, app.client_id), '”'), scopeLine(app.scopes), datesLine(app)),
        button('Revoke', () => revoke(app.id))))));
  }

  /** @param {string} id */
  async function revoke(id) {
    if (!(await confirmed('Revoke', 'The app can no longer act as you, and the webhooks that it added are ended.'))) return;
    await send('delete', '/v1/me/apps/{app_id}', { app_id: id });
    changes.dispatchEvent(new Event('apps'));
    await draw();
  }

  await draw();
  return panel('Apps', body, h('a', { class: 'link', href: '#/device' }, 'Enter a code from a device'));
}
