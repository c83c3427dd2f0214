import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, gameOf, register } from './harness/api.js';
import { gameOn, press, visit, visitAs } from './harness/site.js';

/** @import { Page } from 'playwright-core' */

/** @param {Page} page */
const controlOf = (page) => (/** @type {string} */ label) => page.getByLabel(new RegExp(`^${label}`)).filter({ visible: true }).first();

/** The form says this of the field that has the focus. @param {Page} page @param {string} label @param {string} words */
async function assertFault(page, label, words) {
  const fault = page.getByRole('alert').getByText(words, { exact: true });
  await fault.waitFor();
  const field = controlOf(page)(label).and(page.locator(':focus'));
  assert.equal(await field.getAttribute('aria-describedby'), await fault.getAttribute('id'));
}

test('the form sends every setting, and the rules in force repeat them', async () => {
  const [ada, ben] = [await register('Ada'), await register('Ben')];
  const page = await visitAs(ada, '/#/new?title=dragonwood');
  const control = controlOf(page);
  const choices = { Rules: 'rulebook', Seats: '3', 'First to play': '2', 'Seat 0': 'reserved', 'Seat 2': 'random', Visibility: 'private' };
  await control('I am playing').uncheck();
  for (const [label, value] of Object.entries(choices)) await control(label).selectOption(value);
  const typed = { 'Boxed cards': '20', 'Deck passes': '1', 'Handle or player id for seat 0': ben.id, 'Time for a turn': '2', Seed: 'ab'.repeat(32) };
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
  await page.locator('.game').waitFor();
});

test('the form outlasts a change of title, seats each bot where it was put, and is sent by Enter', async () => {
  const page = await visit('/#/new');
  const control = controlOf(page);
  await control('Your name').fill('Ada');
  const choices = { Rules: 'rulebook', Seats: '4', 'Seat 1': 'search', 'Seat 3': 'random', Visibility: 'private' };
  for (const [label, value] of Object.entries(choices)) await control(label).selectOption(value);
  // Out of range, and about to be hidden.
  await control('Deck passes').fill('999');
  await control('Time for a turn').fill('5');
  await page.getByRole('radio', { name: 'Adventure Land' }).check();
  await control('Time for a turn').press('Enter');

  const id = await gameOn(page);
  const game = await gameOf(id, await page.evaluate(() => JSON.parse(localStorage['fogwood.session'])));
  assert.deepEqual([game.title, game.ruleset, game.visibility, game.clock?.turn_seconds], ['adventure_land', 'rulebook', 'private', 300]);
  assert.deepEqual(game.players.map(({ seat, bot }) => [seat, bot]), [[0, null], [1, 'search'], [3, 'random']]);
});

test('a refusal is put in plain words beside its field, and the form is kept', async () => {
  const ada = await register('Ada');
  const page = await visitAs(ada, '/#/new?title=adventure_land');
  const control = controlOf(page);
  await control('Seat 1').selectOption('reserved');
  for (const [id, words] of /** @type {const} */ ([
    ['Ben', 'Nobody has that handle. Ask for theirs, or leave the seat open and send them the invite link.'],
    [ada.id, 'That player already has a seat.'],
    ['00000000-0000-4000-8000-000000000000', 'No player has that id.'],
  ])) {
    await control('Handle or player id').fill(id);
    await page.keyboard.press('Enter');
    await assertFault(page, 'Handle or player id', words);
  }
  await control('Seat 1').selectOption('open');
  await page.getByText('Change the map').click();
  await page.locator('textarea').fill('FFF');
  await press(page, 'Create the game');
  await assertFault(page, 'Map', 'A map has 10 rows, not 1.');
  assert.equal(await page.locator('textarea').inputValue(), 'FFF');

  await page.goto('/#/settings');
  await control('Address').fill('ftp://127.0.0.1/');
  await page.keyboard.press('Enter');
  await assertFault(page, 'Address', 'Address must begin with https://.');
});

test('Enter gives a newcomer their name, or says what is wrong with it', async () => {
  const page = await visit('/#/');
  await page.getByLabel('Your name').fill('x'.repeat(70));
  await page.keyboard.press('Enter');
  await assertFault(page, 'Your name', 'Your name must have 1 to 64 characters, not 70.');
  await page.getByLabel('Your name').fill('Ada');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Welcome, Ada' }).waitFor();
  await page.getByRole('link', { name: 'Settings' }).waitFor();
  assert.equal(await page.locator(':focus').textContent(), 'Play a bot');
});
