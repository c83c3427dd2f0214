import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { assertAccessible } from './harness/access.js';
import { call, gameOf, register, seatTwo } from './harness/api.js';
import { loadDie, sealed } from './harness/forgery.js';
import { BINARY } from './harness/server.js';
import { beside, buttonOf, downloadBy, gameOn, press, shows, visit, visitAs } from './harness/site.js';
import { play } from './harness/table.js';

/** @import { Page } from 'playwright-core' */
/** @import { Offer } from '../../api/web/js/types.js' */

/** The types of a game's events that have entropy. @param {string} id */
const withEntropy = async (id) =>
  (await call(`/games/${id}/events`)).events.flatMap((/** @type {any} */ { type, entropy }) => (entropy ? [type] : []));

/** Waits until the browser has stored a receipt for an event. @param {Page} page @param {string} id @param {number} seq */
const keeps = (page, id, seq) => page.evaluate(async ({ id, seq, module }) => {
  const { keptOf } = await import(module);
  while (!(await keptOf(id)).receipts.some((/** @type {{seq: number}} */ it) => it.seq === seq)) await new Promise(requestAnimationFrame);
}, { id, seq, module: '/assets/js/evidence/kept.js' });

/** @param {Offer} offer */
const rollsDice = ({ action }) => action.type === 'capture' || (action.type === 'fight' && action.swords.length > 0);

test('a game against a bot and its rematch start with entropy, though an answer is lost, and the browser checks the end', async () => {
  const ada = await register('Ada');
  const page = await visitAs(ada, '/');
  await page.route('**/start', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await press(page.getByRole('article', { name: 'Dragonwood' }), 'Play a bot');
  const id = await gameOn(page);
  assert.deepEqual(await withEntropy(id), ['started']);
  await page.reload();
  await buttonOf(page, 'Resign').waitFor();
  await keeps(page, id, (await call(`/games/${id}/resign`, ada, {})).seq);
  await page.getByText('checked the commitment, the hash chain, the dice and the signature').waitFor();
  await page.getByText(/never swapped, no move .*has changed .* nobody could pick the deal\. It does not prove that the seed stayed secret/).waitFor();

  await press(page, 'Rematch');
  await buttonOf(page, 'Resign').waitFor();
  const next = await gameOn(page);
  assert.deepEqual([(await gameOf(next)).rematch_of, await withEntropy(next)], [id, ['started']]);
});

test('the host of an open game adds entropy, and it is no error if the game fills first', async () => {
  const [ada, ben] = [await register('Ada'), await register('Ben')];
  const page = await visitAs(ada, '/#/new');
  await press(page, 'Create the game');
  const id = await gameOn(page);
  const guest = await visitAs(ben, `/#/games/${id}`);
  await press(guest, 'Take a seat');
  await buttonOf(page, 'Resign').waitFor();
  assert.deepEqual(await withEntropy(id), ['entropy_added', 'joined']);
  await call(`/games/${id}/resign`, ben, {});
  await page.getByText('unless a player who added entropy after you helped it').waitFor();
  await guest.getByText('nobody could pick the deal').waitFor();

  await page.route('**/entropy', async (route) => {
    await call(`/games/${route.request().url().split('/').at(-2)}/join`, ben, {});
    await route.continue();
  });
  await page.goto('/#/new');
  await press(page, 'Create the game');
  await buttonOf(page, 'Resign').waitFor();
  assert.equal(await page.locator('.toast').count(), 0);
});

test('a tampered export raises an alarm in any window, and the evidence is what `verify` reads', async () => {
  const { id, ada, ben, address, playUntil } = await seatTwo({ title: 'dragonwood' });
  const { game } = await playUntil((offers) => offers.some(({ action }) => action.type === 'reload'));
  const first = await visitAs(ada, address);
  await play(first, 'Draw a card');
  await keeps(first, id, game.seq + 1);
  const page = await beside(first, '/');
  await first.close();
  await page.route('**/export', async (route) => {
    const json = await (await route.fetch()).json();
    json.events[4].at = json.events[0].at;
    await route.fulfill({ json });
  });
  await call(`/games/${id}/resign`, ben, {});
  await page.goto(address);
  await page.getByRole('alert').getByText('failed a check: the hash of move 4 does not follow').waitFor();
  await assertAccessible(page);
  const files = [];
  for (const name of ['Save the export', 'Save the receipt']) {
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
    files.push(await download.path());
  }
  const { code, stdout } = await promisify(execFile)(BINARY, ['verify', files[0] ?? '', '--receipt', files[1] ?? '']).catch((error) => error);
  assert.equal(code, 1);
  assert.match(stdout, /seq 4/);
});

test('a history that was changed, chained and signed again is caught by the kept receipt, or else by the dice', async () => {
  const { id, ada, ben, address, playUntil } = await seatTwo({ title: 'dragonwood' });
  const { game } = await playUntil((_, { seq }) => seq > 8);
  const player = await visitAs(ada, address);
  await keeps(player, id, game.seq);
  await player.goto('/rules/chance');
  await call(`/games/${id}/resign`, ben, {});
  const record = await call(`/games/${id}/export`);
  loadDie(record);
  const forged = sealed(record);

  const stranger = await visit('/rules/chance');
  for (const page of [player, stranger]) {
    await page.route('**/export', (route) => route.fulfill({ json: forged }));
    await page.route('**/events?*', (route) => route.fulfill({ json: { events: forged.events } }));
    await page.route('**/keys', (route) => route.fulfill({ json: { keys: [{ key: forged.receipt.key }] } }));
    await page.goto(address);
  }
  await stranger.getByRole('alert').getByText(/has a die showing \d, where the seed gives \d/).waitFor();
  await player.getByRole('alert').getByText('is not the one that the server signed at the time').waitFor();
  const files = [];
  for (const name of ['Save the export', 'Save the receipt']) {
    const [download] = await Promise.all([player.waitForEvent('download'), press(player, name)]);
    files.push(await download.path());
  }
  const { stdout } = await promisify(execFile)(BINARY, ['verify', '--json', files[0] ?? '', '--receipt', files[1] ?? '']).catch((error) => error);
  assert.ok(JSON.parse(stdout).failures.some((/** @type {{check: string}} */ { check }) => check === 'history'), stdout);
  assert.equal(await player.getByText('This browser checked').count(), 0);
});

test('in both titles the dice of format 2 are checked, with a host’s entropy and in a fork', async () => {
  for (const title of ['dragonwood', 'adventure_land']) {
    const { id, ada, playUntil } = await seatTwo({ title }, 1, 'Zoë 🐉');
    assert.deepEqual(await withEntropy(id), ['entropy_added']);
    const { game: { seq }, offers } = await playUntil((listed) => listed.some(rollsDice));
    const rollAndResign = async (/** @type {string} */ game) => {
      await call(`/games/${game}/actions`, ada, { action: offers.find(rollsDice)?.action });
      await call(`/games/${game}/resign`, ada, {});
    };
    await rollAndResign(id);
    // A fork's seed cannot be chosen, so it starts where the same roll is on offer.
    const fork = await call(`/games/${id}/fork`, ada, { at: seq, seat: 0, bots: ['greedy'] });
    await rollAndResign(fork.id);
    const page = await visit('/rules/chance');
    for (const game of [id, fork.id]) {
      assert.equal((await call(`/games/${game}/export`)).format, 'fogwood-game/2');
      await page.goto(`/#/games/${game}`);
      await page.reload();
      await page.getByText(/This browser checked.* the \d+ di(c?)e came from the seed/).waitFor();
    }
  }
});

test('a later receipt does not displace an earlier one, which exposes a rewrite during play', async () => {
  const { id, ada, address, act, offers } = await seatTwo({ title: 'dragonwood' });
  const page = await visitAs(ada, address);
  const signed = await call(`/games/${id}/receipt`);
  await keeps(page, id, signed.seq);
  await act(ada, (await offers(ada))[0]?.action);
  await keeps(page, id, signed.seq + 1);
  await page.route('**/events?*', async (route) => {
    const json = await (await route.fetch()).json();
    for (const event of json.events) if (event.seq === signed.seq) event.hash = 'ab'.repeat(32);
    await route.fulfill({ json });
  });
  await page.reload();
  await page.getByRole('alert').getByText(`up to move ${signed.seq} is not the one that the server signed`).waitFor();
  assert.equal(JSON.parse(await downloadBy(page, 'Save the receipt')).signature, signed.signature);
});

test('a browser with no WebCrypto or storage plays on, and says that it checked nothing', async () => {
  const { id, ada, ben, address } = await seatTwo({ title: 'dragonwood' });
  const page = await visitAs(ada, '/rules/chance');
  await page.addInitScript(() => [Reflect.deleteProperty(Crypto.prototype, 'subtle'), Reflect.deleteProperty(window, 'indexedDB')]);
  await page.goto(address);
  await keeps(page, id, 3);
  await shows(page, (await call(`/games/${id}/resign`, ben, {})).seq);
  await page.getByText(/not checked.*HTTPS/).waitFor();
  assert.equal(JSON.parse(await downloadBy(page, 'Save the receipt')).id, id);
});

test('only 200 games are kept, and those that were only watched go first', async () => {
  const page = await visitAs(await register('Ada'), '/');
  const left = await page.evaluate(async (module) => {
    const { keepReceipt, keptOf } = await import(module);
    const ids = Array.from({ length: 205 }, (_, i) => String(i).padStart(3, '0'));
    await Promise.all(ids.map((id, i) => keepReceipt({ id, seq: 0, hash: '' }, i === 0)));
    return (await Promise.all(ids.map(keptOf))).filter(({ receipts }) => receipts.length > 0).map(({ id }) => id);
  }, '/assets/js/evidence/kept.js');
  assert.deepEqual([left.length, left[0]], [200, '000']);
});
