import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, register, seatTwo } from './harness/api.js';
import { PHONE, assertWellDrawn, beside, press, visit, visitAs } from './harness/site.js';

/** @import { Locator, Page } from 'playwright-core' */

test('an invite link lets a newcomer into a private game, and both can then play', async () => {
  const ada = await register('Ada');
  const { id } = await call('/games', ada, { title: 'adventure_land', visibility: 'private', first_seat: 1 });
  const host = await visitAs(ada, `/#/games/${id}`);
  const stranger = await visit(`/#/games/${id}`);
  await stranger.getByRole('heading', { name: 'Lost in the fog' }).waitFor();

  const guest = await visit(await host.getByLabel('Invite link').inputValue());
  await guest.getByLabel('Your name').fill('Ben');
  await press(guest, 'Take a seat');
  await host.getByText('Waiting for Ben').waitFor();
  await guest.getByText('one of your parties').waitFor();
});

test('a newcomer who is typing their name keeps the keyboard when someone else takes a seat', async () => {
  const { id } = await call('/games', await register('Ada'), { title: 'dragonwood', seats: 3, auto_start: false });
  const guest = await visit(`/#/games/${id}`);
  await guest.getByLabel('Your name').fill('Be');
  await call(`/games/${id}/join`, await register('Cy'), {});
  await guest.getByRole('link', { name: 'Cy' }).waitFor();
  await guest.keyboard.type('n\n');
  await guest.getByRole('link', { name: 'Ben Seat 2, you' }).waitFor();
});

test('the lobby offers open tables, and the inbox fills as games come to wait', async () => {
  const [ada, ben] = [await register('Ada'), await register('Benedict')];
  // A `house` game can open with a storm, which waits on both seats.
  const { id } = await call('/games', ben, { title: 'dragonwood', ruleset: 'rulebook', first_seat: 0 });
  const page = await visitAs(ada, '/#/');
  await page.getByRole('region', { name: 'Open tables' }).getByText('Benedict').click();
  await press(page, 'Take a seat');
  await page.getByText('Waiting for Benedict').waitFor();
  await page.getByRole('link', { name: 'Lobby' }).click();
  await page.getByRole('region', { name: 'Your games' }).getByText('In play').waitFor();

  await call(`/games/${id}/resign`, ben, {});
  await call('/games', ben, { title: 'adventure_land', reserved: [{ seat: 1, player: ada.id }] });
  const inbox = page.getByRole('region', { name: 'Waiting for you' });
  await inbox.getByText('You are invited').waitFor();
  assert.equal(await page.title(), '(1) Fogwood');
  await inbox.getByRole('link').click();
  await press(page, 'Decline');
  await page.waitForFunction(() => document.title === 'Fogwood');
});

test('a name stays text, and every page fits a phone however long it is', async () => {
  const name = `<img src=x onerror=alert(1)>${'W'.repeat(36)}`;
  const player = await register(name);
  const page = await visitAs(player, '/#/', PHONE);
  const create = (/** @type {object} */ settings) => call('/games', player, { clock: { turn_seconds: 600 }, ...settings });
  const [open, live] = [await create({ title: 'dragonwood' }), await create({ title: 'adventure_land', bots: ['random'] })];
  const over = await create({ title: 'dragonwood', bots: ['random'] });
  await call(`/games/${over.id}/resign`, player, {});
  for (const path of ['games', `games/${open.id}`, `games/${live.id}`, `games/${over.id}`, `games/${over.id}/replay`, '']) {
    await page.goto(`/#/${path}`);
    await page.reload();
    await page.locator('main bdi').getByText(name).first().waitFor();
    assert.equal(await page.locator('main img:not(.home > img)').count(), 0);
    await assertWellDrawn(page);
  }
  for (const address of ['/#/new', '/#/settings', '/rules/dragonwood', '/rules/adventure_land', '/rules/chance']) {
    await page.goto(address);
    await page.getByRole('heading', { level: 1 }).waitFor();
    await assertWellDrawn(page);
  }
});

/** @param {Page} page @param {string} name */
const region = (page, name) => page.getByRole('region', { name });
/** @param {Page | Locator} scope @param {{id: string}} game */
const lineOf = (scope, { id }) => scope.locator(`a[href="#/games/${id}"]`);
const QUIET = { title: 'dragonwood', ruleset: 'rulebook', first_seat: 0 };

test('a crowd of one’s own games hides neither an old game nor other people’s', async () => {
  const [old, other] = [await seatTwo(QUIET), await seatTwo(QUIET)];
  const open = await call('/games', other.ada, QUIET);
  await Promise.all(Array.from({ length: 60 }, (_, i) => call('/games', old.ben, { ...QUIET, bots: i % 2 ? ['random'] : [] })));
  const page = await visitAs(old.ben, '/#/');
  await press(region(page, 'Your games'), 'Show all 31');
  await lineOf(region(page, 'Your games'), old).waitFor();
  await lineOf(region(page, 'Open tables'), open).waitFor();
  await lineOf(region(page, 'Watch a game'), other).waitFor();
});

test('a page that opens in a hidden tab lists its games', async () => {
  const table = await seatTwo(QUIET);
  const page = await visitAs(table.ben, '/#/new');
  await page.addInitScript(() => Object.defineProperty(document, 'hidden', { value: true }));
  await page.goto('/#/');
  await page.reload();
  await lineOf(region(page, 'Your games'), table).waitFor();
});

test('“Your turn” comes and goes in every window as moves are made elsewhere', async () => {
  const table = await seatTwo(QUIET);
  const home = await visitAs(table.ada, '/#/');
  const archive = await beside(home, `/#/games?player=${table.ada.id}`);
  for (const [player, words, title] of /** @type {const} */ ([[table.ada, 'Your turn', '(1) Fogwood'], [table.ben, 'In play', 'Fogwood'], [table.ada, 'Your turn', '(1) Fogwood']])) {
    for (const page of [home, archive]) {
      await lineOf(page, table).getByText(words).waitFor();
      assert.equal(await page.title(), title);
    }
    await table.act(player, { type: 'reload' });
  }
  await call(`/games/${table.id}/resign`, table.ben, {});
  await lineOf(home, table).getByText('You won').waitFor();
});

test('the archive finds a player by name, asks between namesakes, and keeps them as other filters change', async () => {
  const [quin, twin, host] = [await register('Quin'), await register('Quin'), await register('Hostess')];
  const [over, open] = [await call('/games', quin, { ...QUIET, bots: ['random'] }), await call('/games', quin, QUIET)];
  await call(`/games/${over.id}/resign`, quin, {});
  await call(`/games/${open.id}/join`, host, {});
  await call('/games', twin, QUIET);
  const page = await visit('/#/games');
  const search = async (/** @type {string} */ name) => {
    await page.getByLabel('Player', { exact: true }).fill(name);
    await page.keyboard.press('Enter');
  };
  /** @param {{id: string}[]} games */
  const lists = (...games) => page.waitForFunction((links) =>
    [...document.querySelectorAll('.game-line')].map((line) => line.getAttribute('href')).join() === links, games.map(({ id }) => `#/games/${id}`).join());

  await search('Zebedee');
  await page.getByText('Nobody called Zebedee').waitFor();
  assert.equal(await page.locator('.game-line:visible').count(), 0);
  await page.getByLabel('Player', { exact: true }).fill('hostes');
  await page.getByRole('combobox', { name: 'Game' }).selectOption('dragonwood');
  await lists(open);
  await search('quin');
  await page.getByRole('button', { name: /Quin With .Hostess/ }).click();
  await lists(open, over);
  await page.getByLabel('Status').selectOption('finished');
  await lists(over);
  await page.reload();
  await lists(over);
  assert.equal(await page.getByLabel('Player', { exact: true }).inputValue(), 'Quin');
});

test('one’s own games in the archive include those that one only hosts', async () => {
  const ada = await register('Ada');
  const game = await call('/games', ada, { ...QUIET, host_plays: false });
  const page = await visitAs(ada, '/#/games');
  await press(page, 'Mine');
  await page.waitForURL(`**?player=${ada.id}`);
  await lineOf(page, game).waitFor();
  assert.equal(await page.locator('.game-line').count(), 1);
});
