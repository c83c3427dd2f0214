import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, limitedTo, register, seatTwo } from './harness/api.js';
import { startProxy } from './harness/proxy.js';
import { startPushService } from './harness/push.js';
import { assertUsable, panelOf } from './harness/settings.js';
import { PHONE, buttonOf, keyTo, press, visit, visitAs } from './harness/site.js';

/** @import { TestContext } from 'node:test' */
/** @import { BrowserContextOptions, Page } from 'playwright-core' */
/** @import { Player } from './harness/api.js' */

/** @param {Player} player */
const subscriptionsOf = async (player) => (await call('/me/push', player)).subscriptions;

/** The endpoint that the browser holds. @param {Page} page */
const endpointOn = (page) => page.evaluate(() => JSON.parse(localStorage['stand-in'] ?? '{}').endpoint);

/** @param {TestContext} t @param {Player} player @param {BrowserContextOptions} [device] */
async function subscribed(t, player, device) {
  const [service, page] = [await startPushService(t), await visitAs(player, './#/settings', device)];
  await service.serve(page);
  await press(page, 'Turn on push');
  await buttonOf(page, 'Turn off').waitFor();
  return { service, page, push: panelOf(page, 'Push') };
}

/** @param {Page} page @param {string} tag */
const notificationOn = (page, tag) => page.evaluate(async (tag) => {
  const [shown] = await (await navigator.serviceWorker.ready).getNotifications({ tag });
  return shown && { title: shown.title, body: shown.body };
}, tag);

test('push is turned on, tested, chosen and turned off', async (t) => {
  const ada = await register('Ada');
  const { service, page, push } = await subscribed(t, ada, PHONE);
  assert.equal(await page.locator(':focus').textContent(), 'Turn off');
  await press(push, 'Send a test');
  const { tag } = await service.deliver(page);
  assert.deepEqual(await notificationOn(page, tag), { title: 'Fogwood', body: 'This is a test.' });

  await push.getByText('everything, at once').click();
  await push.getByLabel('Someone talks').uncheck();
  await keyTo(page, buttonOf(push, 'Save'));
  await push.getByText('7 of 8 kinds, at once').waitFor();
  assert.equal((await subscriptionsOf(ada))[0].kinds.includes('message'), false);
  await assertUsable(page);

  await press(push, 'Turn off');
  await buttonOf(push, 'Turn on push').waitFor();
  assert.deepEqual([await subscriptionsOf(ada), await endpointOn(page)], [[], undefined]);
});

test('under a sub-path, a notification leads to its game, and the worker caches nothing', async (t) => {
  const { baseURL } = await startProxy(t, '/games');
  const { id, ada, ben } = await seatTwo({ title: 'dragonwood' });
  const { service, page } = await subscribed(t, ben, { baseURL });
  await call(`/games/${id}/resign`, ada, {});
  const { title, body, tag } = await service.deliver(page);
  assert.deepEqual(await notificationOn(page, tag), { title, body });
  assert.deepEqual(await page.evaluate(async () => [(await navigator.serviceWorker.ready).scope, await caches.keys()]), [baseURL, []]);

  // Only a person can press a notification, and only then may a worker extend the event or focus a window.
  await page.context().serviceWorkers()[0]?.evaluate(`registration.getNotifications().then(([notification]) =>
    dispatchEvent(Object.assign(new NotificationEvent('notificationclick', { notification }), { waitUntil: (work) => work.catch(() => {}) })))`);
  await page.waitForURL(`${baseURL}#/games/${id}`);
});

test('a subscription is renewed, with its choices, when the browser or the server’s key changes it', async (t) => {
  const ada = await register('Ada');
  const { page } = await subscribed(t, ada);
  const wishes = { kinds: ['invited'], digest: { hour: 7, time_zone: 'Europe/Oslo' } };
  await call(`/me/push/${(await subscriptionsOf(ada))[0].id}`, ada, wishes, 'PATCH');
  await page.goto('/#/');
  for (const change of [{ endpoint: null }, { endpoint: `${await endpointOn(page)}-moved` }, { key: [4, 2] }]) {
    const before = await endpointOn(page);
    await page.evaluate((change) => (localStorage['stand-in'] = JSON.stringify({ ...JSON.parse(localStorage['stand-in']), ...change })), change);
    await Promise.all([page.waitForResponse((it) => it.request().method() === 'DELETE'), page.reload()]);
    const [{ endpoint, kinds, digest }, ...others] = await subscriptionsOf(ada);
    assert.notEqual(endpoint, before);
    assert.deepEqual([endpoint, { kinds, digest }, others], [await endpointOn(page), wishes, []]);
  }
});

test('a device that another removes stays off, and signing out unsubscribes', async (t) => {
  const ada = await register('Ada');
  const { page, push } = await subscribed(t, ada);
  const other = await visitAs(await limitedTo(ada, ['read', 'notices']), '/#/settings');
  await other.getByText('A device reached through 127.0.0.1').waitFor();
  await press(other, 'Remove');
  await press(other.getByRole('dialog'), 'Remove');
  await other.getByText('A device reached').waitFor({ state: 'detached' });
  await page.reload();
  await page.waitForFunction(() => !localStorage['stand-in']);
  assert.deepEqual(await subscriptionsOf(ada), []);

  await press(push, 'Turn on push');
  await buttonOf(push, 'Turn off').waitFor();
  const witness = await limitedTo(ada, ['notices']);
  await press(page, 'Sign out');
  await press(page.getByRole('dialog'), 'Sign out');
  await page.waitForFunction(() => !localStorage['stand-in']);
  assert.deepEqual(await subscriptionsOf(witness), []);
});

test('a browser that cannot reach its push service says so, and stays off', async (t) => {
  const ada = await register('Ada');
  const page = await visitAs(ada, '/#/settings');
  await (await startPushService(t)).serve(page);
  await page.evaluate(() => void (PushManager.prototype.subscribe = () => Promise.reject(new DOMException('', 'AbortError'))));
  await press(page, 'Turn on push');
  await page.getByText('could not reach its push service').waitFor();
  assert.deepEqual(await subscriptionsOf(ada), []);
});

for (const [obstacle, script, device, advice] of /** @type {const} */ ([
  ['plain HTTP', 'Object.defineProperty(window, "isSecureContext", { value: false })', {}, 'Push needs HTTPS'],
  ['an iPhone’s browser', 'delete window.PushManager', { ...PHONE, userAgent: 'iPhone Safari' }, 'Add to Home Screen'],
  ['an old browser', 'delete window.PushManager', {}, 'This browser has no push'],
  ['a refused permission', 'Object.defineProperty(Notification, "permission", { value: "denied" })', {}, 'are blocked'],
])) {
  test(`with ${obstacle}, Settings says what to do in place of offering push`, async () => {
    const page = await visitAs(await register('Ada'), '/#/settings', device);
    await page.addInitScript(script);
    await page.reload();
    await panelOf(page, 'Push').getByText(advice).waitFor();
    assert.equal(await buttonOf(page, 'Turn on push').count(), 0);
  });
}

test('Chromium can install the client, under a sub-path too', async (t) => {
  const { baseURL } = await startProxy(t, '/games');
  const page = await visit('./rules/chance', { baseURL });
  const devtools = await page.context().newCDPSession(page);
  // Every test's browser is a private one, which installs nothing.
  const errors = async () => (await devtools.send('Page.getInstallabilityErrors')).installabilityErrors
    .map(({ errorId }) => errorId).filter((id) => id !== 'in-incognito');
  assert.ok((await errors()).includes('no-manifest'));
  await page.goto('./');
  assert.deepEqual(await errors(), []);

  const { manifest, data } = await devtools.send('Page.getAppManifest');
  assert.deepEqual([manifest.startUrl, manifest.scope], [baseURL, baseURL]);
  const icons = [...JSON.parse(data ?? '').icons, { src: await page.locator('[rel="apple-touch-icon"]').getAttribute('href'), sizes: '180x180' }];
  for (const { src, sizes } of icons) {
    const response = await fetch(baseURL + src);
    const png = Buffer.from(await response.arrayBuffer());
    assert.deepEqual([response.headers.get('Content-Type'), `${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`], ['image/png', sizes]);
  }
});
