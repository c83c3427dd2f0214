// Table talk, from the waiting room to the replay.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, assertTouchable } from './harness/access.js';
import { call, register, seatTwo } from './harness/api.js';
import { fail, startProxy } from './harness/proxy.js';
import { PHONE, assertWellDrawn, buttonOf, keyTo, press, visit, visitAs } from './harness/site.js';
import { says } from './harness/table.js';

/** @import { Page } from 'playwright-core' */
/** @import { Player } from './harness/api.js' */

const begin = () => seatTwo({ title: 'dragonwood', ruleset: 'rulebook' });

/** @param {string} id @param {Player} player @param {string} text */
const say = (id, player, text) => call(`/games/${id}/messages`, player, { text });

/** @param {string} id @param {Player} player @returns {Promise<string[]>} */
const textsOf = async (id, player) => (await call(`/games/${id}/messages?peek=true`, player)).messages.map((/** @type {any} */ { text }) => text);

/** @param {Player} player */
const unreadOf = async (player) => (await call('/me/games', player)).games[0].unread_messages;

/** @param {Page} page */
const logOf = (page) => page.getByRole('log', { name: 'Messages' });

/** @param {Page} page */
const boxOf = (page) => page.getByRole('textbox', { name: 'Message' });

/** @param {Page} page @param {string} text */
async function write(page, text) {
  await boxOf(page).fill(text);
  await page.keyboard.press('Enter');
}

/** Resolves once the page has told the server what it has read. @param {Page} page */
const marking = (page) => page.waitForResponse(/\/messages\?after=\d+&limit=1$/);

test('players talk in the waiting room, during play and after the end, and text stays text', async () => {
  const [ada, ben] = [await register('Ada'), await register('Ben')];
  const { id } = await call('/games', ada, { title: 'adventure_land', auto_start: false });
  const [host, guest] = [await visitAs(ada, `/#/games/${id}`), await visitAs(ben, `/#/games/${id}`, PHONE)];
  const markup = `<img src=x onerror=alert(1)>${'W'.repeat(80)}`;
  await write(host, markup);
  await press(guest, 'Take a seat');
  await logOf(guest).getByText(markup).waitFor();
  await write(guest, 'Hello');
  await logOf(host).getByText('Hello').waitFor();
  assert.equal(await logOf(guest).locator('img').count(), 0);
  for (const check of [assertWellDrawn, assertTouchable, assertAccessible]) await check(guest);

  await press(host, 'Start the game');
  await keyTo(host, buttonOf(host, /^Talk/));
  await write(host, 'Good luck');
  await press(guest, 'Talk, 1 unread');
  await logOf(guest).getByText('Good luck').waitFor();
  for (const check of [assertWellDrawn, assertTouchable, assertAccessible]) await check(guest);

  await call(`/games/${id}/resign`, ben, {});
  await host.locator('.results h2').waitFor();
  await write(guest, 'Good game');
  await logOf(host).getByText('Good game').waitFor();
  assert.deepEqual(await textsOf(id, ada), [markup, 'Hello', 'Good luck', 'Good game']);
});

test('a message is read only once it has been on screen', async () => {
  const { id, address, ada, ben } = await begin();
  await say(id, ben, 'Old news');
  await call(`/games/${id}/messages`, ada);
  for (let line = 1; line <= 30; line++) await say(id, ben, `Line ${line}.`);
  const page = await visitAs(ada, address);
  await buttonOf(page, 'Talk, 30 unread').waitFor();
  assert.equal(await unreadOf(ada), 30);

  await Promise.all([marking(page), press(page, 'Talk, 30 unread')]);
  const left = await unreadOf(ada);
  assert.ok(left > 15 && left < 30, `${left} are unread`);
  await Promise.all([marking(page), logOf(page).getByText('Line 30.').scrollIntoViewIfNeeded()]);
  assert.equal(await unreadOf(ada), 0);
  await press(page, 'Close');
  await buttonOf(page, 'Talk').waitFor();
});

test('the author or the host deletes a message, and it goes for everyone', async () => {
  const { id, address, ada, ben } = await begin();
  for (const [player, text] of /** @type {const} */ ([[ada, 'Mine'], [ben, 'Rude'], [ben, 'Typo']])) await say(id, player, text);
  const [host, guest] = [await visitAs(ada, address), await visitAs(ben, address)];
  /** @param {Page} page @param {string} text */
  const itemOf = (page, text) => logOf(page).getByRole('listitem').filter({ hasText: text });
  for (const page of [host, guest]) await press(page, /^Talk/);
  await itemOf(guest, 'Mine').waitFor();
  assert.equal(await buttonOf(itemOf(guest, 'Mine'), 'Delete').count(), 0);
  for (const [page, other, text] of /** @type {const} */ ([[host, guest, 'Rude'], [guest, host, 'Typo']])) {
    await press(itemOf(page, text), 'Delete');
    await press(page.getByRole('dialog', { name: 'Delete?' }), 'Delete');
    await itemOf(other, text).waitFor({ state: 'detached' });
  }
  assert.deepEqual(await textsOf(id, ada), ['Mine']);
});

test('the count appears near the limit, and a message that failed is kept and sent once', async (t) => {
  const [{ id, address, ada }, proxy] = [await begin(), await startProxy(t)];
  const page = await visitAs(ada, address, { baseURL: proxy.baseURL });
  await press(page, 'Talk');
  await write(page, 'a'.repeat(1001));
  await page.getByText('1 character too many').waitFor();
  await page.getByText('A message can have at most 1,000 characters.').waitFor();

  // The first try is stored but its answer is lost, and the page's own retries all fail.
  let posts = 0;
  proxy.gate = ({ method }, response) => {
    if (method !== 'POST') return;
    if (++posts === 1) response.writeHead = () => response.destroy();
    else fail(response);
  };
  const text = '🐉'.repeat(990);
  await write(page, text);
  await page.getByText('10 characters left').waitFor();
  await page.getByText('The server had a problem').waitFor();
  proxy.gate = () => undefined;
  await Promise.all([page.waitForResponse((response) => response.status() === 201), press(page, 'Send')]);
  await page.getByText('10 characters left').waitFor({ state: 'hidden' });
  assert.deepEqual(await textsOf(id, ada), [text]);
});

test('the story and the replay show a message beside its move, but not to a spectator', async () => {
  const { id, address, ada, ben, act } = await begin();
  const { event } = await act(ada, { type: 'reload' });
  await say(id, ben, 'Bold');
  await act(ben, { type: 'reload' });
  /** @param {Page} page */
  const moveOf = (page) => page.locator('.journal li').nth(event.seq);
  const page = await visitAs(ada, address);
  await buttonOf(page, 'Talk, 1 unread').waitFor();
  await press(page, 'Story');
  assert.equal(await moveOf(page).locator('blockquote').textContent(), 'BenBold');
  await page.goto(`${address}/replay`);
  await page.locator('.replay').waitFor();
  assert.equal(await moveOf(page).locator('blockquote').textContent(), 'BenBold');
  await assertAccessible(page);

  for (const spectator of [await visit(address), await visitAs(await register('Cy'), address)]) {
    await says(spectator, 'Waiting for Ada');
    assert.equal(await buttonOf(spectator, /^Talk/).count(), 0);
    await spectator.goto(`${address}/replay`);
    await moveOf(spectator).waitFor();
    assert.equal(await spectator.locator('blockquote').count(), 0);
  }
});

test('the lobby counts unread messages, whether a game waits, goes on or ended long ago', async () => {
  const [ada, ben] = [await register('Ada'), await register('Ben')];
  /** @param {number} first_seat @returns {Promise<string>} */
  async function start(first_seat) {
    const { id } = await call('/games', ada, { title: 'adventure_land', first_seat });
    return (await call(`/games/${id}/join`, ben, {})).id;
  }
  const ended = [];
  for (let games = 0; games < 4; games++) ended.push((await call(`/games/${await start(0)}/resign`, ben, {})).id);
  const games = [await start(0), await start(1), ended[0]];
  const page = await visitAs(ada, '/#/');
  await page.getByText('Lately ended').waitFor();
  for (const id of games) {
    await say(id, ben, 'Hello');
    await page.locator(`.game-line[data-key="${id}"]`).getByText('1 unread').waitFor();
  }
  await assertAccessible(page);

  await page.getByRole('region', { name: 'Waiting for you' }).getByRole('link').click();
  await Promise.all([marking(page), press(page, 'Talk, 1 unread')]);
  await page.goto('/#/');
  await page.getByText('Lately ended').waitFor();
  await page.getByRole('region', { name: 'Waiting for you' }).getByText('1 unread').waitFor({ state: 'detached' });
  assert.equal(await page.getByText('1 unread').count(), 2);
});
