// One server and one Chromium for a file of tests, and visitors who fail a test on any page error.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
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
 * @param {{token: string}} player @param {string} address @param {BrowserContextOptions} [device]
 */
export function visitAs({ token, ...player }, address, device = {}) {
  const localStorage = [{ name: 'fogwood.session', value: JSON.stringify({ player, token }) }];
  const origins = [{ origin: new URL(device.baseURL ?? server.url).origin, localStorage }];
  return visit(address, { ...device, storageState: { cookies: [], origins } });
}

/** @param {Page | Locator} scope @param {string | RegExp} name */
export const buttonOf = (scope, name) => scope.getByRole('button', { name, exact: true });

/** @param {Page | Locator} scope @param {string | RegExp} name */
export const press = (scope, name) => buttonOf(scope, name).click();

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
