// The table fits every screen, and can be used by touch, by keyboard and with a screen reader.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, assertTouchable } from './harness/access.js';
import { call, gameOf, register, seatTwo } from './harness/api.js';
import { PHONE, assertWellDrawn, buttonOf, press, shows, visitAs } from './harness/site.js';
import { actionsOfAda, againstBots, armedForAFight, centreOf, playedOut, says, spot } from './harness/table.js';

/** @import { Page } from 'playwright-core' */

const SIZES = [{ width: 1366, height: 650 }, { width: 390, height: 720 }, { width: 844, height: 390 }];

/** What must be in view, and not under anything else, without scrolling. */
const ESSENTIALS = '.prompt :is(.status, .detail, button), .hand .card, .pack, .choice, .attack, .board, .notice button';

/** @param {Page} page */
async function assertFits(page) {
  for (const size of SIZES) {
    await page.setViewportSize(size);
    const lost = await page.locator(ESSENTIALS).evaluateAll((parts) => parts.filter((part) => {
      const { left, right, top, bottom, height } = part.getBoundingClientRect();
      return height > 0 && ![top + 2, bottom - 2].every((y) => part.contains(document.elementFromPoint((left + right) / 2, y)));
    }).map((part) => part.outerHTML.slice(0, 120)));
    const height = await page.evaluate(() => document.documentElement.scrollHeight);
    assert.deepEqual({ lost, height }, { lost: [], height: size.height }, `at ${size.width}×${size.height}`);
    await assertWellDrawn(page);
    await assertTouchable(page);
  }
}

/** @param {Page} page */
async function assertAccessibleInBothSchemes(page) {
  for (const colorScheme of /** @type {const} */ (['light', 'dark'])) {
    await page.emulateMedia({ colorScheme });
    await assertAccessible(page);
  }
}

/** @param {Page} page */
const focusOf = (page) => page.evaluate(() => document.activeElement?.getAttribute('data-key'));

/** @param {Page} page @param {string[]} keys */
async function type(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Presses Enter on the confirming button as a person who has read the prompt would, not as an echo. @param {Page} page */
async function confirmByKey(page) {
  assert.equal(await focusOf(page), 'confirm');
  await page.keyboard.press('Shift');
  await page.keyboard.press('Enter');
}

test('Dragonwood fits, with a full hand, a clock and a hint', async () => {
  const table = await seatTwo({ title: 'dragonwood', options: { dragon_spell: true }, clock: { turn_seconds: 86_400 } }, 2);
  await table.playUntil((_, { state }) => state?.title === 'dragonwood' && state.phase === 'turn' && state.players[0]?.hand_size === 9,
    (offers) => offers.find(({ action }) => action.type === 'reload') ?? offers[0]);
  const page = await visitAs(table.ada, table.address);
  await page.locator('.attack.open').first().click();
  await assertFits(page);
  await assertAccessibleInBothSchemes(page);
  await press(page, 'Menu');
  await press(page, 'Help');
  await assertAccessible(page);
});

test('Adventure Land fits with four seats, and its map zooms until the cells can be touched', async () => {
  const table = await againstBots({ title: 'adventure_land', ruleset: 'rulebook', seats: 4, bots: ['greedy', 'greedy', 'greedy'] });
  const page = await visitAs(table.ada, table.address, PHONE);
  for (const space of ['west-2', 'A2']) await spot(page, space).tap();
  await assertFits(page);
  await assertAccessibleInBothSchemes(page);

  const side = async () => (await spot(page, 'A2').boundingBox())?.width ?? 0;
  await buttonOf(page, 'Zoom in').tap();
  assert.ok((await side()) >= 44);
  await buttonOf(page, 'Zoom out').tap();
  const [before, { x, y }, input] = [await side(), await centreOf(spot(page, 'F5')), await page.context().newCDPSession(page)];
  for (const [type, apart] of /** @type {const} */ ([['touchStart', 40], ['touchMove', 60], ['touchMove', 80]])) {
    await input.send('Input.dispatchTouchEvent', { type, touchPoints: [{ x: x - apart, y }, { x: x + apart, y }] });
  }
  await input.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  assert.equal(Math.round((await side()) / before), 2);
  await says(page, 'Move from west-2 to A2');
});

test('both steps of a fight fit', async () => {
  const table = await armedForAFight();
  const page = await visitAs(table.ada, table.address);
  await page.locator('.choice').first().click();
  await assertFits(page);
  await table.act(table.ada, table.offers.findLast(({ action }) => action.type === 'fight' && action.swords.length === 1)?.action);
  await press(page, 'Give up');
  await assertFits(page);
  await assertAccessibleInBothSchemes(page);
});

test('the waiting room can be used by everyone', async () => {
  const ada = await register('Ada');
  const { id } = await call('/games', ada, { title: 'dragonwood', seats: 3 });
  const page = await visitAs(ada, `/#/games/${id}`, PHONE);
  await buttonOf(page, 'Add a bot').waitFor();
  await assertWellDrawn(page);
  await assertTouchable(page);
  await assertAccessibleInBothSchemes(page);
});

test('the results fit, and so do the replay and its luck table', async () => {
  const { ada, address } = await playedOut({ title: 'adventure_land' });
  const page = await visitAs(ada, address);
  await buttonOf(page, 'Rematch').waitFor();
  await assertFits(page);
  await assertAccessibleInBothSchemes(page);

  await page.setViewportSize(PHONE.viewport);
  await page.goto(`${address}/replay/30`);
  await shows(page, 30);
  assert.equal(await page.getByRole('region', { name: 'Luck' }).locator('.scrolls').evaluate((luck) => luck.scrollWidth - luck.clientWidth), 0);
  await assertTouchable(page);
  await assertAccessibleInBothSchemes(page);
});

test('in Dragonwood, Draw is three Tabs away, arrows cross the hand, and the focus outlasts a turn that is announced', async () => {
  const table = await seatTwo({ title: 'dragonwood', ruleset: 'rulebook' });
  const { seq } = await gameOf(table.id);
  const page = await visitAs(table.ada, table.address);
  await shows(page, seq);
  const cards = await page.locator('.hand .card').evaluateAll((cards) => cards.map(({ dataset }) => dataset.key));
  await type(page, 'Tab', 'Tab', 'ArrowRight', 'ArrowRight', 'Enter');
  assert.deepEqual([await focusOf(page), await page.locator('.hand [aria-pressed="true"]').getAttribute('data-key')], [cards[2], cards[2]]);
  await type(page, 'Tab', 'Enter');
  await confirmByKey(page);
  await page.getByRole('status').getByText('Waiting for Ben').waitFor();
  await table.act(table.ben, { type: 'reload' });
  await page.getByRole('status').getByText('Your turn').waitFor();
  await page.getByRole('log').getByText('Ben draws').waitFor({ state: 'attached' });
  assert.equal(await focusOf(page), 'Draw a card');
});

test('in Adventure Land, arrows cross the map, Page Down visits what is lit, and Escape clears', async () => {
  const table = await seatTwo({ title: 'adventure_land' });
  const { seq } = await gameOf(table.id);
  const page = await visitAs(table.ada, table.address);
  await shows(page, seq);
  await type(page, 'Tab', 'ArrowRight', 'Enter', 'PageDown', 'PageDown', 'Enter');
  await says(page, 'Move from north-B to B2');
  await type(page, 'Escape');
  assert.deepEqual([await focusOf(page), await page.locator('.destination').count()], ['B2', 0]);
  await type(page, 'ArrowLeft', 'ArrowLeft', 'Enter', 'ArrowRight', 'Enter');
  await confirmByKey(page);
  await shows(page, seq + 1);
  assert.deepEqual([await actionsOfAda(table.id), await focusOf(page)], [[{ type: 'move', from: 'west-2', to: 'A2' }], 'A2']);
});

test('a fight takes the keyboard through its steps, and gives it back to the map', async () => {
  const table = await armedForAFight();
  const page = await visitAs(table.ada, table.address);
  await shows(page, table.game.seq);
  await type(page, 'Tab', 'Tab', 'End', 'Enter');
  await confirmByKey(page);
  await says(page, /You are \d+ short/);
  assert.equal(await focusOf(page), 'Win now');
  await type(page, 'Shift', 'Enter');
  await confirmByKey(page);
  await page.locator('[role="gridcell"]:focus').waitFor();
});

test('hints come one at a time, stay dismissed, and can be turned off', async () => {
  const table = await againstBots({ title: 'dragonwood', ruleset: 'rulebook' });
  const page = await visitAs(table.ada, table.address);
  const hint = page.getByRole('note');
  await hint.getByText('Capture creatures').waitFor();
  await press(page, 'Got it');
  await page.reload();
  await hint.getByText('An attack rolls a die').waitFor();
  await press(page, 'Help');
  await page.getByLabel('Show hints as I play').uncheck();
  await press(page, 'Close');
  assert.equal(await hint.count(), 0);
});
