import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { assertAccessible, assertUsable } from './harness/access.js';
import { call, register, seatTwo } from './harness/api.js';
import { PHONE, buttonOf, downloadBy, fillIn, press, visit, visitAs } from './harness/site.js';

/** @import { Page } from 'playwright-core' */

/** @param {Page} page @param {{id: string}[]} games */
const lists = (page, ...games) => page.waitForFunction((links) =>
  [...document.querySelectorAll('.game-line')].map((line) => line.getAttribute('href')).join() === links, games.map(({ id }) => `#/games/${id}`).join());

/** @param {Page} page @param {string} text */
const drop = (page, text, name = 'game.json') => page.evaluate(({ text, name }) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
}, { text, name });

test('the further filters narrow the archive and its download, and outlast a reload', async () => {
  const duel = await seatTwo({ title: 'dragonwood' });
  const { ada, ben } = duel;
  const trio = await call('/games', ada, { title: 'dragonwood', ruleset: 'rulebook', seats: 3, bots: ['random', 'random'], first_seat: 0 });
  for (const { id } of [duel, trio]) await call(`/games/${id}/resign`, ada, {});
  const page = await visitAs(ada, `/#/games?player=${ada.id}`, PHONE);
  await lists(page, trio, duel);
  await page.getByText('More filters').click();
  for (const [name, value] of Object.entries({ Rules: 'rulebook', Seats: '3' })) {
    await page.getByRole('combobox', { name }).selectOption(value);
    await lists(page, trio);
    await page.getByRole('combobox', { name }).selectOption('');
    await lists(page, trio, duel);
  }
  await fillIn(page, { Winner: 'Ben' });
  await page.keyboard.press('Enter');
  await lists(page, duel);
  await page.reload();
  await lists(page, duel);
  assert.equal(JSON.parse(await downloadBy(page, 'Download games')).id, duel.id);
  await assertUsable(page);

  await page.goto(`/#/games?opponent=${ben.id}&since=2020-01-01`);
  await lists(page, duel);
  await fillIn(page, { 'Created until': '2020-01-02' });
  await page.getByText('No game matches').waitFor();
  await page.goto(`/#/players/${ada.id}`);
  await page.getByRole('heading', { name: 'Latest games' }).waitFor();
  assert.equal((await downloadBy(page, 'Download games')).trim().split('\n').length, 2);
});

test('a dropped export is imported and marked with its signer, a changed one is refused, and an import can be deleted', async () => {
  const path = 'tests/frozen/dragonwood-house-forfeit.json';
  const record = JSON.parse(await readFile(path, 'utf8'));
  const page = await visit('/#/games');
  await buttonOf(page, 'Import a game').waitFor();
  await drop(page, JSON.stringify({ ...record, seed: 'ab'.repeat(32) }));
  await fillIn(page, { 'Your name': 'Cy' });
  await page.keyboard.press('Enter');
  await page.getByRole('dialog', { name: 'Not imported' }).getByText(/seed/).waitFor();
  await press(page, 'Close');

  await drop(page, JSON.stringify(record));
  await page.getByText(`Imported. Signed by ${record.receipt.key.slice(0, 16)}…, which is not a key of this server`).waitFor();
  await page.getByText('This browser checked').waitFor();
  await page.getByRole('link', { name: 'Results' }).click();
  await page.getByRole('region', { name: 'Results' }).waitFor();
  assert.equal(await page.locator('main a[href*="players"]').or(buttonOf(page, /Rematch|Share/)).count(), 0);

  const other = await visitAs(await register('Di'), '/#/imports');
  const [chooser] = await Promise.all([other.waitForEvent('filechooser'), press(other, 'Import a game')]);
  await chooser.setFiles(path);
  await other.getByRole('slider').waitFor();
  await other.goBack();
  await press(other, /^Delete Dragonwood/);
  await press(other.getByRole('dialog'), 'Delete');
  await other.getByText('None yet').waitFor();
});

test('a download of several games can be imported whole, and a bad line is named without stopping the others', async () => {
  const read = async (/** @type {string} */ name) => JSON.stringify(JSON.parse(await readFile(`tests/frozen/${name}.json`, 'utf8')));
  const lines = [await read('dragonwood-house-forfeit'), '{"format": "other"}', await read('dragonwood-house-claim')];
  const page = await visitAs(await register('Di'), '/#/games');
  await buttonOf(page, 'Import a game').waitFor();
  await drop(page, `\uFEFF${lines.join('\r\n')}\r\n`, 'games.jsonl');
  await page.getByRole('dialog', { name: 'Not imported' }).getByText('games.jsonl, line 2').waitFor();
  await press(page, 'Close');
  await buttonOf(page, /^Delete Dragonwood/).nth(1).waitFor();
  await assertAccessible(page);
});
