// Where a player is told that a game waits for them.

import { get, send } from '../../api/http.js';
import { button, copyable, dataTable, field, panel, select } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { complain, confirmed, dialog, toast } from '../../ui/feedback.js';
import { form } from '../../ui/forms.js';
import { dated, spoken } from '../../ui/words.js';
import { preferences } from './preferences.js';

/** @param {string} id */
async function test(id) {
  await send('post', '/v1/me/webhooks/{webhook_id}/test', { webhook_id: id });
  toast('A test is on its way. Deliveries shows how it went.');
}

/** @param {string} id */
async function showDeliveries(id) {
  const { deliveries } = await get('/v1/me/webhooks/{webhook_id}/deliveries', { webhook_id: id });
  const rows = deliveries.map((it) =>
    [dated(it.created_at), spoken(it.type), spoken(it.status), it.attempts, it.last_error ?? '']);
  await dialog('Recent deliveries', rows.length > 0
    ? dataTable(['When', 'About', 'Status', 'Tries', 'Last error'], rows)
    : h('p', {}, 'Nothing has been sent yet.'));
}

/** @param {EventTarget} changes Fires `apps` when an app is revoked, and its webhooks with it. */
export async function webhooksPanel(changes) {
  const list = h('ul', { class: 'lines' });
  const url = h('input', { type: 'url', required: true, placeholder: 'https://', 'data-about': 'url' });
  const format = select([['json', 'JSON'], ['slack', 'Slack'], ['discord', 'Discord']]);

  async function draw() {
    const { webhooks } = await get('/v1/me/webhooks');
    fill(list, webhooks.map(({ id, url, format, disabled, disabled_reason, app_id, kinds, digest }) => h('li', { class: 'row' },
      h('span', { class: 'about' }, h('span', {}, url), h('small', {}, format, app_id && ' · added by an app'),
        disabled && h('strong', {}, `Disabled: ${disabled_reason}`)),
      disabled ? button('Enable', () => enable(id)) : button('Test', () => test(id)),
      button('Deliveries', () => showDeliveries(id)),
      button('Remove', () => remove(id)),
      preferences({ kinds, digest }, (wishes) => send('patch', '/v1/me/webhooks/{webhook_id}', { webhook_id: id }, wishes)))));
  }

  /** @param {string} id */
  async function enable(id) {
    await send('post', '/v1/me/webhooks/{webhook_id}/enable', { webhook_id: id });
    await draw();
    toast('The webhook is enabled.');
  }

  /** @param {string} id */
  async function remove(id) {
    if (!(await confirmed('Remove', 'Nothing more is sent to this address.'))) return;
    await send('delete', '/v1/me/webhooks/{webhook_id}', { webhook_id: id });
    await draw();
  }

  async function add() {
    const { secret } = await send('post', '/v1/me/webhooks', {}, { url: url.value, format: format.value });
    url.value = '';
    draw().catch(complain);
    if (format.value !== 'json') return;
    dialog('Webhook added', [
      h('p', {}, 'Each delivery is signed with this secret, which is shown only now.'),
      copyable('Secret', secret),
    ]);
  }

  changes.addEventListener('apps', () => draw().catch(complain));
  await draw();
  return panel('Webhooks',
    h('p', { class: 'muted' }, 'Be told in a chat channel, or at an address of your own, when it is your turn.'),
    list,
    form({ class: 'row inline' }, add,
      field('Address', url), field('Format', format), h('button', {}, 'Add a webhook')));
}
