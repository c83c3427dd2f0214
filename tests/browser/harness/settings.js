// What the tests of Settings share.

import { assertAccessible, assertTouchable } from './access.js';
import { assertWellDrawn } from './site.js';

/** @import { Page } from 'playwright-core' */

/** @param {Page} page @param {string} name */
export const panelOf = (page, name) => page.getByRole('region', { name, exact: true });

/** The page is accessible, fits its screen and suits a finger, in both colour schemes. @param {Page} page */
export async function assertUsable(page) {
  for (const colorScheme of /** @type {const} */ (['dark', 'light'])) {
    await page.emulateMedia({ colorScheme });
    await assertAccessible(page);
  }
  await assertTouchable(page);
  await assertWellDrawn(page);
}
