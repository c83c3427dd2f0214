import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { register } from './harness/api.js';
import { press, visit, visitAs } from './harness/site.js';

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
