import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as oauth from 'oauth4webapi';
import { PASSWORD, call, limitedTo, register, registerAccount, statusFor } from './harness/api.js';
import { CLIENT, HTTP, authorization, beginDevice, metadata, pollDevice, startSite } from './harness/app.js';
import { buttonOf, fillIn, press, server, visit, visitAs } from './harness/site.js';

/** @import { Page } from 'playwright-core' */

/** Answers the app, and gives the address that the browser comes back to. @param {Page} page @param {'Allow' | 'Deny'} choice */
async function answer(page, choice) {
  await press(page, choice);
  await page.getByRole('heading', { name: 'Back at the app' }).waitFor();
  return page.url();
}

/** @param {{access_token: string}} grant @returns {Promise<any>} */
const ownerOf = async ({ access_token }) =>
  (await oauth.protectedResourceRequest(access_token, 'GET', new URL(`${server.url}/v1/me`), undefined, undefined, HTTP)).json();

test('oauth4webapi gets a token by code with PKCE, calls with it and revokes it', async (t) => {
  const [ada, site] = [await registerAccount('Ada', 'ada'), await startSite(t)];
  const asking = await authorization(site.callback);
  const page = await visitAs(ada, asking.url);
  await page.getByText('A program on this device (127.0.0.1)').waitFor();
  await page.getByText('It calls itself “Dice <b>Tower</b>”').waitFor();
  await page.getByText('Signed in as Ada (@ada)').waitFor();
  assert.deepEqual((await page.getByRole('listitem').allTextContents()).map((words) => words.split(' ')[0]), ['See', 'Join', 'Be']);
  assert.equal(await page.locator(':focus').evaluate((element) => element.tagName), 'MAIN');
  assert.deepEqual(site.visits, []);

  const grant = await asking.finish(await answer(page, 'Allow'));
  const { id, scopes } = await ownerOf(grant);
  assert.deepEqual([id, scopes], [ada.id, ['play', 'notices']]);
  await oauth.processRevocationResponse(await oauth.revocationRequest(metadata, CLIENT, oauth.None(), grant.access_token, HTTP));
  await assert.rejects(ownerOf(grant), oauth.WWWAuthenticateChallengeError);
});

test('the second click of a double click allows nothing, and Deny tells the app', async (t) => {
  const ada = await register('Ada');
  const asking = await authorization((await startSite(t)).callback);
  const page = await visitAs(ada, asking.url);
  await buttonOf(page, 'Allow').hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await assert.rejects(asking.finish(await answer(page, 'Deny')), { error: 'access_denied' });
  assert.deepEqual(await call('/me/apps', ada), { apps: [] });
});

test('the request outlasts giving a name, and signing in', async (t) => {
  const [ben, site] = [await registerAccount('Ben', 'ben'), await startSite(t)];
  const [first, second] = [await authorization(site.callback), await authorization(site.callback)];
  const guest = await visit(first.url);
  await guest.getByRole('link', { name: 'Sign in to your games' }).click();
  await guest.getByRole('link', { name: 'A name is all' }).click();
  await fillIn(guest, { 'Your name': 'Cleo' });
  await guest.keyboard.press('Enter');
  await guest.getByText('Signed in as Cleo (a guest)').waitFor();
  assert.equal((await ownerOf(await first.finish(await answer(guest, 'Allow')))).name, 'Cleo');

  const page = await visitAs(await limitedTo(ben, ['play']), second.url);
  await page.getByText('a limited token, which cannot let an app in').waitFor();
  await page.getByRole('link', { name: 'Sign in with a password' }).click();
  await page.reload();
  await fillIn(page, { Handle: 'ben', Password: PASSWORD });
  await page.keyboard.press('Enter');
  assert.equal((await ownerOf(await second.finish(await answer(page, 'Allow')))).id, ben.id);
});

test('the page names a site by its host and an app by its scheme, and shows a faulty request', async () => {
  const page = await visitAs(await register('Ada'), '/#/');
  for (const [redirect, words] of /** @type {const} */ ([
    ['https://127.0.0.1.tower.example/back', '127.0.0.1.tower.example'],
    ['com.example.tower://bank.example/back', 'An app on this device (com.example.tower)'],
    ['http://tower.example/back', 'This app cannot be let in'],
  ])) {
    await page.goto((await authorization(redirect)).url);
    await page.getByText(words, { exact: true }).waitFor();
    assert.equal(new URL(page.url()).origin, server.url);
  }
});

test('Settings lists an app, and revoking it ends its token and its webhooks', async (t) => {
  const site = await startSite(t);
  const asking = await authorization(site.callback);
  const page = await visitAs(await register('Ada'), asking.url);
  const app = { id: '', name: '', token: (await asking.finish(await answer(page, 'Allow'))).access_token };
  await call('/me/webhooks', app, { url: `${site.callback}/hook` });
  await page.goto('/#/settings');
  const [apps, hook] = [page.getByRole('region', { name: 'Apps' }), page.getByText('/hook')];
  await hook.waitFor();
  assert.match(await apps.getByRole('listitem').innerText(), /127\.0\.0\.1.*Dice <b>Tower<\/b>.*Allows play, notices.*(Last used|Not used)/s);
  await press(apps, 'Revoke');
  await page.getByText('the webhooks that it added are ended').waitFor();
  await press(page.getByRole('dialog'), 'Revoke');
  await hook.waitFor({ state: 'detached' });
  await apps.getByText('None.').waitFor();
  assert.equal(await statusFor(app), 401);
});

test('oauth4webapi gets a token by the device flow, once the player has typed its code', async () => {
  const [ada, device, idle] = [await register('Ada'), await beginDevice(), await beginDevice()];
  await assert.rejects(pollDevice(idle), { error: 'authorization_pending' });
  const page = await visitAs(ada, device.verification_uri);
  await fillIn(page, { Code: 'BBBB-BBBB' });
  await press(page, 'Continue');
  await page.getByText('No device is waiting with that code').waitFor();
  await fillIn(page, { Code: device.user_code.toLowerCase().replace('-', '') });
  await press(page, 'Continue');
  await page.getByText(device.user_code, { exact: true }).waitFor();
  await page.getByText('only if you started this yourself').waitFor();
  await press(page, 'Allow');
  await page.getByText('The device is let in').waitFor();
  assert.equal((await ownerOf(await pollDevice(device))).id, ada.id);
});

test('a device’s link keeps its code while a newcomer gives a name, and can be denied', async () => {
  const device = await beginDevice();
  const page = await visit(device.verification_uri_complete ?? '');
  await fillIn(page, { 'Your name': 'Ada' });
  await page.keyboard.press('Enter');
  await page.getByText(device.user_code, { exact: true }).waitFor();
  await press(page, 'Deny');
  await page.getByText('The device is refused').waitFor();
  await assert.rejects(pollDevice(device), { error: 'access_denied' });
});

test('another site cannot frame the consent page or the device page', async (t) => {
  const { url } = await authorization('https://tower.example/back');
  const consent = `${server.url}/#/authorize?request=${encodeURIComponent(new URL(url).search.slice(1))}`;
  // The last has no such policy, and shows that a frame could have loaded.
  const sources = [url, consent, `${server.url}/#/device`, `${server.url}/healthz`];
  const site = await startSite(t, sources.map((source) => `<iframe src="${source}"></iframe>`).join(''));
  const page = await visitAs(await register('Ada'), consent);
  await buttonOf(page, 'Allow').waitFor();
  // The browser logs each refusal as an error, which would fail the test.
  page.removeAllListeners('console');
  await page.goto(site.callback);
  assert.deepEqual(page.mainFrame().childFrames().map((frame) => frame.url().startsWith(server.url)), [false, false, false, true]);
});
