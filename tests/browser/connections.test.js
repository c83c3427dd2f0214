import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { call, gameOf, register, seatTwo } from './harness/api.js';
import { fail, startProxy } from './harness/proxy.js';
import { beside, press, shows, visit, visitAs } from './harness/site.js';

const QUIET = { title: 'dragonwood', ruleset: 'rulebook', first_seat: 0 };
/** With this seed the bot draws a card. A capture could bring a storm, in which it would move again. */
const AGAINST_BOT = { ...QUIET, bots: ['greedy'], seed: '2'.padStart(64, '0') };
const action = { type: 'reload' };

test('seven visible windows follow their games, with one inbox stream and no replays', async (t) => {
  const [proxy, ada, watched] = [await startProxy(t), await register('Ada'), await seatTwo(QUIET)];
  /** @type {string[]} */
  const asked = [];
  const inboxStreams = new Set();
  proxy.gate = ({ url = '' }, response) => {
    asked.push(url);
    if (!url.startsWith('/v1/me/stream')) return;
    inboxStreams.add(response);
    response.on('close', () => inboxStreams.delete(response));
  };
  const first = await visitAs(ada, './#/games', { baseURL: proxy.baseURL });
  const windows = [];
  for (let i = 0; i < 7; i++) {
    const { id, seq } = await (i < 6 ? call('/games', ada, AGAINST_BOT) : gameOf(watched.id));
    const page = await beside(first, `./#/games/${id}`);
    await shows(page, seq);
    windows.push({ page, id, player: i < 6 ? ada : watched.ada });
  }
  // The window that reads the inbox's stream goes, and then one that holds a game's.
  await first.close();
  await windows.shift()?.page.close();
  for (const { page, id, player } of windows) {
    await call(`/games/${id}/actions`, player, { action });
    const { seq } = await (player === ada ? call(`/games/${id}/actions?wait=60`, ada) : gameOf(id));
    await shows(page, seq);
  }
  await call('/games', ada, AGAINST_BOT);
  for (const { page } of windows) await page.waitForFunction(() => document.title.startsWith('(7)'));
  // A stream that a window gave up just as it opened can stay connected for five seconds.
  const signal = AbortSignal.timeout(30_000);
  while (inboxStreams.size > 1) await Promise.race([...inboxStreams].map((stream) => once(stream, 'close', { signal })));
  assert.equal(inboxStreams.size, 1);
  assert.deepEqual(asked.filter((url) => url.startsWith('/v1/') && url.includes('/replay')), []);
});

test('a game is followed through 500s and cut connections, with each event once and in order', async (t) => {
  const [proxy, table] = [await startProxy(t), await seatTwo(QUIET)];
  const { seq } = await gameOf(table.id);
  const page = await visit('./#/sign-in', { baseURL: proxy.baseURL });
  const heard = await page.evaluateHandle(async ([module, id, after]) => {
    /** @type {unknown[]} */
    const heard = [];
    /** @param {unknown} it */
    const note = (it) => heard.push(it);
    const onMoment = (/** @type {any} */ { event, game }) => note([event.seq, game.seq]);
    (await import(module)).followGame({ id }, after, new AbortController().signal, { onMoment, onConnection: note, onLost: note });
    return heard;
  }, /** @type {const} */ ([`${proxy.baseURL}assets/js/api/following.js`, table.id, seq]));
  const hears = (/** @type {number} */ count) => page.waitForFunction(([heard, count]) => heard.length >= count, /** @type {const} */ ([heard, count]));

  await call(`/games/${table.id}/actions`, table.ada, { action });
  await hears(1);
  proxy.gate = (_, response) => fail(response);
  proxy.cut();
  await hears(2);
  for (const player of [table.ben, table.ada]) await call(`/games/${table.id}/actions`, player, { action });
  proxy.gate = () => {};
  await hears(5);
  assert.deepEqual(await heard.jsonValue(), [[seq + 1, seq + 1], false, true, [seq + 2, seq + 2], [seq + 3, seq + 3]]);
});

test('every page opens when the first try at each of its requests gets a 500', async (t) => {
  const [proxy, table] = [await startProxy(t), await seatTwo(QUIET)];
  const failed = new Set();
  proxy.gate = ({ method, url = '' }, response) => {
    if (!/^\/v1\/|marks\.svg$/.test(url) || failed.has(method + url)) return;
    failed.add(method + url);
    fail(response);
  };
  const page = await visitAs(table.ben, './', { baseURL: proxy.baseURL });
  for (const [address, text] of /** @type {const} */ ([['', 'All your games'], ['games', 'Ada, Ben'], ['settings', 'This device'], ['new', 'Start when full']])) {
    await page.goto(`./#/${address}`);
    await page.getByText(text).first().waitFor();
  }
  await press(page, 'Create the game');
  await page.getByLabel('Invite link').waitFor();
  assert.equal((await call('/me/games', table.ben)).games.length, 2);
});

test('while the server only fails, no list claims to be empty, and the pages come back by themselves', async (t) => {
  const [proxy, table] = [await startProxy(t), await seatTwo(QUIET)];
  const home = await visitAs(table.ben, './#/new', { baseURL: proxy.baseURL });
  await home.getByText('Start when full').waitFor();
  await home.clock.install();
  proxy.gate = ({ url }, response) => url?.startsWith('/v1/') && fail(response);
  /** Hurries the pauses between retries. @param {import('playwright-core').Locator} sight */
  async function until(sight) {
    for (let seconds = 0; !(await sight.isVisible()); seconds++) {
      assert.ok(seconds < 2000, `${sight} never showed`);
      await home.clock.runFor(1000);
    }
  }
  await home.goto('./#/');
  for (const name of ['Your games', 'Open tables', 'Watch a game']) {
    await until(home.getByRole('region', { name }).getByText('This list did not load. The server had a problem.'));
  }
  await home.goto('./#/settings');
  await until(home.getByText('This page will keep trying'));
  proxy.gate = () => {};
  await until(home.getByText('This device'));
});
