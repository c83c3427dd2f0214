// The register of titles that the client can draw. Nothing else outside their folders names one.

import * as adventureLand from './adventure-land/table.js';
import * as dragonwood from './dragonwood/table.js';

/** @import { Artist } from './types.js' */

/** @type {Record<string, (Artist<any> & {cover: [string, ...string[]]}) | undefined>} */
const TITLES = { dragonwood, adventure_land: adventureLand };

/** The drawings that stand for a title, chief first. @param {string} title @returns {[string, ...string[]]} */
export const coverOf = (title) => TITLES[title]?.cover ?? ['forest'];

/** @param {string} title @returns {Artist} */
export function artistOf(title) {
  const artist = TITLES[title];
  if (!artist) throw new Error('This page cannot draw that game, which can be played through the API.');
  return artist;
}
