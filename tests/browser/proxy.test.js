import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, gameOf, register } from './harness/api.js';
import { startProxy } from './harness/proxy.js';
import { assertWellDrawn, gameOn, press, server, shows, visit, visitAs } from './harness/site.js';

test('under a sub-path the page plays, and its links keep the path', async (t) => {
  const { baseURL } = await startProxy(t, '/games');
  const ada = await register('Ada');
  const { id, invite } = await call('/games', ada, { title: 'adventure_land', first_seat: 0 });
  const page = await visitAs(ada, `./#/games/${id}`, { baseURL });
  assert.equal(await page.getByLabel('Invite link').inputValue(), `${baseURL}#/games/${id}?invite=${invite}`);
  const links = await page.locator('a').evaluateAll((links) => links.map((link) => /** @type {HTMLAnchorElement} */ (link).href));
  assert.deepEqual(links.filter((link) => !link.startsWith(baseURL)), []);

  await call(`/games/${id}/bots`, ada, {});
  await shows(page, (await gameOf(id)).seq);
  await assertWellDrawn(page);
  await page.goto('./#/settings');
  await press(page, 'Make a sign-in link');
  assert.ok((await page.getByLabel('Sign-in link').inputValue()).startsWith(`${baseURL}#/sign-in?token=`));
});

const LOGIN = { username: 'friend', password: 'mellon' };

/** A proxy that asks for Basic authentication, and passes the header on. @param {import('node:test').TestContext} t */
async function startGuard(t) {
  const proxy = await startProxy(t, '/games');
  proxy.gate = ({ headers }, response) => headers.authorization === `Basic ${btoa(`${LOGIN.username}:${LOGIN.password}`)}`
    || response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="friends"' }).end('Who goes there?');
  return proxy;
}

for (const way of ['prompt', 'address']) {
  test(`behind Basic authentication, given in the ${way}, a newcomer gets a name and a game`, async (t) => {
    const { baseURL } = await startGuard(t);
    const page = await (way === 'prompt'
      ? visit('./', { baseURL, httpCredentials: LOGIN })
      : visit(baseURL.replace('//', `//${LOGIN.username}:${LOGIN.password}@`), { baseURL }));
    await page.getByLabel('Your name').fill('Ada');
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'Welcome, Ada' }).waitFor();
    await page.getByRole('link', { name: 'New game' }).click();
    await press(page, 'Create the game');
    const id = await gameOn(page);
    await shows(page, (await call(`/games/${id}/join`, await register('Ben'), {})).seq);
  });
}

test('under a sub-path and behind Basic authentication, the explorer calls the API with a token', async (t) => {
  const { baseURL } = await startGuard(t);
  await server.restart(async () => {}, ['--public-url', baseURL]);
  t.after(() => server.restart(async () => {}));
  const ada = await register('Ada');
  const page = await visit('./', { baseURL, httpCredentials: LOGIN });
  await page.getByRole('link', { name: 'API' }).click();
  await press(page, 'Authorize');
  const scheme = page.locator('.auth-container', { hasText: 'X-Fogwood-Token' });
  await scheme.getByRole('textbox').fill(ada.token);
  await press(scheme, 'Apply credentials');
  await press(scheme, 'Close');
  await page.getByText('Say who I am').click();
  await press(page, 'Try it out');
  await press(page, 'Execute');
  await page.locator('.live-responses-table').getByText(ada.id).waitFor();
});

test('a 401 from the proxy does not sign the player out', async (t) => {
  const proxy = await startProxy(t);
  const page = await visitAs(await register('Ada'), './', { baseURL: proxy.baseURL });
  await page.getByText('None yet').waitFor();
  proxy.gate = (_, response) => response.writeHead(401).end('{"code": "unauthorized"}');
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByText('wants you to log in again').waitFor();
  proxy.gate = () => {};
  await page.reload();
  assert.equal(await page.getByLabel('Name', { exact: true }).inputValue(), 'Ada');
});
