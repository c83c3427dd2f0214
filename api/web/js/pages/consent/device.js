// Letting in a program that has no browser, by the code that it shows.

import { getOnce } from '../../api/http.js';
import { column, field } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { VERBATIM, form } from '../../ui/forms.js';
import { decider } from './decider.js';
import { question } from './question.js';

/** @import { Visit } from '../../types.js' */

const HEADING = 'Connect a device';

/** A code as the device shows it, however it was typed. @param {string} typed */
const asShown = (typed) => typed.toUpperCase().replace(/[^A-Z0-9]/g, '').replace(/^.{4}(?=.)/, '$&-');

/** @param {string} code */
const lead = (code) => h('header', {},
  h('p', {}, 'Check that your device shows this code:'),
  h('p', { class: 'asker user-code' }, code),
  h('p', { class: 'caution' }, 'Go on only if you started this yourself, just now. If someone sent you this code or link, deny it: they would get into your games.'));

/** @param {boolean} allowed */
const outcome = (allowed) => h('div', { class: 'panel' },
  h('p', { role: 'status' }, allowed ? 'The device is let in. You can go back to it now.' : 'The device is refused, and gets nothing.'),
  h('a', { class: 'button', href: '#/' }, 'Back to the lobby'));

/** @param {Visit} visit */
export async function devicePage({ root, params, signal }) {
  const player = await decider(root, HEADING);
  if (!player) return;
  const input = h('input', {
    ...VERBATIM, autocapitalize: 'characters', autocomplete: 'off', required: true, value: params.code, class: 'user-code', 'data-about': 'user_code',
  });

  const lookUp = async () => {
    const subject = { user_code: asShown(input.value) };
    // Wrong codes are limited, so a refusal is not tried again.
    const consent = await getOnce('/v1/me/consents', subject);
    if (signal.aborted) return;
    history.replaceState(null, '', `#/device?code=${subject.user_code}`);
    fill(root, column(HEADING, question({ player, subject, consent, lead: lead(subject.user_code) }, (allowed) => {
      if (!signal.aborted) history.replaceState(null, '', '#/device');
      fill(root, column(HEADING, outcome(allowed)));
    })));
  };

  const element = form({ class: 'panel' }, lookUp,
    h('p', {}, 'Type the code that your terminal, chat client or other device shows. A code lasts only a few minutes.'),
    h('div', { class: 'row inline' }, field('Code', input), h('button', { class: 'primary' }, 'Continue')));
  fill(root, column(HEADING, element));
  input.focus();
  if (params.code) element.requestSubmit();
}
