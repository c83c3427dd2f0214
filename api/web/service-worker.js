// Shows each push, and leads from it to its page. It caches nothing and sees no request.

/** @param {{title: string, body: string, url: string, tag: string}} payload The API's `PushPayload`. */
const show = ({ title, body, url, tag }) => registration.showNotification(title, {
  body, tag, renotify: true, data: { url }, icon: 'assets/art/icon-192.png', badge: 'assets/art/icon-badge.png',
});

/** Brings a window of the client to the page, or opens one. @param {string} url */
async function openPage(url) {
  // The player is signed in at this scope, which need not be the address that the server knows itself by.
  const [{ hash }, { pathname }] = [new URL(url), new URL(registration.scope)];
  const windows = await clients.matchAll({ type: 'window', includeUncontrolled: true });
  const latest = windows.find((client) => new URL(client.url).pathname === pathname);
  if (!latest) return clients.openWindow(registration.scope + hash);
  latest.postMessage({ open: hash });
  return latest.focus();
}

addEventListener('install', () => skipWaiting());

addEventListener('push', (event) => event.waitUntil(show(event.data.json())));

addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data.url));
});

// Only a window has the token that renews a subscription.
addEventListener('pushsubscriptionchange', (event) => {
  if (Notification.permission !== 'granted') return;
  const body = 'This browser has to renew its notices. Open Fogwood, and it will.';
  event.waitUntil(show({ title: 'Notices have stopped', body, url: `${registration.scope}#/settings`, tag: 'renewal' }));
});
