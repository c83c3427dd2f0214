// One server and one Chromium for a file of tests, and visitors who fail a test on any page error.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { after, afterEach } from 'node:test';
import { chromium } from 'playwright-core';
import { startServer } from './server.js';

/** @import { BrowserContextOptions, Locator, Page } from 'playwright-core' */

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const paths = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env.CHROMIUM_BIN ?? paths.find(existsSync);
  if (!found) throw new Error('Install Chromium, or name it in CHROMIUM_BIN.');
  return found;
}

const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });
export const server = await startServer();

/** @type {string[]} */
const faults = [];
/** The origins besides the server's that a page may go to. @type {Set<string>} */
export const otherOrigins = new Set();

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});
after(() => Promise.all([browser.close(), server.remove()]));

/** Opens an address on a device of its own. @param {string} address @param {BrowserContextOptions} [device] */
export async function visit(address, device = {}) {
  const context = await browser.newContext({ baseURL: server.url, reducedMotion: 'reduce', ...device });
  context.on('page', (page) => watch(page, new URL(device.baseURL ?? server.url)));
  const page = await context.newPage();
  await page.goto(address);
  return page;
}

/** Opens an address in another visible window of the same browser. @param {Page} page @param {string} address */
export async function beside(page, address) {
  const other = await page.context().newPage();
  await other.goto(address, { waitUntil: 'commit' });
  return other;
}

/** @param {Page} page @param {URL} site */
function watch(page, site) {
  page.setDefaultTimeout(90_000);
  page.on('pageerror', (error) => faults.push(error.stack ?? error.message));
  page.on('console', (message) => {
    // Refusals and lost connections are logged too, and tests cause those on purpose.
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource')) faults.push(message.text());
  });
  page.on('request', (request) => {
    const { origin, pathname } = new URL(request.url());
    if (otherOrigins.has(origin)) return;
    if (origin !== site.origin || !pathname.startsWith(site.pathname)) faults.push(`asked for ${request.url()}`);
  });
  page.on('response', (response) => {
    // The server's own answers have this header. Tests make other failures on purpose.
    if (!response.headers()['x-request-id']) return;
    const broken = response.status() === 500 || (response.url().includes('/assets/') && response.status() >= 400);
    if (broken) faults.push(`${response.status()} from ${response.url()}`);
  });
}

/**
 * Visits as someone who is signed in. The session is stored just as release 0.1 stored it.
 * @param {{id: string, name: string, token: string}} player @param {string} address @param {BrowserContextOptions} [device]
 */
export function visitAs({ id, name, token }, address, device = {}) {
  const localStorage = [{ name: 'fogwood.session', value: JSON.stringify({ player: { id, name }, token }) }];
  const origins = [{ origin: new URL(device.baseURL ?? server.url).origin, localStorage }];
  return visit(address, { ...device, storageState: { cookies: [], origins } });
}

/** @param {Page | Locator} scope @param {string | RegExp} name */
export const buttonOf = (scope, name) => scope.getByRole('button', { name, exact: true });

/** @param {Page | Locator} scope @param {string | RegExp} name */
export const press = (scope, name) => buttonOf(scope, name).click();

/** Types into the visible fields with exactly these labels. @param {Page | Locator} scope @param {Record<string, string>} values */
export async function fillIn(scope, values) {
  for (const [label, value] of Object.entries(values)) await scope.getByLabel(label, { exact: true }).filter({ visible: true }).fill(value);
}

/** The text of the file that a button saves. @param {Page} page @param {string} name */
export async function downloadBy(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
  return readFile(await download.path(), 'utf8');
}

/** The session that a page has stored. @param {Page} page */
export const storedOn = (page) => page.evaluate(() => JSON.parse(localStorage['fogwood.session'] ?? 'null'));

/** Waits until the page shows a game as it was just after one event. @param {Page} page @param {number} seq */
export const shows = (page, seq) => page.locator(`[data-seq="${seq}"]`).waitFor();

/** The id of the game that the page is at, or about to be. @param {Page} page */
export async function gameOn(page) {
  await page.locator('[data-seq]').waitFor();
  return new URL(page.url()).hash.split(/[/?]/)[2] ?? '';
}

/** Moves the focus with Tab alone. @param {Page} page @param {Locator} target */
export async function tabTo(page, target) {
  for (let tabs = 0; !(await target.evaluate((element) => element === document.activeElement)); tabs++) {
    assert.ok(tabs < 150, `Tab never reaches ${target}`);
    await page.keyboard.press('Tab');
  }
}

/** Moves the focus with Tab alone, and presses Enter there. @param {Page} page @param {Locator} target */
export async function keyTo(page, target) {
  await tabTo(page, target);
  await page.keyboard.press('Enter');
}

/** Nothing sticks out sideways, and every drawing that is used exists. @param {Page} page */
export async function assertWellDrawn(page) {
  const { width, missing } = await page.evaluate(() => ({
    width: document.documentElement.scrollWidth,
    missing: [...document.querySelectorAll('use')].map((use) => use.href.baseVal).filter((id) => !document.querySelector(id)),
  }));
  assert.deepEqual({ width, missing }, { width: page.viewportSize()?.width, missing: [] }, page.url());
}
