import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { call, register, statusFor } from './harness/api.js';
import { beside, press, server, visit, visitAs } from './harness/site.js';

test('a sign-in link brings a player to another device, until it is revoked', async () => {
  const page = await visitAs(await register('Ada'), '/#/settings');
  await page.getByLabel('Name', { exact: true }).fill('Adele');
  await press(page, 'Rename');
  await page.getByText('Your name is changed').waitFor();
  await page.getByLabel('Name of the new device').fill('Phone');
  await press(page, 'Make a sign-in link');
  const phone = await visit(await page.getByLabel('Sign-in link').inputValue());
  await press(phone, 'Sign in');
  await phone.getByRole('heading', { name: 'Welcome, Adele' }).waitFor();

  await press(page, 'Close');
  await press(page, 'Revoke');
  await press(page.getByRole('dialog'), 'Revoke');
  await phone.getByLabel('Your name').waitFor();
});

test('a session that release 0.1 stored opens, and stays readable to it', async () => {
  const { id, token } = await register('Ada');
  const stored = `{"player":{"id":"${id}","name":"Ada"},"token":"${token}"}`;
  const origins = [{ origin: server.url, localStorage: [{ name: 'fogwood.session', value: stored }] }];
  const page = await visit('/#/settings', { storageState: { cookies: [], origins } });
  assert.equal(await page.getByLabel('Player id').inputValue(), id);
  await page.getByLabel('Name', { exact: true }).fill('Adele');
  await press(page, 'Rename');
  await page.getByText('Your name is changed').waitFor();
  assert.deepEqual(await page.evaluate(() => JSON.parse(localStorage['fogwood.session'])), { player: { id, name: 'Adele' }, token });
});

test('signing out revokes the token in every window, or says that it could not', async () => {
  const ada = await register('Ada');
  const page = await visitAs(ada, '/#/settings');
  const other = await beside(page, '/#/');
  await other.getByRole('heading', { name: 'Welcome, Ada' }).waitFor();
  await page.route('**/v1/me/tokens/*', (route) => route.abort(), { times: 1 });
  await press(page, 'Sign out');
  await page.getByText('This is your only device').waitFor();
  await press(page.getByRole('dialog'), 'Sign out');
  await page.getByText('You are still signed in').waitFor();
  assert.equal(await statusFor(ada), 200);

  await press(page, 'Sign out');
  await press(page.getByRole('dialog'), 'Sign out');
  for (const window of [page, other]) await window.getByLabel('Your name').waitFor();
  assert.equal(await statusFor(ada), 401);
});

test('signing in leads back to the page that one was on, and a dead link says so', async () => {
  const ada = await register('Ada');
  const { id } = await call('/games', ada, { title: 'dragonwood', visibility: 'private' });
  const page = await visit(`/#/games/${id}`);
  await page.getByRole('link', { name: 'Sign in to see it' }).click();
  await page.reload();
  await page.getByLabel('Sign-in link or token').fill(ada.token.slice(0, -2));
  await page.keyboard.press('Enter');
  await page.getByText('That link was revoked, or part of it is missing').waitFor();
  await page.getByLabel('Sign-in link or token').fill(`${server.url}/#/sign-in?token=${ada.token}`);
  await page.keyboard.press('Enter');
  await page.getByText('Play on this device as').waitFor();
  await press(page, 'Sign in');
  await page.getByLabel('Invite link').waitFor();
  assert.equal(page.url(), `${server.url}/#/games/${id}`);
});

test('signing in as someone else revokes the token that it replaces', async () => {
  const [ada, ben] = [await register('Ada'), await register('Ben')];
  const page = await visitAs(ada, `/#/sign-in?token=${ben.token}`);
  await page.getByText('This signs out Ada').waitFor();
  await press(page, 'Sign in');
  await page.getByRole('heading', { name: 'Welcome, Ben' }).waitFor();
  assert.deepEqual([await statusFor(ada), await statusFor(ben)], [401, 200]);
});

test('a name that is changed on another device, or in another window, is shown', async () => {
  const ada = await register('Ada');
  await call('/games', ada, { title: 'dragonwood' });
  await call('/me', ada, { name: 'Adele' }, 'PATCH');
  const home = await visitAs(ada, '/#/');
  await home.getByRole('heading', { name: 'Welcome, Adele' }).waitFor();
  const settings = await beside(home, '/#/settings');
  await settings.getByLabel('Name', { exact: true }).fill('Addy');
  await settings.keyboard.press('Enter');
  await home.getByRole('heading', { name: 'Welcome, Addy' }).waitFor();
  await home.getByRole('region', { name: 'Your games' }).getByText('Addy').waitFor();
});

test('a webhook is added, tested, disabled by its receiver, enabled and removed', async (t) => {
  const receiver = createServer((_, response) => response.writeHead(410).end()).listen(0, '127.0.0.1');
  t.after(() => receiver.close());
  await once(receiver, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (receiver.address());
  const page = await visitAs(await register('Ada'), '/#/settings');
  await page.getByLabel('Address').fill(`http://127.0.0.1:${port}/hook`);
  await press(page, 'Add a webhook');
  assert.match(await page.getByLabel('Secret').inputValue(), /^whsec_/);
  await press(page, 'Close');

  const [[request]] = await Promise.all([once(receiver, 'request', { signal: AbortSignal.timeout(30_000) }), press(page, 'Test')]);
  assert.equal(request.url, '/hook');
  await press(page, 'Deliveries');
  await page.getByRole('dialog').getByRole('cell', { name: 'Test' }).waitFor();
  await press(page, 'Close');
  const notice = page.getByText('Disabled: the receiver answered 410 Gone');
  for (let reloads = 0; !(await notice.isVisible()); reloads++) {
    assert.ok(reloads < 30, 'the webhook is shown as disabled');
    await page.reload();
    await page.getByText('/hook').waitFor();
  }
  await press(page, 'Enable');
  await notice.waitFor({ state: 'detached' });
  await press(page, 'Remove');
  await press(page.getByRole('dialog'), 'Remove');
  await page.getByText('/hook').waitFor({ state: 'detached' });
});

test('a webhook chooses its kinds, and goes from a digest back to each notice at once', async () => {
  const ada = await register('Ada');
  await call('/me/webhooks', ada, { url: `${server.url}/healthz`, digest: { hour: 6, time_zone: 'Europe/Oslo' } });
  const page = await visitAs(ada, '/#/settings');
  await page.getByText('4 of 8 kinds, daily at 06:00 (Europe/Oslo)').click();
  await page.getByLabel('Someone talks').check();
  await page.getByRole('combobox', { name: 'Send' }).selectOption('Each notice at once');
  await press(page, 'Save');
  await page.getByText('5 of 8 kinds, at once').waitFor();
  const [{ kinds, digest }] = (await call('/me/webhooks', ada)).webhooks;
  assert.deepEqual([kinds, digest], [['your_turn', 'time_running_out', 'invited', 'game_over', 'message'], null]);
});
