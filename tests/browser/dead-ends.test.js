// Holidays, and the ways on from a table that is stuck.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, assertTouchable } from './harness/access.js';
import { call, gameOf, register, registerAccount, seatTwo } from './harness/api.js';
import { PHONE, assertWellDrawn, buttonOf, fillIn, gameOn, press, visit, visitAs } from './harness/site.js';
import { says } from './harness/table.js';

test('the form allows holidays from turns of 12 hours, until the host says otherwise', async () => {
  const ada = await register('Ada');
  const page = await visitAs(ada, '/#/new');
  const [time, holidays] = [page.getByLabel('Time for a turn'), page.getByLabel('Allow holidays')];
  await page.getByLabel('Unit of time').selectOption('hours');
  await time.fill('11');
  assert.equal(await holidays.isChecked(), false);
  await time.fill('12');
  await press(page, 'Create the game');
  assert.equal((await gameOf(await gameOn(page), ada)).clock?.holidays, true);
  await page.getByText('A player’s holiday stops their clock.').waitFor();

  await page.goto('/#/new');
  await page.getByLabel('Unit of time').selectOption('days');
  await time.fill('1');
  await holidays.uncheck();
  await time.fill('2');
  await press(page, 'Create the game');
  assert.deepEqual((await gameOf(await gameOn(page), ada)).clock, { turn_seconds: 172_800, on_timeout: 'autoplay' });
});

test('the table and the lobby say until when an opponent is away', async () => {
  const { ada, ben, address } = await seatTwo({ title: 'adventure_land', first_seat: 1, clock: { turn_seconds: 86_400, holidays: true } });
  const until = new Date(Date.now() + 5 * 86_400_000);
  await call('/me/holiday', ben, { until }, 'PUT');
  const day = until.toLocaleDateString('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });
  const page = await visitAs(ada, '/#/', { timezoneId: 'UTC' });
  await page.getByText(`Ben (away until ${day})`).waitFor();
  await page.goto(address);
  await says(page, `Ben is on holiday until ${day}`);
  assert.equal(await page.locator('.seat .pill').textContent(), `Away until ${day}`);
});

test('a game among friends is private, unless the host says otherwise', async () => {
  const [ada, ben] = [await register('Ada'), await register('Ben')];
  const page = await visitAs(ada, '/#/');
  const visibility = page.getByLabel('Visibility');
  await page.getByRole('link', { name: 'Play with friends' }).first().click();
  assert.equal(await visibility.inputValue(), 'private');

  await page.getByRole('link', { name: 'New game' }).click();
  await page.getByText('Listed in the lobby').waitFor();
  await page.getByRole('combobox', { name: /^Seat 1/ }).selectOption('reserved');
  await page.getByText('Only those with the invite link').waitFor();
  await visibility.selectOption('public');
  await fillIn(page, { 'Handle or player id for seat 1': ben.id });
  await press(page, 'Create the game');
  assert.equal((await gameOf(await gameOn(page), ada)).visibility, 'public');
});

test('a game that fills comes to wait for its host', async () => {
  const [ada, ben] = [await register('Ada'), await register('Ben')];
  const { id } = await call('/games', ada, { title: 'dragonwood', auto_start: false });
  const page = await visitAs(ada, '/#/');
  await page.getByRole('region', { name: 'Your games' }).getByText('1 seat free').waitFor();
  await call(`/games/${id}/join`, ben, {});
  await page.getByRole('region', { name: 'Waiting for you' }).getByText('Ready to start').click({ timeout: 14_000 });
  await press(page, 'Start the game');
  await page.locator('.game').waitFor();
  assert.equal((await gameOf(id, ada)).status, 'playing');
});

test('the host sees a seat declined, and reserves seats by handle and among recent opponents', async () => {
  const [{ ada, ben }, cy, dee] = [await seatTwo({ title: 'dragonwood' }), await register('Cy'), await registerAccount('Dee', 'dee')];
  const { id } = await call('/games', ada, { title: 'dragonwood', seats: 3, visibility: 'private', reserved: [{ seat: 1, player: cy.id }] });
  const page = await visitAs(ada, `/#/games/${id}`, PHONE);
  await call(`/games/${id}/leave`, cy, {});
  await page.getByText(/Cy declines/).waitFor();
  await press(page, 'Reserve seat 1');
  await fillIn(page, { 'Handle or player id': 'nobody' });
  await press(page, 'Invite');
  await page.getByText('Nobody has that handle').waitFor();
  for (const check of [assertWellDrawn, assertTouchable, assertAccessible]) await check(page);
  await fillIn(page, { 'Handle or player id': '@Dee' });
  await press(page, 'Invite');
  await press(page, 'Reserve seat 2');
  await press(page, 'Ben');
  await page.getByText('Seat 2, invited').waitFor();
  assert.deepEqual((await gameOf(id, ada)).invited.map((guest) => guest.id), [dee.id, ben.id]);

  for (const guest of [dee, ben]) await call(`/games/${id}/join`, guest, {});
  await press(page, 'Menu');
  await press(page, 'Story');
  await page.getByText('The host reserves seat 1 for Dee.').waitFor();
});

test('a renewed invite link replaces the old one', async () => {
  const ada = await register('Ada');
  const { id } = await call('/games', ada, { title: 'dragonwood', visibility: 'private' });
  const page = await visitAs(ada, `/#/games/${id}`);
  const old = await page.getByLabel('Invite link').inputValue();
  await press(page, 'Renew the link');
  await press(page.getByRole('dialog'), 'Renew the link');
  await page.getByText('The invite link is new.').waitFor();
  const renewed = await page.getByLabel('Invite link').inputValue();
  assert.notEqual(renewed, old);
  await (await visit(old)).getByRole('heading', { name: 'Lost in the fog' }).waitFor();
  await buttonOf(await visit(renewed), 'Take a seat').waitFor();
});

test('a rematch that was called off can be asked for again, and a refusal is explained', async () => {
  const { id, ada, ben, address } = await seatTwo({ title: 'dragonwood' });
  await call(`/games/${id}/resign`, ben, {});
  const first = await call(`/games/${id}/rematch`, ada, {});
  await call(`/games/${first.id}/abort`, ada, {});
  const page = await visitAs(ben, `/#/games/${first.id}`);
  await press(page, 'Ask for another rematch');
  await page.getByRole('heading', { name: 'Taking seats' }).waitFor();
  const second = await gameOf(await gameOn(page), ben);
  assert.deepEqual([second.rematch_of, second.host, second.status], [id, ben.id, 'open']);

  await call(`/games/${second.id}/abort`, ben, {});
  await call(`/me/blocks/${ben.id}`, ada, undefined, 'PUT');
  await page.goto(address);
  await press(page, 'Rematch');
  await page.getByText('There can be no rematch, because one of this game’s players has blocked another.').waitFor();
});

test('a player who waits can nudge, once a day', async () => {
  const { id, ada, ben, address } = await seatTwo({ title: 'adventure_land', first_seat: 1 });
  const [waiting, awaited] = [await visitAs(ada, address), await visitAs(ben, address)];
  await press(waiting, 'Nudge');
  await waiting.getByText('You nudged Ben.').waitFor();
  await says(awaited, 'Your turn');
  for (const page of [waiting, awaited]) assert.equal(await buttonOf(page, /^(Nudge|Claim)$/).count(), 0);
  assert.ok(Date.parse((await gameOf(id, ada)).nudge_at ?? '') > Date.now() + 23 * 3_600_000);
});

// Thirty days cannot pass here, so the page is shown what the server would then say.
test('a claim is confirmed first, and the results say how the game ended', async () => {
  const { id, ada, ben, address } = await seatTwo({ title: 'adventure_land', first_seat: 1 });
  const page = await visitAs(ada, '/#/');
  let claims = 0;
  await page.route(`**/v1/games/${id}?*`, async (route) => {
    const game = await (await route.fetch()).json();
    await route.fulfill({ json: { ...game, claim_at: game.claim_at && game.created_at } });
  });
  await page.route('**/claim', async (route) => {
    claims++;
    await route.fulfill({ json: await call(`/games/${id}/resign`, ben, {}) });
  });
  await page.goto(address);
  await says(page, 'Nothing has been played for 30 days.');
  for (const answer of ['Cancel', 'Claim']) {
    await press(page, 'Claim');
    await press(page.getByRole('dialog', { name: 'Claim?' }), answer);
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }
  await says(page, 'You win!');
  assert.equal(claims, 1);

  await page.route('**/events?*', async (route) => {
    const log = await (await route.fetch()).json();
    log.events.at(-1).claimed = true;
    await route.fulfill({ json: log });
  });
  await page.reload();
  await says(page, 'Ben had to resign, after 30 days of silence.');
  await page.getByText('2nd, absent').waitFor();
});
