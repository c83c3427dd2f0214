// A player's mail address, and what is sent to it.

import { get, getOnce, send } from '../../api/http.js';
import { keepFresh } from '../../api/refresh.js';
import { button, field, folded, panel } from '../../ui/controls.js';
import { currentPassword, handleInput } from '../../ui/credentials.js';
import { fill, h } from '../../ui/dom.js';
import { confirmed, toast } from '../../ui/feedback.js';
import { VERBATIM, form } from '../../ui/forms.js';
import { preferences } from './preferences.js';

/** @import { Me, Schemas } from '../../types.js' */

const CONFIRMATION_POLL_MS = 5000;

const addressInput = () => h('input', { ...VERBATIM, type: 'email', required: true, autocomplete: 'email', 'data-about': 'address' });

/** @param {Me} player @param {EventTarget} changes Fires `account` when a guest gains a password. @param {AbortSignal} signal */
export async function mailPanel(player, changes, signal) {
  const body = h('div', { class: 'stack' });
  let email = await get('/v1/me/email');

  /** Has a link sent to a new address, or again to a `known` one. @param {string} [known] */
  function addressForm(known) {
    const [input, password] = [addressInput(), player.handle ? currentPassword('Your password') : undefined];
    async function submit() {
      const request = { address: known ?? input.value, current_password: password?.read() };
      draw(await send('put', '/v1/me/email', {}, request).catch((error) => {
        throw error.code === 'rate_limited' ? new Error('That is too many tries for now. It can be an hour until another link can be sent.') : error;
      }));
      toast(email.confirmed ? 'That is your address already.' : 'A link is on its way.');
    }
    return form({ class: 'stack', method: 'post' }, submit,
      !known && field(email.address ? 'New mail address' : 'Mail address', input),
      password && [handleInput({ value: player.handle, hidden: true }), password.element],
      h('div', { class: 'row' }, known
        ? h('button', { 'data-key': 'again' }, 'Send the link again')
        : h('button', { class: 'primary' }, 'Send me a link')));
  }

  /** @param {Schemas['Email']} latest */
  function draw(latest) {
    email = latest;
    const { address } = email;
    fill(body, address === null ? addressForm() : [
      h('div', { class: 'row spread' },
        h('bdi', { class: 'about mail-address strong' }, address),
        h('span', { class: ['pill', !email.confirmed && 'lit'] }, email.confirmed ? 'Confirmed' : 'Not confirmed'),
        button('Remove', remove)),
      !email.confirmed && h('p', { class: 'advice' },
        'Open the link that was mailed to you, and press Confirm. Nothing else is sent until then. If it does not come, look in your spam folder.'),
      h('div', {},
        !email.confirmed && (player.handle ? folded('Get another link', addressForm(address)) : addressForm(address)),
        preferences(email, async (wishes) => (email = await send('patch', '/v1/me/email', {}, wishes))),
        folded('Change your address', addressForm())),
    ]);
  }

  async function remove() {
    if (!(await confirmed('Remove', 'Nothing more is sent to this address, and it can no longer reset your password.'))) return;
    await send('delete', '/v1/me/email');
    draw({ address: null, confirmed: false, kinds: [], digest: null });
  }

  /** The link is opened in another window, or on another device. */
  async function noticeConfirmation() {
    const before = email;
    if (before.address === null || before.confirmed) return;
    const latest = await getOnce('/v1/me/email', {}).catch(() => null);
    // A change in the meantime is newer than this answer.
    if (latest?.confirmed && email === before) draw(latest);
  }

  draw(email);
  changes.addEventListener('account', () => draw(email));
  keepFresh(noticeConfirmation, CONFIRMATION_POLL_MS, signal);
  return panel('Mail',
    h('p', { class: 'muted' }, 'Get a mail when it is your turn, with what you have missed. It can also reset a forgotten password.'), body);
}
