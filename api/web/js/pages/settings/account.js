// A handle and a password: a guest choosing them, and an account changing them.

import { Problem, get, send } from '../../api/http.js';
import { bareHandle } from '../../api/players.js';
import { field, folded, panel } from '../../ui/controls.js';
import { currentPassword, handleInput, newPassword, showRecoveryCode } from '../../ui/credentials.js';
import { fill, h } from '../../ui/dom.js';
import { dialog } from '../../ui/feedback.js';
import { form } from '../../ui/forms.js';

/** @import { Me, Schemas } from '../../types.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @typedef {(request: Schemas['AccountRequest']) => Promise<void>} Save */

const HANDLE = /^[a-z0-9_-]{3,24}$/;
const HANDLE_HINT = '3 to 24 of a–z, 0–9, _ and -. Anyone can find you by it.';

const newHandle = () => handleInput({ 'data-about': 'handle' });

/** @param {string} deed @param {() => unknown} submit @param {Child[]} fields */
const accountForm = (deed, submit, ...fields) =>
  form({ class: 'stack', method: 'post' }, submit, ...fields, h('div', { class: 'row' }, h('button', { class: 'primary' }, deed)));

/** Tells a password manager whose password a form holds. @param {string} handle */
const owner = (handle) => handleInput({ value: handle, hidden: true });

/** @param {Save} save */
function signUp(save) {
  const [handle, password] = [newHandle(), newPassword('Password')];
  return accountForm('Create my account', () => save({ handle: bareHandle(handle.value), password: password.read() }),
    field('Handle', handle, HANDLE_HINT), password.element);
}

/** @param {Save} save */
const guestPanel = (save) => panel('Keep your games',
  h('p', {}, 'You play as a guest, so only the devices below can reach your games. With a handle and a password, you can sign in anywhere.'),
  signUp(save));

/** @param {Schemas['AccountRequest']} request */
function putAccount(request) {
  if (!HANDLE.test(request.handle)) throw new Problem(400, 'bad_handle', 'That cannot be a handle.', 'handle');
  return send('put', '/v1/me/account', {}, request);
}

/** Offers a guest an account on the way to a rated game, and resolves to whether the player has one. */
export async function askAccount() {
  if ((await get('/v1/me')).handle) return true;
  /** @type {ReturnType<typeof putAccount> | undefined} */
  let making;
  const entrance = signUp(async (request) => {
    await (making = putAccount(request));
    entrance.closest('dialog')?.close();
  });
  await dialog('Rated games need an account', h('div', { class: 'stack' },
    h('p', {}, 'You play as a guest. Choose a handle and a password, and you keep your name and your games.'), entrance), h('button', {}, 'Cancel'));
  // The code is shown only once, so it is waited for even if the dialog was shut first.
  const made = await making?.catch(() => undefined);
  if (made) await showRecoveryCode(made.handle, made.recovery_code);
  return Boolean(made);
}

/** @param {string} handle @param {Save} save */
function passwordChange(handle, save) {
  const [current, next] = [currentPassword('Current password', 'current_password'), newPassword('New password')];
  return accountForm('Change the password', () => save({ handle, password: next.read(), current_password: current.read() }),
    owner(handle), current.element, next.element,
    h('p', { class: 'muted' }, 'Other devices stay signed in. Revoke below any that should not.'));
}

/** The server sets a handle and a password together, so the password is set to itself. @param {string} handle @param {string} password */
const keeping = (handle, password) => ({ handle, password, current_password: password });

/** @param {Save} save */
function handleChange(save) {
  const [next, password] = [newHandle(), currentPassword('Password')];
  return accountForm('Change the handle', () => save(keeping(bareHandle(next.value), password.read())),
    field('New handle', next, HANDLE_HINT), password.element);
}

/** @param {string} handle @param {Save} save */
function codeChange(handle, save) {
  const password = currentPassword('Password');
  return accountForm('Make a new code', () => save(keeping(handle, password.read())), owner(handle), password.element);
}

/** @param {Me} player @param {EventTarget} changes Is sent `account` once `player` has their new handle. */
export function accountPanel(player, changes) {
  const element = h('div');

  /** @param {string | null} handle */
  const draw = (handle) => fill(element, handle === null ? guestPanel(save) : panel('Account',
    h('p', {}, 'You sign in as ', h('b', {}, `@${handle}`), '. Each change here gives you a new recovery code.'),
    h('div', {},
      folded('Change your password', passwordChange(handle, save)),
      folded('Change your handle', handleChange(save)),
      folded('Replace your recovery code', codeChange(handle, save)))));

  /** @type {Save} */
  async function save(request) {
    const { handle, recovery_code } = await putAccount(request);
    player.handle = handle;
    changes.dispatchEvent(new Event('account'));
    draw(handle);
    await showRecoveryCode(handle, recovery_code);
  }

  draw(player.handle);
  return element;
}
