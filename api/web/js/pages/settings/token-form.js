// Making a token with only the scopes and the life that a program needs.

import { send, serverNow } from '../../api/http.js';
import { copyable, field, select } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { dialog } from '../../ui/feedback.js';
import { form } from '../../ui/forms.js';
import { dated, duration } from '../../ui/words.js';
import { SCOPES, scopeList } from './scopes.js';

/** @import { Scope } from '../../types.js' */

const DAY = 86_400;
const LIVES = [3600, DAY, 7 * DAY, 30 * DAY, 365 * DAY];

/** @param {string | null} expiry */
function lifeSelect(expiry) {
  const lives = LIVES.filter((seconds) => !expiry || serverNow() + seconds * 1000 < Date.parse(expiry));
  const choices = lives.map((seconds) => /** @type {[number, string]} */ ([seconds, `After ${duration(seconds)}`]));
  return select([...choices, ['', expiry ? `With this device, on ${dated(expiry)}` : 'Never']], lives.includes(30 * DAY) ? 30 * DAY : '');
}

/**
 * A token can make none with more scopes or a longer life, so none is offered.
 * @param {Scope[]} held @param {string | null} expiry Of this device's token. @param {() => void} onMade
 */
export function tokenForm(held, expiry, onMade) {
  const label = h('input', { placeholder: 'My bot', 'data-about': 'label' });
  const boxes = held.map((scope) => ({ scope, box: h('input', { type: 'checkbox', checked: scope === 'read' }) }));
  const life = lifeSelect(expiry);

  async function make() {
    const scopes = boxes.filter(({ box }) => box.checked).map(({ scope }) => scope);
    if (scopes.length === 0) throw new Error('Tick at least one thing that it may do.');
    const made = await send('post', '/v1/me/tokens', {}, { label: label.value.trim() || undefined, scopes, expires_in: Number(life.value) || undefined });
    element.reset();
    onMade();
    dialog('Your new token', [h('p', {}, 'It is shown only now. Whoever has it can:'), scopeList(made.scopes), copyable('Token', made.token)]);
  }

  const element = form({ class: 'stack' }, make,
    h('div', { class: 'fields' }, field('What it is for', label), field('Expires', life)),
    h('fieldset', { class: 'scopes' }, h('legend', {}, 'It may'), boxes.map(({ scope, box }) => field(scope, box, SCOPES[scope]))),
    h('div', { class: 'row' }, h('button', { class: 'primary' }, 'Make the token')));
  return element;
}
