import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PASSWORD, call, register, registerAccount, seatTwo, statusFor } from './harness/api.js';
import { startMailbox } from './harness/mailbox.js';
import { assertUsable, panelOf } from './harness/settings.js';
import { PHONE, fillIn, press, server, storedOn, visit, visitAs } from './harness/site.js';

/** @import { Player } from './harness/api.js' */

const OTHER_PASSWORD = 'violet anchor seldom porridge';

const mailbox = await startMailbox();
await server.restart(async () => {}, mailbox.flags);

/** @param {Player} player @param {string} address @param {string} [current_password] */
async function giveAddress(player, address, current_password) {
  await call('/me/email', player, { address, current_password }, 'PUT');
  assert.ok((await fetch(await mailbox.link(address, '/mail/confirm/'), { method: 'POST' })).ok);
}

test('an address is set with the password, sent its link again, confirmed, changed and removed', async () => {
  const ada = await registerAccount('Ada', 'ada');
  const page = await visitAs(ada, '/#/settings', PHONE);
  const mail = panelOf(page, 'Mail');
  await fillIn(mail, { 'Mail address': 'ada@example.org', 'Your password': 'not it' });
  await page.keyboard.press('Enter');
  await mail.getByText('Your password is wrong').waitFor();
  await fillIn(mail, { 'Your password': PASSWORD });
  await page.keyboard.press('Enter');
  await mail.getByText('Not confirmed').waitFor();
  await mailbox.link('ada@example.org', '/mail/confirm/');
  await mail.getByText('Get another link').click();
  await assertUsable(page);
  await fillIn(mail, { 'Your password': PASSWORD });
  await press(mail, 'Send the link again');

  const link = await mailbox.link('ada@example.org', '/mail/confirm/');
  const opened = await visit(link, PHONE);
  await assertUsable(opened);
  assert.equal((await call('/me/email', ada)).confirmed, false);
  await press(opened, 'Confirm');
  await opened.getByRole('heading', { name: 'Your address is confirmed' }).waitFor();
  await mail.getByText('Confirmed', { exact: true }).waitFor();

  await mail.getByText('Change your address').click();
  await fillIn(mail, { 'New mail address': 'adele@example.org', 'Your password': PASSWORD });
  await page.keyboard.press('Enter');
  await mail.getByText('adele@example.org').waitFor();
  await opened.goto(link);
  await press(opened, 'Confirm');
  await opened.getByRole('heading', { name: 'This link does not work' }).waitFor();

  await press(mail, 'Remove');
  await press(page.getByRole('dialog'), 'Remove');
  await mail.getByLabel('Mail address', { exact: true }).waitFor();
  assert.equal((await call('/me/email', ada)).address, null);
});

test('a guest is asked for a password only once they have one', async () => {
  const page = await visitAs(await register('Ben'), '/#/settings');
  const mail = panelOf(page, 'Mail');
  await fillIn(mail, { 'Mail address': 'ben@example.org' });
  await page.keyboard.press('Enter');
  await mailbox.link('ben@example.org', '/mail/confirm/');
  await press(mail, 'Send the link again');
  await mailbox.link('ben@example.org', '/mail/confirm/');

  await fillIn(page, { Handle: 'ben', Password: PASSWORD });
  await press(page, 'Create my account');
  await press(page, 'I have kept it');
  await mail.getByText('Get another link').click();
  await fillIn(mail, { 'Your password': PASSWORD });
  await page.keyboard.press('Enter');
  assert.ok((await mailbox.link('ben@example.org', '/mail/confirm/')).startsWith(server.url));
});

test('a notice’s link unsubscribes, and Settings turns a digest on in the browser’s time zone', async () => {
  const { id, ada, ben } = await seatTwo({ title: 'dragonwood' });
  await giveAddress(ben, 'turns@example.org');
  await call(`/games/${id}/resign`, ada, {});
  const page = await visitAs(ben, await mailbox.link('turns@example.org', '/mail/unsubscribe/'), { ...PHONE, timezoneId: 'Asia/Tokyo' });
  await press(page, 'Unsubscribe');
  await page.getByRole('heading', { name: 'You are unsubscribed' }).waitFor();
  await assertUsable(page);
  await page.getByRole('link', { name: 'Open Settings' }).click();

  const mail = panelOf(page, 'Mail');
  await mail.getByText('What is sent: nothing').click();
  await mail.getByLabel('It is my turn').check();
  await mail.getByRole('combobox', { name: 'Send' }).selectOption('One digest a day');
  await mail.getByLabel('Hour').selectOption('19:00');
  await press(mail, 'Save');
  await mail.getByText('1 of 8 kinds, daily at 19:00 (Asia/Tokyo)').waitFor();
  const { kinds, digest } = await call('/me/email', ben);
  assert.deepEqual([kinds, digest], [['your_turn'], { hour: 19, time_zone: 'Asia/Tokyo' }]);
  await fillIn(mail, { 'Time zone': 'Narnia' });
  await page.keyboard.press('Enter');
  await mail.getByRole('alert').getByText('Time zone is no').waitFor();
  await assertUsable(page);
});

test('a mailed link sets a forgotten password once, and only when it is submitted', async () => {
  const cleo = await registerAccount('Cleo', 'cleo');
  await giveAddress(cleo, 'cleo@example.org', PASSWORD);
  const asking = await visit('/#/sign-in', PHONE);
  await asking.getByRole('link', { name: 'Forgot your password?' }).click();
  let link = '';
  for (const who of ['@Cleo', 'cleo@example.org']) {
    await fillIn(asking, { 'Handle or mail address': who });
    await asking.keyboard.press('Enter');
    await asking.getByText('a link is on its way').waitFor();
    link = await mailbox.link('cleo@example.org', '#/recover?token=');
  }
  await assertUsable(asking);

  const page = await visit(link, PHONE);
  await page.getByRole('heading', { name: 'Choose a new password' }).waitFor();
  assert.deepEqual([page.url(), await statusFor(cleo)], [`${server.url}/#/recover`, 200]);
  await page.reload();
  await fillIn(page, { 'New password': 'short' });
  await page.keyboard.press('Enter');
  await page.getByText('must have 15 to 256 characters').waitFor();
  await assertUsable(page);
  await fillIn(page, { 'New password': OTHER_PASSWORD });
  await page.keyboard.press('Enter');
  await press(page, 'I have kept it');
  await page.getByRole('heading', { name: 'Welcome, Cleo' }).waitFor();
  assert.deepEqual([await statusFor(cleo), await statusFor(await storedOn(page))], [401, 200]);

  await page.goto(link);
  await fillIn(page, { 'New password': PASSWORD });
  await page.keyboard.press('Enter');
  await page.getByText('That link has expired, has been used').waitFor();
  assert.equal((await call('/sessions', null, { handle: 'cleo', password: OTHER_PASSWORD })).id, cleo.id);
});

test('a server without SMTP offers no mail', async (t) => {
  await server.restart(async () => {});
  t.after(() => server.restart(async () => {}, mailbox.flags));
  const page = await visitAs(await register('Ada'), '/#/settings');
  await panelOf(page, 'Push').waitFor();
  assert.doesNotMatch(await page.locator('main').innerText(), /mail/i);
  await page.goto('/#/recover');
  await page.getByLabel('Recovery code').waitFor();
  assert.doesNotMatch(await page.locator('main').innerText(), /mail/i);
});
