import { test } from 'node:test';
import { assertAccessible, assertTouchable } from './harness/access.js';
import { call, register, seatTwo } from './harness/api.js';
import { PHONE, assertWellDrawn, press, server, visit, visitAs } from './harness/site.js';

/** @import { BrowserContextOptions, Page } from 'playwright-core' */

/** @type {[string, BrowserContextOptions][]} */
const DEVICES = [
  ['a phone, in the light', { ...PHONE, colorScheme: 'light' }],
  ['a laptop, in the dark', { viewport: { width: 1366, height: 650 }, colorScheme: 'dark' }],
];

/** @param {Page} page @param {string} text Shows that the page is ready. */
async function check(page, text) {
  await page.getByText(text).first().waitFor();
  await assertAccessible(page);
  await assertTouchable(page);
  await assertWellDrawn(page);
}

for (const [name, device] of DEVICES) {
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
      ['/#/sign-in', 'no passwords'], ['/#/nowhere', 'no such page'],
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
}

test('the explorer is accessible, and a link can open one of its routes', async () => {
  const page = await visit('/docs/#/players/find_players', PHONE);
  await press(page, 'Try it out');
  await assertAccessible(page);
  await assertWellDrawn(page);
});
