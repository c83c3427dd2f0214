// The drawings. Their sheets are copied into the page, because some browsers refuse a `use` of
// another file under `default-src 'none'`.

import { getAsset } from '../api/http.js';
import { h, svg } from './dom.js';

const SHEETS = ['creatures', 'treasures', 'land', 'marks'];

/** @type {Promise<void> | undefined} */
let loading;

/** Loads them once. After a failure, the next call tries again. */
export const loadArt = () => (loading ??= copySheets().catch((error) => {
  loading = undefined;
  throw error;
}));

async function copySheets() {
  const sheets = SHEETS.map(async (name) => {
    const source = await getAsset(`art/${name}.svg`);
    return new DOMParser().parseFromString(source, 'image/svg+xml').documentElement;
  });
  document.body.append(h('div', { class: 'sheets', 'aria-hidden': true }, await Promise.all(sheets)));
}

/** A drawing to set among text. @param {string} name @param {string} [classes] */
export const art = (name, classes) =>
  svg('svg', { class: ['art', classes], 'aria-hidden': true }, svg('use', { href: `#art-${name}` }));

/**
 * A drawing to set in a larger one, centred on a point.
 * @param {string} name @param {number} x @param {number} y @param {number} size
 */
export const stamp = (name, x, y, size) =>
  svg('use', { href: `#art-${name}`, x: x - size / 2, y: y - size / 2, width: size, height: size });

/** A seat's shape in its colour. @param {number} seat */
export const seatMark = (seat) => art(`seat-${seat}`, `mark seat-${seat}`);

/** Where each face's pips lie, on a grid of three by three. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {number} face @param {number} [order] Its place in a throw, which staggers the roll. */
export const die = (face, order = 0) =>
  svg('svg', { class: 'die', viewBox: '0 0 40 40', role: 'img', 'aria-label': `a die showing ${face}`, vars: { order } },
    svg('rect', { x: 1, y: 1, width: 38, height: 38, rx: 8 }),
    PIPS[face]?.map((pip) => svg('circle', { cx: 11 + (pip % 3) * 9, cy: 11 + Math.floor(pip / 3) * 9, r: 3.6 })));

/**
 * A small drawing with a figure beside it.
 * @param {string} drawing @param {string | number} figure @param {string} meaning
 */
export const tally = (drawing, figure, meaning) =>
  h('span', { class: 'tally', role: 'img', title: meaning, 'aria-label': meaning }, art(drawing), figure);

/** A drawing and its name, which a small screen may leave out. @param {string} name */
export const noun = (name) => h('span', { class: 'noun' }, art(name), h('span', {}, name));

/** Drawings, each with its name and what it means. @param {[string, string, import('./dom.js').Child][]} entries */
export const glossary = (entries) =>
  h('ul', { class: 'glossary' }, entries.map(([drawing, name, meaning]) =>
    h('li', {}, art(drawing), h('span', {}, h('b', {}, name), ' ', meaning))));
