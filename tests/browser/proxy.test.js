import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, register } from './harness/api.js';
import { startProxy } from './harness/proxy.js';
import { assertWellDrawn, press, visitAs } from './harness/site.js';

test('under a sub-path the page plays, and its links keep the path', async (t) => {
  const { baseURL } = await startProxy(t, '/games');
  const ada = await register('Ada');
  const { id } = await call('/games', ada, { title: 'adventure_land', first_seat: 0 });
  const page = await visitAs(ada, `./#/games/${id}`, { baseURL });
  assert.equal(await page.getByLabel('Invite link').inputValue(), `${baseURL}#/games/${id}`);
  const links = await page.locator('a').evaluateAll((links) => links.map((link) => /** @type {HTMLAnchorElement} */ (link).href));
  assert.deepEqual(links.filter((link) => !link.startsWith(baseURL)), []);

  await call(`/games/${id}/bots`, ada, {});
  await page.getByText('Pick one of your parties').waitFor();
  await assertWellDrawn(page);
  await page.goto('./#/settings');
  await press(page, 'Make a sign-in link');
  assert.ok((await page.getByLabel('Sign-in link').inputValue()).startsWith(`${baseURL}#/sign-in?token=`));
});
