// Standing orders, given, followed and cancelled through the page.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, assertTouchable } from './harness/access.js';
import { call, gameOf, seatTwo } from './harness/api.js';
import { startProxy } from './harness/proxy.js';
import { PHONE, assertWellDrawn, buttonOf, keyTo, press, shows, visitAs } from './harness/site.js';
import { actionsOfAda, confirmButton, landOf, passing, says, spot } from './harness/table.js';

/** @import { Page } from 'playwright-core' */
/** @typedef {Awaited<ReturnType<typeof seatTwo>>} Table */

const reload = /** @type {const} */ ({ type: 'reload' });

/** @param {Table} table */
const ordersOf = ({ id, ada }) => call(`/games/${id}/orders`, ada);

/** @param {Page} page */
const limitOf = (page) => page.getByLabel('How long to keep drawing');

/** Plays for Ben until the game waits on Ada. @param {Table} table */
const untilAdaIsCalled = (table) =>
  table.playUntil(() => true, (offers) => offers.find(({ action }) => action.type === 'reload') ?? passing(offers));

test('one control keeps drawing until a 60% attack, and says why it stopped', async () => {
  const table = await seatTwo({ title: 'dragonwood', ruleset: 'rulebook', first_seat: 1 }, 38);
  const page = await visitAs(table.ada, table.address, PHONE);
  await press(page, 'Keep drawing');
  await says(page, 'Draw until I have a 60% attack');
  await assertWellDrawn(page);
  await assertTouchable(page);
  await assertAccessible(page);
  await press(page, 'Order');
  await says(page, 'Your orders: keep drawing until you have a 60% attack, for up to 4 more cards.');
  assert.equal((await ordersOf(table)).until_odds, 0.6);

  await untilAdaIsCalled(table);
  await page.getByText('Your orders stopped: you have an 86% attack.').waitFor();
  assert.deepEqual(await actionsOfAda(table.id), [reload]);
  await press(page, 'OK');
  await press(page, 'Keep drawing');
  await says(page, 'You already have');
  assert.equal(await confirmButton(page).getAttribute('aria-disabled'), 'true');
});

test('a set number of cards is drawn, and is among what the player has missed', async () => {
  const table = await seatTwo({ title: 'dragonwood', ruleset: 'rulebook', first_seat: 1 }, 38);
  for (const player of [table.ben, table.ada]) await table.act(player, reload);
  const page = await visitAs(table.ada, table.address);
  await keyTo(page, buttonOf(page, 'Keep drawing'));
  await limitOf(page).selectOption({ label: '2 cards' });
  await press(page, 'Order');
  await says(page, 'Your orders: draw 2 more cards.');
  await table.act(table.ben, reload);
  await says(page, 'Your orders: draw 1 more card.');

  const { game } = await untilAdaIsCalled(table);
  await page.reload();
  await shows(page, game.seq);
  await page.getByText('You have no orders left to play.').waitFor();
  assert.deepEqual(await actionsOfAda(table.id), [reload, reload, reload]);
  assert.equal(await page.locator('.news .recent', { hasText: 'You drew' }).count(), 3);
  await press(page, 'Story');
  assert.equal(await page.locator('.unseen ~ li', { hasText: /(Ada|You) draws?/ }).count(), 2);
});

test('orders outlast a reload, and once cancelled play nothing', async () => {
  const table = await seatTwo({ title: 'dragonwood', ruleset: 'rulebook', first_seat: 1 }, 3);
  const page = await visitAs(table.ada, table.address);
  await press(page, 'Keep drawing');
  await limitOf(page).selectOption({ label: 'Until 100%' });
  await press(page, 'Order');
  await says(page, 'Your orders');
  await page.reload();
  await says(page, 'until you have a 100% attack');
  await press(page, 'Cancel orders');
  await buttonOf(page, 'Keep drawing').waitFor();
  await table.act(table.ben, reload);
  await says(page, 'Your turn');
  assert.deepEqual(await actionsOfAda(table.id), []);
});

test('orders whose answer is lost are played once', async (t) => {
  const [table, proxy] = [await seatTwo({ title: 'dragonwood', ruleset: 'rulebook' }, 3), await startProxy(t)];
  const page = await visitAs(table.ada, table.address, { baseURL: proxy.baseURL });
  let puts = 0;
  proxy.gate = ({ method }, response) => {
    if (method === 'PUT' && ++puts === 1) response.writeHead = () => response.destroy();
  };
  await press(page, 'Keep drawing');
  await limitOf(page).selectOption({ label: '2 cards' });
  await press(page, 'Order');
  await says(page, 'Your orders: draw 1 more card.');
  assert.deepEqual([puts, await actionsOfAda(table.id), (await ordersOf(table)).actions], [2, [reload], [reload]]);
});

test('moves are planned on the map ahead of a turn, and played when it comes', async () => {
  const table = await seatTwo({ title: 'adventure_land', ruleset: 'rulebook', first_seat: 1 }, 5);
  const page = await visitAs(table.ada, table.address, PHONE);
  await press(page, 'Plan moves');
  for (const space of ['west-3', 'A3', 'A3', 'B3']) await spot(page, space).click();
  await says(page, 'west-3 to A3, A3 to B3.');
  await press(page, 'Undo');
  await says(page, 'Order 1 move');
  for (const space of ['A3', 'A4']) await spot(page, space).click();
  await assertWellDrawn(page);
  await assertAccessible(page);
  await press(page, 'Order');
  await says(page, 'Your orders: move west-3 to A3, A3 to A4.');
  assert.equal(await page.locator('.ahead .plan').count(), 2);

  await untilAdaIsCalled(table);
  await page.getByText('You have no orders left to play.').waitFor();
  assert.deepEqual(await actionsOfAda(table.id), [{ type: 'move', from: 'west-3', to: 'A3' }, { type: 'move', from: 'A3', to: 'A4' }]);
});

test('a plan offers the moves that the rules allow', async () => {
  const table = await seatTwo({ title: 'adventure_land', ruleset: 'house' }, 5);
  const { game, offers } = await table.playUntil((_, it) => landOf(it).turn.number > 12 && landOf(it).phase === 'move');
  // The same position, shown to Ada as if the turn were Ben's.
  const page = await visitAs(table.ada, '/#/');
  await page.route(`**/v1/games/${table.id}?*`, (route) => route.fulfill({ json: { ...game, actions: [], waiting_on: [1] } }));
  await page.goto(table.address);
  await press(page, 'Plan moves');
  const keysOf = (/** @type {string} */ role) => page.locator(`.spots .${role}`).evaluateAll((all) => all.map((it) => it.getAttribute('data-key') ?? ''));
  const planned = [];
  for (const from of await keysOf('origin')) {
    await spot(page, from).click();
    await says(page, `The party at ${from}.`);
    planned.push(...(await keysOf('destination')).map((to) => `${from} ${to}`));
  }
  assert.deepEqual(planned.sort(), offers.flatMap(({ action }) => (action.type === 'move' ? [`${action.from} ${action.to}`] : [])).sort());
});

test('a move whose cell has been taken stops the orders, and the page says so', async () => {
  const table = await seatTwo({ title: 'adventure_land', ruleset: 'rulebook', first_seat: 1 }, 5);
  const step = /** @type {const} */ ({ type: 'move', from: 'west-3', to: 'A3' });
  await call(`/games/${table.id}/orders`, table.ada, { actions: [step] }, 'PUT');
  const page = await visitAs(table.ada, table.address);
  await says(page, 'Your orders: move west-3 to A3.');
  await table.act(table.ben, step);
  await untilAdaIsCalled(table);
  await page.getByText('Your orders stopped: the way from west-3 to A3 is blocked.').waitFor();
  assert.equal((await gameOf(table.id, table.ada)).last_action_seq, null);
});
