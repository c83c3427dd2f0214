import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, gameOf, register, seatTwo } from './harness/api.js';
import { PHONE, assertWellDrawn, gameOn, press, visit, visitAs } from './harness/site.js';

test('the form sends every setting, and the rules in force repeat them', async () => {
  const [ada, ben] = [await register('Ada'), await register('Ben')];
  const page = await visitAs(ada, '/#/new?title=dragonwood');
  /** @param {string} label */
  const control = (label) => page.getByLabel(new RegExp(`^${label}`)).first();
  const choices = { Rules: 'rulebook', Seats: '3', 'First to play': '2', 'Seat 0': 'reserved', 'Seat 2': 'random', Visibility: 'private' };
  await control('I am playing').uncheck();
  for (const [label, value] of Object.entries(choices)) await control(label).selectOption(value);
  const typed = { 'Boxed cards': '20', 'Deck passes': '1', 'Player id for seat 0': ben.id, 'Time for a turn': '2', Seed: 'ab'.repeat(32) };
  for (const [label, value] of Object.entries(typed)) await control(label).fill(value);
  await control('Unit of time').selectOption('hours');
  await control('When time runs out').selectOption('forfeit');
  await control('Dragon spell').check();
  await control('Start when full').uncheck();
  await press(page, 'Create the game');

  const game = await gameOf(await gameOn(page), ada);
  assert.deepEqual(game, {
    ...game,
    ruleset: 'rulebook', seats: 3, first_seat: 2, host_plays: false, visibility: 'private', auto_start: false, seeded: true,
    options: { title: 'dragonwood', dragon_spell: true, boxed_cards: 20, deck_passes: 1 },
    clock: { turn_seconds: 7200, on_timeout: 'forfeit' },
    reserved: [{ seat: 0, player: ben.id }],
    bots: ['random'],
  });
  await page.getByText('2 hours a turn, after which the player resigns.').waitFor();

  await call(`/games/${game.id}/join`, ben, {});
  await press(page, 'Add a bot');
  await press(page, 'Start the game');
  await page.getByRole('list', { name: 'Landscape' }).waitFor();
});

test('a map that breaks the rules is refused in the server’s words, and the form is kept', async () => {
  const page = await visitAs(await register('Ada'), '/#/new?title=adventure_land');
  await page.getByText('Change the map').click();
  await page.locator('textarea').fill('FFF');
  await press(page, 'Create the game');
  await page.getByText('a map has 10 rows, not 1').waitFor();
  assert.equal(await page.locator('textarea').inputValue(), 'FFF');
});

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
  await guest.getByText('Pick one of your parties').waitFor();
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
    assert.equal(await page.locator('main img').count(), 0);
    await assertWellDrawn(page);
  }
  for (const address of ['/#/new', '/#/settings', '/rules/dragonwood', '/rules/adventure_land', '/rules/chance']) {
    await page.goto(address);
    await page.getByRole('heading', { level: 1 }).waitFor();
    await assertWellDrawn(page);
  }
});

test('the archive is filtered by status', async () => {
  const { id, ada } = await seatTwo({ title: 'dragonwood' });
  await call(`/games/${id}/resign`, ada, {});
  await call('/games', ada, { title: 'dragonwood' });
  const page = await visitAs(ada, `/#/games?player=${ada.id}`);
  await page.getByText('1 seat free').waitFor();
  await page.getByLabel('Status').selectOption('finished');
  await press(page, 'Filter');
  await page.getByText('1 seat free').waitFor({ state: 'detached' });
  assert.equal(await page.locator('.game-line').getAttribute('href'), `#/games/${id}`);
});
