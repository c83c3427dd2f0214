// Notifications from this browser, and the player's other devices that get them.

import { get, send } from '../../api/http.js';
import { hasPush, ownPushId, reconcilePush, removePush, turnPushOff, turnPushOn } from '../../api/push.js';
import { button, panel } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { confirmed, explain, toast } from '../../ui/feedback.js';
import { dated } from '../../ui/words.js';
import { preferences } from './preferences.js';

/** @import { Schemas } from '../../types.js' */

/** All that the server knows of a device is its push service. @type {[string, RegExp][]} */
const SERVICES = [
  ['Chrome or Android', /\.google(apis)?\.com$/], ['Firefox', /\.mozilla\.com$/],
  ['Safari, iPhone or iPad', /\.apple\.com$/], ['Edge on Windows', /\.windows\.com$/],
];

/** @param {string} endpoint */
function deviceKind(endpoint) {
  const { hostname } = new URL(endpoint);
  return SERVICES.find(([, host]) => host.test(hostname))?.[0] ?? `A device reached through ${hostname}`;
}

/** An iPad claims to be a Mac, which has no touch screen. */
const isIos = () => /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;

/** Why push cannot be turned on, and what to do about it. */
function obstacle() {
  if (!isSecureContext) return 'Push needs HTTPS, and this page came without it. Open Fogwood with https://, or ask whoever runs this server to offer that.';
  if (hasPush()) {
    return Notification.permission === 'denied'
      && 'Notifications from Fogwood are blocked. Allow them in your browser’s settings for this site, or your phone’s settings for this app, and come back.';
  }
  return isIos() && !matchMedia('(display-mode: standalone)').matches
    ? 'On an iPhone or iPad, push works only from the home screen. Press Share, then Add to Home Screen. Open Fogwood from there, sign in with your password or a link, and turn push on.'
    : 'This browser has no push. Update it, leave its private window, or use another.';
}

/** @param {string} id */
async function test(id) {
  await send('post', '/v1/me/push/{push_id}/test', { push_id: id });
  toast('A test is on its way. If nothing shows, check that your system lets this browser notify you.');
}

/** @param {AbortSignal} signal */
export async function pushPanel(signal) {
  const body = h('div', { class: 'stack' });
  let shown = '';

  /** @param {Schemas['PushSubscription']} subscription */
  function line(subscription) {
    const { id, endpoint, created_at, disabled_reason } = subscription;
    const own = id === ownPushId();
    return h('li', { class: 'row' },
      h('span', { class: 'about' }, h('b', {}, own ? 'This browser' : deviceKind(endpoint)), h('small', {}, `Turned on ${dated(created_at)}`),
        disabled_reason && h('strong', {}, `Stopped: ${disabled_reason}. Open Fogwood on it to renew it.`)),
      own
        ? [button('Send a test', () => test(id)), button('Turn off', () => turnPushOff().then(() => draw()), { 'data-key': 'switch' })]
        : button('Remove', () => remove(id), { 'data-key': `remove-${id}` }),
      preferences(subscription, (wishes) => send('patch', '/v1/me/push/{push_id}', { push_id: id }, wishes)));
  }

  /** @param {string} [fault] */
  async function draw(fault) {
    const { subscriptions } = await get('/v1/me/push');
    const [own, hindrance] = [subscriptions.find(({ id }) => id === ownPushId()), obstacle()];
    // Drawing the same again would shut a form that is being filled in.
    const state = JSON.stringify([fault, hindrance, own?.id, subscriptions.map(({ id, disabled_reason }) => [id, disabled_reason])]);
    if (state === shown) return;
    shown = state;
    fill(body,
      fault && h('p', { class: 'fault', role: 'alert' }, fault),
      !own && (hindrance
        ? h('p', { class: 'advice' }, hindrance)
        : h('div', { class: 'row' }, button('Turn on push', turnOn, { class: 'primary', 'data-key': 'switch' }))),
      subscriptions.length > 0 && h('ul', { class: 'lines' }, own && line(own), subscriptions.filter((it) => it !== own).map(line)));
  }

  async function turnOn() {
    body.ariaBusy = 'true';
    await turnPushOn().finally(() => (body.ariaBusy = null));
    await draw();
    if (Notification.permission === 'default') toast('Push stays off until you allow notifications, when your browser asks.', 'refusal');
  }

  /** @param {string} id */
  async function remove(id) {
    if (!(await confirmed('Remove', 'That device gets no more notifications. It stays signed in.'))) return;
    await removePush(id);
    await draw();
  }

  /** A renewal can be slow, so the page does not wait for it. If the list does not load, what is shown stays. */
  const refresh = () => reconcilePush()
    .then(() => draw(), (error) => draw(`Push could not be renewed. ${explain(error)}`))
    .catch(() => {});

  await draw();
  refresh();
  // The player may have been away to change a permission.
  document.addEventListener('visibilitychange', () => document.hidden || refresh(), { signal });
  return panel('Push', h('p', { class: 'muted' }, 'Get a notification when it is your turn, even with Fogwood closed.'), body);
}
