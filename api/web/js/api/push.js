// This browser's push subscription, and keeping the server's record of it true.

import { get, send, sleep } from './http.js';
import { me, sessionEvents } from './session.js';

/** @import { Schemas } from '../types.js' */

/** @typedef {{id: string, tokenId: string}} Kept The server's id for the subscription, and the token that it ends with. */

const KEY = 'fogwood.push';
/** A browser that cannot reach its push service may never say so. */
const PATIENCE_MS = 30_000;

export const hasPush = () => isSecureContext && 'serviceWorker' in navigator && 'PushManager' in window && 'Notification' in window;

/** @returns {Kept | null} */
function kept() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? 'null');
  } catch {
    return null;
  }
}

/** Which of the player's subscriptions is this browser's. */
export const ownPushId = () => kept()?.id;

/** A browser's windows share one subscription. @template Result @param {() => Promise<Result>} task */
const exclusively = (task) => navigator.locks.request(KEY, task);

/** Without any user name and password in the page's own address. */
const scope = () => new URL('./', location.origin + location.pathname).href;

async function pushManager() {
  const registration = await navigator.serviceWorker.register(`${scope()}service-worker.js`);
  // `serviceWorker.ready` could give the worker of another site on this host.
  while (!registration.active) {
    const worker = registration.installing ?? registration.waiting;
    if (!worker) throw new Error('This browser could not set up push. Reload the page, and try again.');
    await new Promise((resolve) => worker.addEventListener('statechange', resolve, { once: true }));
  }
  return registration.pushManager;
}

async function serverKey() {
  const { push_key } = await get('/v1/server');
  return Uint8Array.from(atob(push_key.replaceAll('-', '+').replaceAll('_', '/')), (letter) => letter.charCodeAt(0));
}

/** One that is gone already is no failure. @param {string} id */
export const removePush = (id) => send('delete', '/v1/me/push/{push_id}', { push_id: id }).catch((error) => {
  if (error.code !== 'not_found') throw error;
});

/** Makes a new subscription. @param {Schemas['PushSubscription']} [before] The one whose place and choices it takes. */
async function subscribe(before) {
  const [manager, applicationServerKey, { token_id }] = await Promise.all([pushManager(), serverKey(), get('/v1/me')]);
  await (await manager.getSubscription())?.unsubscribe();
  const subscription = await Promise.race([manager.subscribe({ userVisibleOnly: true, applicationServerKey }).catch(() => null), sleep(PATIENCE_MS)]);
  if (!subscription) {
    throw new Error('This browser could not reach its push service. Check that push is on in its settings, and that this is not a private window.');
  }
  const { endpoint, keys } = subscription.toJSON();
  const { id } = await send('post', '/v1/me/push', {}, { endpoint, keys, kinds: before?.kinds, digest: before?.digest });
  localStorage.setItem(KEY, JSON.stringify({ id, tokenId: token_id }));
  if (before && before.id !== id) await removePush(before.id);
}

async function unsubscribe() {
  const registration = await navigator.serviceWorker.getRegistration(scope());
  if (registration?.scope === scope()) await (await registration.pushManager.getSubscription())?.unsubscribe();
  localStorage.removeItem(KEY);
}

/** Call it straight from a press, or Safari will not ask. It does nothing unless the player allows notifications. */
export async function turnPushOn() {
  if ((await Notification.requestPermission()) === 'granted') await exclusively(() => subscribe());
}

export const turnPushOff = () => exclusively(async () => {
  const id = ownPushId();
  if (id) await removePush(id);
  await unsubscribe();
});

/** @param {Schemas['PushSubscription']} listed */
async function isCurrent({ endpoint, disabled_reason }) {
  const subscription = await (await pushManager()).getSubscription();
  if (disabled_reason || subscription?.endpoint !== endpoint) return false;
  return String(new Uint8Array(subscription.options.applicationServerKey ?? new ArrayBuffer(0))) === String(await serverKey());
}

/**
 * Renews the subscription if it or the server's key has changed. Ends it if its token has ended, another
 * device has removed it, or the player no longer allows notifications.
 */
export async function reconcilePush() {
  if (!hasPush() || !kept()) return;
  await exclusively(async () => {
    const own = kept();
    if (!own) return;
    const sameToken = me() && (await get('/v1/me')).token_id === own.tokenId;
    const listed = sameToken && (await get('/v1/me/push')).subscriptions.find(({ id }) => id === own.id);
    if (!listed) return unsubscribe();
    if (Notification.permission !== 'granted') return removePush(listed.id).then(unsubscribe);
    if (!(await isCurrent(listed))) await subscribe(listed);
  });
}

/** Keeps the subscription true from now on, and goes to the page of a notification that is pressed. */
export function watchPush() {
  if (!hasPush()) return;
  // A failure is made good by the next try, and Settings shows it.
  const reconcile = () => reconcilePush().catch(() => {});
  sessionEvents.addEventListener('change', reconcile);
  // An app on a home screen can go for weeks without a reload.
  document.addEventListener('visibilitychange', () => document.hidden || reconcile());
  navigator.serviceWorker.addEventListener('message', ({ data }) => {
    if (typeof data?.open === 'string') location.hash = data.open;
  });
  reconcile();
}
