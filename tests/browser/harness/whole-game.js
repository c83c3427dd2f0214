// What every title must manage: a whole game against a bot from the front page, and then its replay.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { call, gameOf } from './api.js';
import { BINARY } from './server.js';
import { assertWellDrawn, gameOn, press, shows, visit } from './site.js';
import { confirmButton, says } from './table.js';

/** @import { BrowserContextOptions, Page } from 'playwright-core' */

/** @param {string} title @param {(page: Page) => Promise<void>} choose @param {BrowserContextOptions} [device] */
export async function playAndReplay(title, choose, device) {
  const page = await visit('/', device);
  await page.getByLabel('Your name').fill('Ada');
  await press(page.getByRole('article', { name: title }), 'Play a bot');
  const id = await gameOn(page);

  const results = page.getByRole('region', { name: 'Results' });
  for (let seq = '-1'; ; ) {
    // In a storm the bot decides first, so that the page is still while the test does.
    const moment = page.locator(`[data-seq]:not([data-seq="${seq}"]):has([data-phase="choosing"], [data-phase="over"]):not(:has(.waited ~ .waited))`);
    seq = (await moment.getAttribute('data-seq')) ?? '';
    await assertWellDrawn(page);
    if (await results.isVisible()) break;
    await choose(page);
    await confirmButton(page).click();
  }

  const game = await gameOf(id);
  assert.equal(game.status, 'finished');
  const scores = game.results?.toSorted((a, b) => a.rank - b.rank).map(({ score }) => score);
  assert.deepEqual((await results.locator('.score').allTextContents()).map(parseFloat), scores);

  await says(page, new RegExp(`${scores?.[0]} points`));
  if (device) await press(page, 'Menu');
  await page.getByRole('link', { name: 'Replay', exact: true }).click();
  await stepThrough(page, id);
  await page.getByText('The log is sound').waitFor();
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download the export')]);
  const { stdout } = await promisify(execFile)(BINARY, ['verify', await download.path()]);
  assert.match(stdout, new RegExp(id));
}

/** Every move shows the narration and the scores that the API has for it. @param {Page} page @param {string} id */
async function stepThrough(page, id) {
  const { events } = await call(`/games/${id}/events?narrate=true`);
  const { points } = await call(`/games/${id}/scores`);
  assert.equal(points.at(-1).seq, events.length - 1);
  await page.getByRole('slider').waitFor();
  for (const { seq, scores } of points) {
    await shows(page, seq);
    const [narration, ...shown] = await page.locator('.narration, .seat .score').allTextContents();
    assert.deepEqual([narration, shown.map(Number)], [events[seq].narration.join(' '), scores]);
    await page.keyboard.press('ArrowRight');
  }
  await assertWellDrawn(page);
}
