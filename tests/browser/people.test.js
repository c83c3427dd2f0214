import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, gameOf, register, registerAccount, seatTwo } from './harness/api.js';
import { buttonOf, fillIn, gameOn, press, server, visit, visitAs } from './harness/site.js';

/** @import { Page } from 'playwright-core' */
/** @import { Player } from './harness/api.js' */

/** Creates the game, and gives whom it invites. @param {Page} page @param {Player} host */
async function invitedBy(page, host) {
  await press(page, 'Create the game');
  return (await gameOf(await gameOn(page), host)).invited.map(({ seat, id }) => [seat, id]);
}

test('the results lead to a profile, with games played and won', async () => {
  const { id, address, ada, ben } = await seatTwo({ title: 'dragonwood' });
  await call('/me', ben, { name: '<img src=x>' }, 'PATCH');
  await call(`/games/${id}/resign`, ada, {});
  const page = await visit(address);
  await page.getByRole('columnheader').getByRole('link', { name: '<img src=x>' }).click();
  await page.getByRole('heading', { name: '<img src=x>', exact: true }).waitFor();
  assert.deepEqual(await page.getByRole('row', { name: 'Dragonwood' }).getByRole('cell').allTextContents(), ['1', '1']);
  assert.equal(await page.locator('.game-line').getAttribute('href'), `#/games/${id}`);
  assert.equal(await buttonOf(page, 'Block').count(), 0);
});

test('a player is found by the start of their handle, and challenged', async () => {
  const [ada, rob] = [await register('Ada'), await registerAccount('Rob', 'robin')];
  const page = await visitAs(ada, '/#/');
  await page.getByRole('link', { name: 'Players' }).click();
  await fillIn(page, { Handle: 'zz' });
  await page.getByText('No handle starts like that').waitFor();
  await fillIn(page, { Handle: '@RO' });
  await page.getByRole('listitem').filter({ hasText: '@robin' }).getByRole('link', { name: 'Challenge' }).click();
  await page.getByRole('heading', { name: 'Challenge Rob' }).waitFor();
  assert.deepEqual(await invitedBy(page, ada), [[1, rob.id]]);
  await page.getByRole('link', { name: 'Rob' }).click();
  await page.getByText('@robin · Joined').waitFor();
});

test('the form reserves by handle, with suggestions, and offers recent opponents', async () => {
  const [{ ada, ben }, sue] = [await seatTwo({ title: 'dragonwood' }), await registerAccount('Sue', 'susan')];
  const page = await visitAs(ada, '/#/new');
  await page.getByLabel(/^Seats/).selectOption('3');
  await page.getByLabel(/^Seat 1/).selectOption('reserved');
  await page.getByLabel(/^Seat 2/).selectOption({ label: 'Ben' });
  await fillIn(page, { 'Handle or player id for seat 1': 'su' });
  await page.locator('datalist option[value="susan"]').waitFor({ state: 'attached' });
  await fillIn(page, { 'Handle or player id for seat 1': 'Susan' });
  assert.deepEqual(await invitedBy(page, ada), [[1, sue.id], [2, ben.id]]);
});

test('a block is made on a profile, stops a challenge, and is lifted under Settings', async () => {
  const [ada, ben] = [await register('Ada'), await register('Ben')];
  const page = await visitAs(ada, `/#/players/${ben.id}`);
  await press(page, 'Block');
  await press(page.getByRole('dialog'), 'Block');
  await buttonOf(page, 'Unblock').waitFor();
  assert.equal(await page.getByRole('link', { name: 'Challenge' }).count(), 0);
  const other = await visitAs(ben, `/#/new?opponent=${ada.id}`);
  await press(other, 'Create the game');
  await other.getByText('you cannot invite this player').waitFor();

  await page.goto('/#/settings');
  const blocks = page.getByRole('region', { name: 'Blocked players' });
  await blocks.getByRole('link', { name: 'Ben' }).waitFor();
  await press(blocks, 'Unblock');
  await blocks.getByText('Nobody').waitFor();
  assert.deepEqual(await invitedBy(other, ben), [[1, ada.id]]);
});

test('a program that is online can be challenged, and is marked wherever it is named', async (t) => {
  const [ada, robot] = [await register('Ada'), await call('/players', null, { name: 'Marvin', kind: 'bot' })];
  await call('/players', null, { name: 'Sleeper', kind: 'bot' });
  const stream = await fetch(`${server.url}/v1/me/stream`, { headers: { Authorization: `Bearer ${robot.token}` } });
  t.after(() => stream.body?.cancel());
  const page = await visitAs(ada, '/#/players');
  /** @param {string} selector */
  const marked = (selector) => page.locator(selector).filter({ hasText: 'Marvin' }).locator('.bot-mark').waitFor();
  await marked('.lines > li');
  assert.equal(await page.getByText('Sleeper').count(), 0);
  await page.getByRole('link', { name: 'Challenge' }).click();
  assert.deepEqual(await invitedBy(page, ada), [[1, robot.id]]);
  await marked('.lines > li');

  const id = await gameOn(page);
  await call(`/games/${id}/join`, robot, {});
  await marked('.seat');
  assert.equal(await page.locator('.seat .bot-mark').count(), 1);
  await call(`/games/${id}/resign`, robot, {});
  await marked('.results th');
  await page.goto('/#/games');
  await marked('.game-line');
});
