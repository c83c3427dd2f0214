import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, gameOf, register } from './harness/api.js';
import { buttonOf, gameOn, keyTo, tabTo, visit, visitAs } from './harness/site.js';

/** @import { Locator, Page } from 'playwright-core' */

/** The focus comes to rest on `target`, where it can be seen. @param {Locator} target */
async function assertFocused(target) {
  await target.and(target.page().locator(':focus-visible')).waitFor();
  assert.notEqual(await target.evaluate((element) => getComputedStyle(element).outlineStyle), 'none');
}

/** @param {Page} page @param {string} name */
const linkOf = (page, name) => page.getByRole('link', { name, exact: true });

/** Tabs on to a field, and types there. @param {Locator} field @param {string} text */
async function typeIn(field, text) {
  await tabTo(field.page(), field);
  await assertFocused(field);
  await field.page().keyboard.type(text);
}

test('a newcomer sets up a game with the keyboard alone', async () => {
  const page = await visit('/#/');
  await keyTo(page, linkOf(page, 'New game'));
  await page.getByRole('heading', { name: 'New game' }).waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowRight');
  await assertFocused(page.getByRole('radio', { name: 'Adventure Land', checked: true }));
  await typeIn(page.getByLabel('Your name'), 'Ada');
  await typeIn(page.getByRole('combobox', { name: 'Seats' }), '3');
  await typeIn(page.getByRole('combobox', { name: 'Seat 1' }), 'Search');
  await keyTo(page, buttonOf(page, 'Create the game'));
  const { title, seats, players } = await gameOf(await gameOn(page));
  assert.deepEqual([title, seats, players.map(({ bot }) => bot)], ['adventure_land', 3, [null, 'search']]);
});

test('a list that grows takes the focus to its first new game', async () => {
  const [ada, ben] = [await register('Ada'), await register('Ben')];
  const invitation = { title: 'dragonwood', reserved: [{ seat: 1, player: ada.id }] };
  await Promise.all(Array.from({ length: 55 }, () => call('/games', ben, invitation)));
  const page = await visitAs(ada, '/#/');
  const lines = page.locator('.game-line');
  await keyTo(page, buttonOf(page, 'Show all 55'));
  await assertFocused(lines.nth(8));

  await page.goto(`/#/games?player=${ben.id}`);
  await buttonOf(page, 'Show more').waitFor();
  const shown = await lines.count();
  await keyTo(page, buttonOf(page, 'Show more'));
  await assertFocused(lines.nth(shown));
});

test('the keyboard makes a sign-in link, signs out and comes back, and dialogs give the focus back', async () => {
  const page = await visitAs(await register('Ada'), '/#/settings');
  await typeIn(page.getByLabel('Name of the new device'), 'Phone\n');
  await assertFocused(page.getByLabel('Sign-in link'));
  const link = await page.getByLabel('Sign-in link').inputValue();
  await page.keyboard.press('Escape');
  await assertFocused(page.getByLabel('Name of the new device'));

  await keyTo(page, buttonOf(page, 'Sign out'));
  await assertFocused(buttonOf(page, 'Cancel'));
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await assertFocused(buttonOf(page, 'Sign out'));
  await page.keyboard.press('Enter');
  await keyTo(page, buttonOf(page.getByRole('dialog'), 'Sign out'));

  await page.getByLabel('Your name').waitFor();
  await keyTo(page, linkOf(page, 'Sign in'));
  await assertFocused(page.getByLabel('Handle'));
  await typeIn(page.getByLabel('Sign-in link or token'), `${link}\n`);
  await page.getByText('Play on this device as').waitFor();
  await assertFocused(buttonOf(page, 'Sign in'));
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Welcome, Ada' }).waitFor();
});
