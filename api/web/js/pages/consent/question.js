// What an app asks of a player, and their answer.

import { send } from '../../api/http.js';
import { h } from '../../ui/dom.js';
import { form } from '../../ui/forms.js';

/** @import { Me, Schemas } from '../../types.js' */
/** @import { Child } from '../../ui/dom.js' */

/**
 * @param {object} question
 * @param {Me} question.player
 * @param {{request: string} | {user_code: string}} question.subject
 * @param {Schemas['Consent']} question.consent
 * @param {Child} question.lead Says who asks.
 * @param {(allowed: boolean, redirect: string | null) => void} onAnswer
 */
export function question({ player, subject, consent, lead }, onAnswer) {
  let allow = false;

  /** The second click of a double click was aimed at whatever was here before. @param {boolean} choice */
  const choose = (choice) => (/** @type {MouseEvent} */ event) => {
    if (event.detail > 1) event.preventDefault();
    else allow = choice;
  };

  async function answer() {
    const allowed = allow;
    const { redirect_to } = await send('post', '/v1/me/consents', {}, { ...subject, allow: allowed });
    onAnswer(allowed, redirect_to);
  }

  return form({ class: 'panel consent' }, answer,
    lead,
    h('p', {}, 'It calls itself “', h('bdi', {}, consent.client_id), '”. Nobody has checked that name.'),
    h('h2', {}, 'It asks to'),
    h('ul', { class: 'bullets' }, consent.allows.map((words) => h('li', {}, words))),
    h('p', { class: 'muted' }, 'It cannot see your password or change your account, and you can revoke it under Settings.'),
    h('div', { class: 'row spread decider' },
      h('p', {}, 'Signed in as ', h('bdi', { class: 'strong' }, player.name), player.handle ? ` (@${player.handle})` : ' (a guest)'),
      h('a', { class: 'link', href: '#/sign-in' }, 'Not you?')),
    h('div', { class: 'answers' },
      h('button', { onclick: choose(false) }, 'Deny'), h('button', { class: 'primary', onclick: choose(true) }, 'Allow')));
}
