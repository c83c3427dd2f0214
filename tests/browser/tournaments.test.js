import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertUsable } from './harness/access.js';
import { call, register } from './harness/api.js';
import { fail, startProxy } from './harness/proxy.js';
import { PHONE, assertWellDrawn, beside, buttonOf, downloadBy, fillIn, gameOn, keyTo, press, visit, visitAs } from './harness/site.js';

/** @import { Page } from 'playwright-core' */
/** @import { Tournament } from '../../api/web/js/types.js' */
/** @import { Player } from './harness/api.js' */

/** @param {string[]} names @param {object} settings @param {object} [game] */
async function entered(names, settings, game) {
  const [host, players] = [await register('Host'), await Promise.all(names.map(register))];
  const { id } = await call('/tournaments', host, { name: 'Cup', ...settings, game: { title: 'dragonwood', clock: { turn_seconds: 3600 }, ...game } });
  for (const player of players) await call(`/tournaments/${id}/join`, player, {});
  return { id, host, players, address: `/#/tournaments/${id}` };
}

/** Ends each game in play, with its players resigning from the last of `players` up. @param {string} id @param {Player[]} players */
async function playRound(id, players) {
  /** @type {Tournament} */
  const { games } = await call(`/tournaments/${id}`, players[0]);
  for (const game of games.filter(({ status }) => status === 'playing')) {
    for (const loser of players.filter((it) => game.players.includes(it.id)).slice(1).reverse()) await call(`/games/${game.id}/resign`, loser, {});
  }
}

/** The cross table's cells, a list for each row, without any that a style has moved out of it. @param {Page} page */
const rowsOn = (page) => page.locator('.cross tbody tr').evaluateAll((rows) => rows.map((row) => [...row.children]
  .filter((cell) => getComputedStyle(cell).display === 'table-cell')
  .map((cell) => (cell.querySelector('a.result b') ?? cell).textContent)));

test('a private round robin is made, joined by its link, started and followed to its end, and its files are saved', async () => {
  const [ada, cy] = [await register('Ada'), await register('=Cy')];
  const page = await visitAs(ada, '/#/tournaments');
  await page.getByRole('link', { name: 'New tournament' }).click();
  await fillIn(page, { 'Name of the tournament': 'x'.repeat(70) });
  await page.getByLabel(/^Visibility/).selectOption('private');
  await press(page, 'Create the tournament');
  await page.getByText('Name of the tournament must have 1 to 64 characters, not 70.').waitFor();
  await assertUsable(page);
  await fillIn(page, { 'Name of the tournament': '<i>Cup</i>' });
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: '<i>Cup</i>' }).waitFor();
  assert.ok(await buttonOf(page, 'Start the tournament').isDisabled());
  const link = await page.getByLabel('Invite link').inputValue();
  const [, , id = '', invite] = new URL(link).hash.split(/\/|\?invite=/);

  const guest = await visit(`/#/tournaments/${id}`, PHONE);
  await guest.getByText('There is no such tournament, or it is private.').waitFor();
  await guest.goto(link);
  await fillIn(guest, { 'Your name': 'Ben' });
  await call(`/tournaments/${id}/join`, cy, { invite });
  await guest.getByRole('link', { name: '=Cy' }).waitFor();
  await guest.keyboard.press('Enter');
  await press(guest, 'Leave');
  await press(guest, 'Join');
  await guest.getByText('You have joined').waitFor();
  await assertUsable(guest);
  await page.getByRole('link', { name: 'Ben' }).waitFor();
  await press(page, 'Start the tournament');
  await press(page.getByRole('dialog'), 'Start');

  await guest.getByRole('link', { name: /^Your (turn|game) against Ada/ }).click();
  await guest.getByRole('link', { name: '<i>Cup</i>' }).waitFor();
  const { player, token } = await guest.evaluate(() => JSON.parse(localStorage['fogwood.session']));
  await playRound(id, [ada, { ...player, token }, cy]);
  await guest.getByRole('link', { name: 'Standings' }).click();
  await guest.getByText('Ada wins. You came 2nd, with 1 point.').waitFor();
  await page.getByText('Ada wins.').waitFor();
  assert.deepEqual(await rowsOn(page), [['1', 'Ada', '2', '', '1', '1', '1', '1'], ['2', 'Ben', '1', '0', '', '1', '2', '0'], ['3', '=Cy', '0', '0', '0', '', '3', '0']]);

  const stranger = await visit(link, PHONE);
  assert.match(await downloadBy(stranger, 'Download the standings'), /^\uFEFF[^]*'=Cy/);
  assert.equal((await downloadBy(stranger, 'Download the games')).trim().split('\n').length, 3);
  await assertUsable(stranger);
  await keyTo(stranger, stranger.getByRole('link', { name: 'Ben against =Cy: scored 1' }));
  await stranger.getByText('This browser checked').waitFor();
  await stranger.getByRole('link', { name: '<i>Cup</i>' }).click();
  await stranger.getByText('Ada wins.').waitFor();
});

test('a Swiss of three seats shows its rounds and byes, and can be withdrawn from and called off', async () => {
  const { id, host, players, address } = await entered(['A', 'B', 'C', 'D'], { name: 'Open', format: 'swiss', rounds: 3 }, { title: 'adventure_land', seats: 3 });
  /** @type {Tournament} */
  const { games, byes } = await call(`/tournaments/${id}/start`, host, {});
  const [first, second, third] = players.filter((it) => it.id !== byes[0]?.player);
  assert.ok(first && second && third);
  const page = await visitAs(host, '/#/tournaments?mine=1', { ...PHONE, colorScheme: 'dark' });
  await page.getByText('You host').waitFor();
  await assertUsable(page);
  await page.getByRole('link', { name: /Open Adventure Land, 4 players Round 1 of 3/ }).click();
  await page.getByText('1 game is in play').waitFor();
  await playRound(id, players);
  await page.getByRole('heading', { name: 'Round 2 of 3' }).waitFor();
  await page.getByText('1 game is in play').waitFor();
  const firstRound = (await rowsOn(page)).map((cells) => cells[3]);
  assert.deepEqual(firstRound, ['1', '0.5', '0.5bye', '0']);
  await assertUsable(page);

  const leaver = await visitAs(third, address);
  await press(leaver, 'Withdraw');
  await press(leaver.getByRole('dialog'), 'Withdraw');
  await leaver.getByText('You have withdrawn').waitFor();
  await page.getByRole('rowheader', { name: `${third.name} withdrawn` }).waitFor();
  await press(page, 'Call off');
  await press(page.getByRole('dialog'), 'Call off');
  await leaver.getByRole('heading', { name: 'Called off' }).waitFor();
  await leaver.getByRole('link', { name: new RegExp(`^${second.name} against .*: scored 0.5`) }).click();
  assert.equal(await gameOn(leaver), games[0]?.id);
});

test('the largest round robin fits a phone, and puts the games that wait for you first', async () => {
  const { id, host, players: [own], address } = await entered(Array.from({ length: 20 }, (_, i) => `Player ${i}`), { format: 'round_robin' });
  assert.ok(own);
  await call(`/tournaments/${id}/start`, host, {});
  const page = await visitAs(own, address, PHONE);
  const games = page.getByRole('list', { name: 'Your games in play' });
  await games.getByText('Your turn against').nth(3).waitFor();
  await games.getByText('and 15 more').waitFor();
  assert.equal(await page.locator('.cross a.result').count(), 20 * 19);
  await assertWellDrawn(page);
});

test('seven windows follow a tournament within the browser’s connections, and through an outage', async (t) => {
  const [proxy, { id, host, address }] = [await startProxy(t), await entered([], { format: 'round_robin' })];
  const first = await visitAs(host, `.${address}`, { baseURL: proxy.baseURL });
  const pages = [first];
  for (let i = 1; i < 7; i++) {
    const page = await beside(first, `.${address}`);
    await page.getByText('Nobody has joined').waitFor();
    pages.push(page);
  }
  /** @type {string[]} */
  const waits = [];
  proxy.gate = ({ url = '' }) => /wait=[1-9]/.test(url) && waits.push(url);
  await call(`/tournaments/${id}/join`, await register('Ada'), {});
  for (const page of pages) await page.getByRole('link', { name: 'Ada' }).waitFor();
  const { version } = await call(`/tournaments/${id}`);
  assert.ok(waits.filter((url) => url.includes(`after=${version}`)).length <= 2, waits.join());

  proxy.gate = (_, response) => fail(response);
  proxy.cut();
  await first.getByText('The connection is lost').waitFor();
  await call(`/tournaments/${id}/join`, await register('Ben'), {});
  proxy.gate = () => {};
  await press(first, 'Remove Ben');
  await first.getByRole('heading', { name: 'Players: 1 of' }).waitFor();
  assert.ok(await first.getByText('The connection is lost').isHidden());
});
