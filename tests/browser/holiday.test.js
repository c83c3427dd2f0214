import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, register } from './harness/api.js';
import { assertUsable, panelOf } from './harness/settings.js';
import { PHONE, fillIn, press, visitAs } from './harness/site.js';

/** A day in Tokyo, which has no summer time. @param {number} days From now. */
const inDays = (days) => new Date(Date.now() + (days * 24 + 9) * 3_600_000).toISOString().slice(0, 10);

test('a holiday runs to the end of a day where the player is, moves, and ends early', async () => {
  const ada = await register('Ada');
  const page = await visitAs(ada, '/#/settings', { ...PHONE, timezoneId: 'Asia/Tokyo' });
  const holiday = panelOf(page, 'Holiday');
  const until = async () => Date.parse((await call('/me/holiday', ada)).until);
  await holiday.getByText('You have 21 days of holiday left').waitFor();
  const soon = inDays(3);
  await fillIn(holiday, { 'Last day away': soon });
  await press(holiday, 'Go on holiday');
  await holiday.getByText(/You have 17 days.* after this one/).waitFor();
  assert.equal(await until(), Date.parse(`${soon}T24:00+09:00`));

  await holiday.getByText('Change your last day').click();
  await assertUsable(page);
  const day = holiday.getByLabel('Last day away');
  assert.equal(await day.inputValue(), soon);
  const latest = (await day.getAttribute('max')) ?? '';
  await day.fill(latest);
  await press(holiday, 'Change the day');
  await holiday.getByText(/You have (\d+ hours?|no time) of/).waitFor();
  assert.equal(await until(), Date.parse(`${latest}T24:00+09:00`));

  await press(holiday, 'Come back now');
  await holiday.getByText(/You have 2[01] days/).waitFor();
  assert.equal((await call('/me/holiday', ada)).until, null);
});
