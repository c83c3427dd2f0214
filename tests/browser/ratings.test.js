import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertUsable } from './harness/access.js';
import { PASSWORD, call, gameOf, register, registerAccount } from './harness/api.js';
import { PHONE, buttonOf, downloadBy, fillIn, gameOn, press, visit, visitAs } from './harness/site.js';

/** @import { Schemas } from '../../api/web/js/types.js' */

const RATED = { rated: true, clock: { turn_seconds: 600 } };

test('ticking Rated leads to a game that can be rated, a guest joins it by making an account, and the results show the changes', async () => {
  const ada = await registerAccount('Ada', 'ada');
  const page = await visitAs(ada, '/#/new?title=dragonwood&friends=1');
  await page.getByLabel(/^First to play/).selectOption('1');
  await page.getByLabel('Dragon spell').check();
  await fillIn(page, { Seed: 'ab'.repeat(32), 'Lowest rating': '1400', 'Highest rating': '1600' });
  await page.getByLabel('Rated', { exact: true }).check();
  await page.getByLabel('Rated', { exact: true }).uncheck();
  assert.deepEqual([await page.getByLabel('Seed').inputValue(), await page.getByLabel(/^Visibility/).inputValue()], ['ab'.repeat(32), 'private']);
  await page.getByLabel('Rated', { exact: true }).check();
  await press(page, 'Create the game');
  const id = await gameOn(page);
  const made = await gameOf(id);
  assert.deepEqual([made.rated, made.rating_range, made.clock?.turn_seconds], [true, { min: 1400, max: 1600 }, 300]);

  const guest = await visitAs(await register('Ben'), '/#/', PHONE);
  await guest.getByRole('link', { name: /Dragonwood Rated.*ratings of 1400 to 1600/ }).click();
  await guest.getByText(/^Rated: .* Open to ratings of 1400 to 1600\.$/).waitFor();
  await press(guest, 'Take a seat');
  await fillIn(guest, { Handle: 'ben', Password: PASSWORD });
  await assertUsable(guest);
  await press(guest, 'Create my account');
  await press(guest, 'I have kept it');
  await guest.getByText('The result counts for the players’ ratings').waitFor();

  await press(page, 'Resign');
  await press(page.getByRole('dialog'), 'Resign');
  const row = guest.getByRole('row', { name: /^Rating.*provisional/ });
  await row.waitFor();
  const [lost = NaN, won = NaN] = (await gameOf(id)).rating_changes?.map(({ after }) => Math.round(after)) ?? [];
  assert.deepEqual(await row.getByRole('cell').allTextContents(),
    [`+${won - 1500}1500 to ${won}, provisional`, `−${1500 - lost}1500 to ${lost}, provisional`]);
  await guest.getByText('This browser checked').waitFor();
  await assertUsable(guest);
});

test('a refusal for a rating or for a guest is in plain words', async () => {
  const [cy, di, guest] = [await registerAccount('Cy', 'cyril'), await registerAccount('Di', 'diana'), await register('Ed')];
  const { id } = await call('/games', cy, { title: 'dragonwood', rating_range: { min: 1800 } });
  const page = await visitAs(di, `/#/games/${id}`);
  await press(page, 'Take a seat');
  await page.getByText('This asks for a rating of at least 1800, and yours is 1500.').waitFor();
  await page.goto(`/#/new?rated=1&opponent=${guest.id}`);
  await press(page, 'Create the game');
  await page.locator('.field', { hasText: 'Seat 1' }).getByText('only for players with an account').waitFor();
});

test('a leaderboard lists people and programs apart, and leads to a profile’s chart and to the rated games', async () => {
  const flo = await registerAccount('<b>Flo</b>', 'flo');
  const ids = [];
  for (const bot of ['random', 'greedy']) {
    const { id } = await call('/games', flo, { title: 'adventure_land', bots: [bot], ...RATED });
    await call(`/games/${id}/resign`, flo, {});
    ids.push(id);
  }
  const page = await visit(`/#/games/${ids.at(-1)}`, PHONE);
  await page.getByRole('row', { name: /^Rating.*provisional/ }).waitFor();
  /** @type {Schemas['Profile']} */
  const { ratings } = await call(`/players/${flo.id}`);
  const [first, second] = ratings[0]?.history.map(({ rating }) => Math.round(rating)) ?? [];

  await page.goto('/#/');
  await page.getByRole('link', { name: 'Leaderboards' }).click();
  await page.getByRole('link', { name: 'Adventure Land' }).click();
  const people = page.getByRole('region', { name: 'People' });
  await people.getByRole('row', { name: `1 <b>Flo</b> @flo ${second}` }).waitFor();
  assert.deepEqual(await page.getByRole('region', { name: 'Programs' }).locator('bdi').allTextContents(), ['Random bot', 'Greedy bot']);
  assert.deepEqual((await downloadBy(page, 'Download the rated games')).trim().split('\n').map((line) => JSON.parse(line).id), ids);
  await assertUsable(page);

  await people.getByRole('link').click();
  await page.getByRole('img', { name: `over 2 games: from ${first} to ${second}` }).waitFor();
  await page.getByText('Game by game').click();
  await assertUsable(page);
  await page.getByRole('row', { name: String(first) }).getByRole('link').click();
  assert.equal(await gameOn(page), ids[0]);
  await buttonOf(page, 'Play from here').waitFor();
});
