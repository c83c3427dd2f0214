import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PASSWORD, call, gameOf, limitedTo, register, registerAccount, seatTwo, statusFor } from './harness/api.js';
import { downloadBy, fillIn, press, server, storedOn, visit, visitAs } from './harness/site.js';

/** @import { Page } from 'playwright-core' */

const OTHER_PASSWORD = 'violet anchor seldom porridge';

/** Reads the recovery code that is shown, and dismisses it. @param {Page} page */
async function keepCode(page) {
  const code = await page.getByRole('dialog').getByLabel('Recovery code').inputValue();
  await press(page, 'I have kept it');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  return code;
}

test('a guest becomes an account, signs out, and finds their games by password', async () => {
  const ada = await register('Ada');
  await registerAccount('Other', 'taken');
  await call('/games', ada, { title: 'dragonwood' });
  const page = await visitAs(ada, '/#/');
  await page.getByRole('link', { name: 'Keep my games' }).click();
  for (const [Handle, Password, words] of /** @type {const} */ ([
    ['ada', 'short', 'Password must have 15 to 256 characters'], ['a b', PASSWORD, 'That cannot be a handle'], ['Taken', PASSWORD, 'Another player has that handle'],
  ])) {
    await fillIn(page, { Handle, Password });
    await press(page, 'Create my account');
    await page.getByRole('alert').getByText(words).waitFor();
  }
  await fillIn(page, { Handle: 'Ada' });
  await press(page, 'Create my account');
  const file = await downloadBy(page, 'Download');
  assert.ok(file.includes(`Handle: ada\nCode: ${await keepCode(page)}\n`), file);

  await press(page, 'Sign out');
  await page.getByText('You can sign in again as @ada').waitFor();
  await press(page.getByRole('dialog'), 'Sign out');
  await page.getByRole('link', { name: 'Sign in to your games' }).click();
  await fillIn(page, { Handle: '@ADA', Password: PASSWORD });
  const password = page.getByLabel('Password', { exact: true });
  assert.deepEqual([await password.getAttribute('type'), await password.getAttribute('autocomplete')], ['password', 'current-password']);
  await press(page, 'Show password');
  assert.equal(await password.getAttribute('type'), 'text');
  await press(page, 'Sign in');
  await page.getByRole('region', { name: 'Your games' }).getByText('Dragonwood').waitFor();
  assert.deepEqual((await storedOn(page)).player, { id: ada.id, name: 'Ada' });
});

test('a wrong password or code signs nobody out, and a right one replaces the session', async () => {
  const cleo = await registerAccount('Cleo', 'cleo');
  await registerAccount('Dan', 'dan');
  const page = await visitAs(cleo, '/#/recover');
  await fillIn(page, { Handle: 'dan', 'Recovery code': cleo.recovery_code, 'New password': OTHER_PASSWORD });
  await page.keyboard.press('Enter');
  await page.getByText('The handle or the recovery code is wrong').waitFor();
  await page.goto('/#/sign-in');
  await fillIn(page, { Password: OTHER_PASSWORD, Handle: 'dan' });
  await page.keyboard.press('Enter');
  await page.getByText('The handle or the password is wrong').waitFor();
  assert.equal((await storedOn(page)).token, cleo.token);

  await fillIn(page, { Password: PASSWORD });
  await Promise.all([page.waitForResponse((it) => it.request().method() === 'DELETE'), page.keyboard.press('Enter')]);
  await page.getByRole('heading', { name: 'Welcome, Dan' }).waitFor();
  assert.equal(await statusFor(cleo), 401);
});

test('a guest is warned before a password signs them out', async () => {
  const guest = await register('Guest');
  await registerAccount('Eve', 'eve');
  const page = await visitAs(guest, '/#/sign-in');
  await fillIn(page, { Handle: 'eve', Password: PASSWORD });
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByText('you lose your games').waitFor();
  await press(page, 'Cancel');
  await page.locator('form[aria-busy]').waitFor({ state: 'detached' });
  assert.equal((await storedOn(page)).token, guest.token);
});

test('a recovery code sets the password, even on a device that is signed in, and gives the next code', async () => {
  const fay = await registerAccount('Fay', 'fay');
  const page = await visitAs(fay, '/#/sign-in');
  await page.getByRole('link', { name: 'Forgot your password?' }).click();
  await fillIn(page, { 'Recovery code': fay.recovery_code.toLowerCase(), Handle: 'fay', 'New password': OTHER_PASSWORD });
  await page.keyboard.press('Enter');
  const recovery_code = await keepCode(page);
  await page.getByRole('heading', { name: 'Welcome, Fay' }).waitFor();
  assert.deepEqual([await statusFor(fay), await statusFor(await storedOn(page))], [401, 200]);
  assert.equal((await call('/sessions', null, { handle: 'fay', password: OTHER_PASSWORD })).id, fay.id);
  assert.equal((await call('/recoveries', null, { handle: 'fay', recovery_code, password: PASSWORD })).id, fay.id);
});

test('the password, the handle and the recovery code each change, given the current password', async () => {
  const gil = await registerAccount('Gil', 'gil');
  const page = await visitAs(gil, '/#/settings');
  await page.getByText('Change your password').click();
  await fillIn(page, { 'Current password': 'not it', 'New password': OTHER_PASSWORD });
  await page.keyboard.press('Enter');
  await page.getByText('Current password is wrong').waitFor();
  await fillIn(page, { 'Current password': PASSWORD });
  await page.keyboard.press('Enter');
  await keepCode(page);

  await page.getByText('Change your handle').click();
  await fillIn(page, { 'New handle': 'gilbert', Password: OTHER_PASSWORD });
  await page.keyboard.press('Enter');
  await keepCode(page);
  assert.equal((await call('/sessions', null, { handle: 'gilbert', password: OTHER_PASSWORD })).id, gil.id);

  await page.getByText('Replace your recovery code').click();
  await fillIn(page, { Password: OTHER_PASSWORD });
  await page.keyboard.press('Enter');
  assert.equal((await call('/recoveries', null, { handle: 'gilbert', recovery_code: await keepCode(page), password: PASSWORD })).id, gil.id);
});

test('a token is made with chosen scopes and life, and pasting it gives a clear page', async () => {
  const ada = await register('Ada');
  const page = await visitAs(ada, '/#/settings');
  await page.getByText('Make a token for a program').click();
  await fillIn(page, { 'What it is for': '<i>Bot</i>' });
  await page.getByLabel('Expires').selectOption('After 7 days');
  await page.getByLabel('read', { exact: true }).uncheck();
  await press(page, 'Make the token');
  await page.getByText('Tick at least one').waitFor();
  await page.getByLabel('play', { exact: true }).check();
  await press(page, 'Make the token');
  const token = await page.getByLabel('Token', { exact: true }).inputValue();
  assert.match(await page.getByRole('listitem').filter({ hasText: '<i>Bot</i>' }).innerText(), /Allows play\n.*Not used yet · Expires/s);
  const { scopes, created_at, expires_at } = (await call('/me/tokens', ada)).tokens[1];
  assert.deepEqual([scopes, Math.round((Date.parse(expires_at) - Date.parse(created_at)) / 86_400_000)], [['play'], 7]);

  const other = await visit(`/#/sign-in?token=${token}`);
  await other.getByText('This token allows only play').waitFor();
  await press(other, 'Sign in');
  await other.getByRole('link', { name: 'Settings' }).click();
  await other.getByRole('heading', { name: 'A limited token' }).waitFor();
  await press(other, 'Sign out');
  await press(other.getByRole('dialog'), 'Sign out');
  await other.getByLabel('Your name').waitFor();
  assert.deepEqual([await statusFor({ token }), await statusFor(ada)], [401, 200]);
});

test('a limited token does not count as a guest’s way back', async () => {
  const ada = await register('Ada');
  await limitedTo(ada, ['read']);
  const page = await visitAs(ada, '/#/settings');
  await press(page, 'Sign out');
  assert.match(await page.getByRole('dialog').innerText(), /This is your only device/);
});

test('a player downloads their data, and deletes their account', async () => {
  const { id, ada, ben } = await seatTwo({ title: 'dragonwood' });
  const page = await visitAs(ada, '/#/settings');
  const { player, games } = JSON.parse(await downloadBy(page, 'Download my data'));
  assert.deepEqual([player.id, games.length], [ada.id, 1]);
  await press(page, 'Delete my account');
  await page.getByText('You resign every game').waitFor();
  await press(page.getByRole('dialog'), 'Delete my account');
  await page.getByText('Your account is deleted').waitFor();
  await page.getByLabel('Your name').waitFor();
  const { status, players } = await gameOf(id, ben);
  assert.deepEqual([await storedOn(page), status, players[0]?.name], [null, 'finished', 'Deleted player']);
  await page.goto(`/#/players/${ada.id}`);
  await page.getByText('This account has been deleted').waitFor();
});

test('a banned player is told so, and plays on with the same token once it is lifted', async () => {
  const ada = await register('Ada');
  const page = await visitAs(ada, '/#/');
  await page.getByText('None yet').waitFor();
  await server.operate('players', 'ban', ada.id);
  await page.getByRole('heading', { name: 'You are banned' }).waitFor();
  await page.reload();
  await page.getByRole('heading', { name: 'You are banned' }).waitFor();
  await server.operate('players', 'unban', ada.id);
  // The server learns of it a moment after the command.
  for (let tries = 0; (await statusFor(ada)) !== 200; tries++) assert.ok(tries < 100_000, 'the ban is lifted');
  await press(page, 'Check again');
  await page.getByText('None yet').waitFor();
  assert.equal((await storedOn(page)).token, ada.token);
});

test('a server for friends asks a newcomer for its code', async (t) => {
  await server.restart(async () => {}, ['--registration-code', 'mellon']);
  t.after(() => server.restart(async () => {}));
  const page = await visit('/#/');
  await fillIn(page, { 'Your name': 'Ada' });
  assert.equal(await page.getByLabel('Registration code').isVisible(), false);
  await page.keyboard.press('Enter');
  await page.getByText('New players need a code here').waitFor();
  await page.keyboard.type('melon\n');
  await page.getByText('That is not this server’s code').waitFor();
  await fillIn(page, { 'Registration code': 'mellon' });
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Welcome, Ada' }).waitFor();
});
