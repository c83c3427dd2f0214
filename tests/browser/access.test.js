import { test } from 'node:test';
import { assertAccessible, assertUsable } from './harness/access.js';
import { PASSWORD, call, limitedTo, register, registerAccount, seatTwo } from './harness/api.js';
import { authorization, beginDevice } from './harness/app.js';
import { PHONE, assertWellDrawn, fillIn, press, server, visit, visitAs } from './harness/site.js';

/** @import { BrowserContextOptions, Page } from 'playwright-core' */

/** @type {[string, BrowserContextOptions][]} */
const DEVICES = [
  ['a phone, in the light', { ...PHONE, colorScheme: 'light' }],
  ['a laptop, in the dark', { viewport: { width: 1366, height: 650 }, colorScheme: 'dark' }],
];

/** @param {Page} page @param {string} text Shows that the page is ready. */
async function check(page, text) {
  await page.getByText(text).first().waitFor();
  await assertUsable(page);
}

for (const [index, [name, device]] of DEVICES.entries()) {
  test(`the pages around the table are accessible on ${name}`, async () => {
    const { ada, ben } = await seatTwo({ title: 'adventure_land', clock: { turn_seconds: 600 } });
    await call('/games', ben, { title: 'dragonwood' });
    await call('/games', await register('Ada'), { title: 'dragonwood' });
    await call('/me/webhooks', ada, { url: `${server.url}/healthz` });

    const stranger = await visit('/#/', device);
    await stranger.getByLabel('Your name').fill('x'.repeat(70));
    await press(stranger, 'Continue');
    await check(stranger, 'must have');
    for (const [address, text] of /** @type {const} */ ([
      ['/#/sign-in', 'no password'], ['/#/recover', 'No code?'], ['/#/nowhere', 'no such page'],
      ['/rules/dragonwood', 'Captures'], ['/rules/adventure_land', 'sprite'], ['/rules/chance', 'seed'],
    ])) {
      await stranger.goto(address);
      await check(stranger, text);
    }

    const page = await visitAs(ada, '/#/', device);
    await check(page, 'All your games');
    await page.goto('/#/new?title=adventure_land');
    await page.getByText('Change the map').click();
    await check(page, 'Create the game');
    await page.goto('/#/games');
    await page.getByLabel('Player', { exact: true }).fill('Ada');
    await press(page, 'Find');
    await check(page, 'Which player');
    await page.goto('/#/settings');
    await check(page, 'This device');
    await press(page, 'Make a sign-in link');
    await check(page, 'Open this link there');
  });

  test(`the pages of accounts, apps and people are accessible on ${name}`, async () => {
    const [ada, ben] = [await registerAccount('Ada', `ada${index}`), await registerAccount('B'.repeat(64), `${'b'.repeat(23)}${index}`)];
    const asking = await authorization(`https://${'long-name.'.repeat(8)}example/back`, { client_id: 'x'.repeat(255) });
    await asking.finish((await call('/me/consents', ada, { request: new URL(asking.url).search.slice(1), allow: true })).redirect_to);
    await call(`/me/blocks/${ben.id}`, ada, {}, 'PUT');
    await check(await visit(asking.url, device), 'First say who you are');
    await check(await visitAs(await limitedTo(ada, ['play']), '/#/settings', device), 'A limited token');

    const page = await visitAs(ada, asking.url, device);
    await check(page, 'Nobody has checked');
    for (const [address, text] of /** @type {const} */ ([
      ['/#/device', 'Type the code'], [`/#/device?code=${(await beginDevice()).user_code}`, 'Check that your device'],
      ['/#/players?handle=bb', `@${ben.handle}`], [`/#/players/${ben.id}`, 'Unblock'], [`/#/new?opponent=${ben.id}`, 'Create the game'],
      ['/#/settings', 'This device'],
    ])) {
      await page.goto(address);
      await check(page, text);
    }
    for (const summary of await page.locator('summary').all()) await summary.click();
    await check(page, 'Make the token');
    await fillIn(page, { 'Current password': PASSWORD, 'New password': `${PASSWORD} again` });
    await press(page, 'Change the password');
    await check(page, 'Keep your recovery code');
    await press(page, 'I have kept it');
    await press(page, 'Delete my account');
    await check(page, 'cannot be undone');
  });
}

test('the explorer is accessible, and a link can open one of its routes', async () => {
  const page = await visit('/docs/#/players/find_players', PHONE);
  await press(page, 'Try it out');
  await assertAccessible(page);
  await assertWellDrawn(page);
});
