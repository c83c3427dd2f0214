// Checks that a page can be used by everyone.

import assert from 'node:assert/strict';
import axe from 'axe-core';
import { assertWellDrawn } from './site.js';

/** @import { Page } from 'playwright-core' */

const SMALLEST_TARGET = 44;

/** axe-core finds nothing serious or critical. @param {Page} page */
export async function assertAccessible(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  // To preload an imported style sheet, axe-core would inline it, which the page's policy forbids.
  /** @type {axe.Result[]} */
  const violations = await page.evaluate('axe.run({ preload: false, resultTypes: ["violations"] }).then((it) => it.violations)');
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  assert.deepEqual(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), [], page.url());
}

/** Every control is big enough for a finger, but for links within a sentence and the cells of a map that zooms. @param {Page} page */
export async function assertTouchable(page) {
  const small = await page.locator('a, button:not([role="gridcell"]), input, select, textarea, summary').evaluateAll((controls, least) => controls
    .filter((control) => control.checkVisibility() && getComputedStyle(control).display !== 'inline')
    .map((control) => control.closest('label') ?? control)
    .filter((target) => Math.min(target.getBoundingClientRect().width, target.getBoundingClientRect().height) < least - 0.5)
    .map((target) => target.outerHTML), SMALLEST_TARGET);
  assert.deepEqual(small, [], page.url());
}

/** All that is asked of every page. @param {Page} page */
export async function assertUsable(page) {
  await assertAccessible(page);
  await assertTouchable(page);
  await assertWellDrawn(page);
}
