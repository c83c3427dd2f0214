import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, gameOf, seatTwo } from './harness/api.js';
import { buttonOf, press, server, shows, visit, visitAs } from './harness/site.js';

/** The seed's game opens with a plain turn, not a storm. */
const begin = (settings = {}) => seatTwo({ title: 'dragonwood', ...settings }, 2);
const reload = /** @type {const} */ ({ type: 'reload' });

test('a page reconnects after a restart, and marks what has happened since the last move', async () => {
  const table = await begin();
  const page = await visitAs(table.ada, table.address);
  await press(page, 'Draw a card');
  await page.getByText('Waiting for Ben').waitFor();
  const lost = page.getByText('The connection is lost');
  await server.restart(() => lost.waitFor());
  const { event } = await table.act(table.ben, reload);
  await shows(page, event.seq);
  await lost.waitFor({ state: 'hidden' });
  assert.match((await page.locator('.unseen').textContent()) ?? '', new RegExp(`^${event.seq}Ben draws a card`));
  assert.equal(await page.locator('.status').textContent(), 'Your turn');
});

test('an action whose answer is lost is sent again, and plays once', async () => {
  const table = await begin();
  const { seq } = await gameOf(table.id);
  const page = await visitAs(table.ada, table.address);
  await buttonOf(page, 'Draw a card').waitFor();
  await page.route('**/actions', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  const [again] = await Promise.all([
    page.waitForResponse((response) => response.request().method() === 'POST'),
    buttonOf(page, 'Draw a card').dblclick(),
  ]);
  assert.deepEqual([again.status(), (await gameOf(table.id)).seq], [200, seq + 1]);
});

test('an action that the game has overtaken is explained, and the page catches up', async () => {
  const table = await begin();
  const page = await visitAs(table.ada, '/#/');
  await page.route('**/games/*/stream*', () => {});
  await page.goto(table.address);
  await buttonOf(page, 'Draw a card').waitFor();
  const { event } = await table.act(table.ada, reload);
  await press(page, 'Draw a card');
  await page.getByText('The game had moved on').waitFor();
  await shows(page, event.seq);
});

test('a run of events is shown one by one to a spectator, who sees no hand', async () => {
  const table = await begin();
  const { seq } = await gameOf(table.id);
  const page = await visit(table.address, { reducedMotion: 'no-preference' });
  await shows(page, seq);
  const seen = await page.locator('[data-seq]').evaluateHandle((root) => {
    const moments = new Set();
    new MutationObserver(() => moments.add(Number(root.dataset.seq))).observe(root, { attributeFilter: ['data-seq'] });
    return moments;
  });
  for (const player of [table.ada, table.ben, table.ada]) await table.act(player, reload);
  await shows(page, seq + 3);
  assert.deepEqual(await seen.evaluate((moments, first) => [...moments].filter((it) => it > first), seq), [seq + 1, seq + 2, seq + 3]);
  assert.equal(await page.locator('.card').count(), 0);
});

test('the clock counts down, and the rules in force are a click away', async () => {
  const table = await begin({ ruleset: 'rulebook', clock: { turn_seconds: 600 } });
  const page = await visitAs(table.ada, table.address);
  const clock = page.getByRole('timer').first();
  const first = (await clock.textContent()) ?? '';
  assert.match(first, /^(10:0|\d:\d)\d left$/);
  await clock.filter({ hasNotText: first }).waitFor();

  await press(page, 'Rules');
  await page.getByRole('dialog').getByText('As published').waitFor();
  const [rules] = await Promise.all([page.waitForEvent('popup'), page.getByText('The full rules').click()]);
  await rules.getByRole('heading', { name: 'Captures' }).waitFor();
});

test('a resignation ends the game on both pages, and a rematch brings both to a new one', async () => {
  const table = await begin();
  const [ada, ben] = [await visitAs(table.ada, table.address), await visitAs(table.ben, table.address)];
  await press(ada, 'Resign');
  await press(ada.getByRole('dialog'), 'Resign');
  await ben.getByRole('heading', { name: 'You win!' }).waitFor();
  await ada.getByRole('heading', { name: 'Ben wins' }).waitFor();
  await press(ben, 'Rematch');
  await ben.getByRole('heading', { name: 'Taking seats' }).waitFor();
  await press(ada, 'Rematch');
  for (const page of [ada, ben]) await buttonOf(page, 'Resign').waitFor();
  const { games: [next] } = await call('/me/games', table.ada);
  assert.deepEqual([next.rematch_of, next.status], [table.id, 'playing']);
});
