import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, seatTwo } from './harness/api.js';
import { buttonOf, press, shows, visit, visitAs } from './harness/site.js';

/** @import { Page } from 'playwright-core' */

/** Twenty moves of Dragonwood, still in play. */
async function underWay() {
  const table = await seatTwo({ title: 'dragonwood' });
  await table.playUntil((_, { seq }) => seq > 20);
  return table;
}

/** @param {Page} page */
const handOn = (page) => page.locator('.hand .card').evaluateAll((cards) =>
  cards.map(({ ariaLabel }) => ariaLabel?.toLowerCase().replace(' ', '-')).sort());

test('a link names a move and whose eyes see it, and follows the slider, the story and the keys', async () => {
  const { id, ada, address } = await underWay();
  const { seq } = await call(`/games/${id}/resign`, ada, {});
  const page = await visit(`${address}/replay/9?as=1`);
  await shows(page, 9);
  const { state } = await call(`/games/${id}/replay?at=9&as=1`);
  assert.deepEqual(await handOn(page), state.players[1].hand.sort());

  await page.getByLabel('Seen by').selectOption('spectator');
  await page.locator('.hand .card').first().waitFor({ state: 'detached' });
  await page.getByRole('slider').fill('15');
  await page.waitForURL(/replay\/15\?as=spectator$/);
  await page.getByRole('link', { name: 'Replay move 12' }).click();
  await shows(page, 12);
  for (const [key, reached] of Object.entries({ ArrowLeft: 11, End: seq, Home: 0 })) {
    await page.keyboard.press(key);
    await shows(page, reached);
  }
  await page.getByText('The table is not laid yet').waitFor();
  await press(page, 'Play');
  await page.getByRole('toolbar', { name: 'Landscape' }).waitFor();
});

test('during play a replay offers no other seat’s eyes and no export, but has the chart and the luck', async () => {
  const { id, ada, address } = await underWay();
  const page = await visitAs(ada, `${address}/replay?as=1`);
  await page.getByText('Secret until the game is over').waitFor();
  assert.deepEqual(await page.getByLabel('Seen by').locator('option').allTextContents(), ['Ada', 'A spectator']);
  assert.equal(await buttonOf(page, 'Download the export').count(), 0);

  const [{ points }, { seats }] = [await call(`/games/${id}/scores`), await call(`/games/${id}/luck`)];
  const [first, second] = points.at(-1).scores;
  assert.equal(await page.locator('.chart').getAttribute('aria-label'), `Ada reaches ${first}, Ben reaches ${second}`);
  const luck = page.getByRole('region', { name: 'Luck' }).getByRole('row', { name: 'Ben' });
  assert.deepEqual((await luck.locator('td b').allTextContents()).map(Number), [seats[1].successes, seats[1].total]);
});
