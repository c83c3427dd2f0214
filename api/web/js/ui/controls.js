// Controls that several pages share.

import { serverNow } from '../api/http.js';
import { h } from './dom.js';
import { attempt, toast } from './feedback.js';
import { dated, timeLeft } from './words.js';

/** @import { Child, Props } from './dom.js' */

const URGENT_MS = 15_000;

/** @param {string} label @param {() => unknown} task @param {Props} [props] */
export const button = (label, task, props = {}) =>
  h('button', { type: 'button', 'data-key': label, onclick: attempt(task), ...props }, label);

/** @param {string} label @param {Child} control @param {Child} [hint] */
export const field = (label, control, hint) =>
  h('div', { class: 'field' }, h('label', {}, h('span', {}, label), control), hint && h('small', {}, hint));

/** @param {[string | number, string][]} choices @param {unknown} [chosen] @param {Props} [props] */
export const select = (choices, chosen, props = {}) =>
  h('select', props, choices.map(([value, text]) => h('option', { value, selected: value === chosen }, text)));

/** @param {string} heading @param {Child[]} children */
export const panel = (heading, ...children) =>
  h('section', { class: 'panel', 'aria-label': heading }, h('h2', {}, heading), ...children);

/** A page of one column. @param {Child} heading @param {Child[]} children */
export const column = (heading, ...children) => h('div', { class: 'narrow' }, h('h1', {}, heading), ...children);

/** A part of a panel that stays shut until it is wanted. @param {string} summary @param {Child} body */
export const folded = (summary, body) => h('details', {}, h('summary', {}, summary), body);

/** @param {string[]} headings @param {Child[][]} rows The first cell of each names it. */
export const dataTable = (headings, rows) =>
  h('div', { class: 'scrolls', tabindex: 0 }, h('table', {},
    h('thead', {}, h('tr', {}, headings.map((text) => h('th', { scope: 'col' }, text)))),
    h('tbody', {}, rows.map(([name, ...cells]) =>
      h('tr', {}, h('th', { scope: 'row' }, name), cells.map((cell) => h('td', {}, cell)))))));

/** Text to hand on. Plain HTTP has no clipboard, so there it is selected. @param {string} label @param {string} value @param {'input' | 'textarea'} [tag] */
export function copyable(label, value, tag = 'input') {
  const input = h(tag, { readonly: true, onfocus: () => input.select() });
  input.defaultValue = value;
  const copy = async () => {
    input.select();
    if (!navigator.clipboard) return toast('Selected. Copy it from the keyboard or the menu.');
    await navigator.clipboard.writeText(value);
    return toast('Copied.');
  };
  return h('div', { class: 'row inline' }, field(label, input), button('Copy', copy));
}

/** @param {HTMLTimeElement} clock */
function tick(clock) {
  const left = Date.parse(clock.dateTime) - serverNow();
  clock.textContent = `${timeLeft(left)} left`;
  clock.classList.toggle('urgent', left < URGENT_MS);
  return clock;
}

/** The time left to a seat, if it has a deadline. @param {{deadlines: {seat: number, at: string}[]}} game @param {number | null} seat */
export function countdown({ deadlines }, seat) {
  const at = deadlines.find((deadline) => deadline.seat === seat)?.at;
  return at && tick(h('time', { class: 'countdown', role: 'timer', datetime: at, title: `Until ${dated(at)}` }));
}

setInterval(() => {
  for (const clock of document.querySelectorAll('time')) if (clock.matches('.countdown')) tick(clock);
}, 500);
