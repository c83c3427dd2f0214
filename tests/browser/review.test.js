import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertUsable } from './harness/access.js';
import { call, gameOf, seatTwo } from './harness/api.js';
import { PHONE, buttonOf, fillIn, gameOn, press, shows, visit, visitAs } from './harness/site.js';

/** @import { Page } from 'playwright-core' */
/** @import { Review } from '../../api/web/js/types.js' */

/** A short game, in which Ada only draws or passes, and then resigns. @param {object} [settings] */
async function thrownAway(settings, moves = 11) {
  const table = await seatTwo({ title: 'dragonwood', ...settings });
  await table.playUntil((_, { seq }) => seq > moves, (offers, { waiting_on }) =>
    offers.find(({ action }) => waiting_on.includes(0) && ['reload', 'end_turn'].includes(action.type)) ?? offers[0]);
  await call(`/games/${table.id}/resign`, table.ada, {});
  return table;
}

/** @param {Page} page */
const chancesOn = (page) => page.getByRole('region', { name: 'Chances' });

test('the results lead to the review, which steps to an error, shows the better move and ends with its sentence', async () => {
  const { id, ada, address } = await thrownAway({}, 24);
  const page = await visitAs(ada, address, PHONE);
  await page.route('**/review', (route) => route.fulfill({ status: 202, json: { progress: 0.25 } }));
  await page.getByRole('link', { name: 'Review', exact: true }).click();
  await page.getByText('Reviewing the game… 25%').waitFor();
  await press(page, 'Next move');
  await shows(page, 4);
  await page.unroute('**/review');
  await page.getByRole('img', { name: 'chance of winning' }).waitFor();

  /** @type {Review} */
  const { decisions, seats, chances } = await call(`/games/${id}/review`);
  const error = decisions.find(({ verdict, best }) => verdict !== 'fine' && best.type === 'capture');
  assert.ok(error?.best.type === 'capture', 'the review finds no attack that was missed');
  await page.keyboard.press('Home');
  for (const { seq } of decisions.filter((it) => it.verdict !== 'fine' && it.seq <= error.seq)) {
    while (Number(await page.getByRole('slider').inputValue()) < seq - 1) await page.keyboard.press('Shift+ArrowRight');
    await shows(page, seq - 1);
  }
  await chancesOn(page).getByText(error.best_label).waitFor();
  const lit = await page.locator('.hand [aria-pressed="true"]').evaluateAll((cards) => cards.map((card) => card.getAttribute('data-key')));
  assert.deepEqual(lit.sort(), [...error.best.cards, ...(error.best.use ?? [])].sort());
  assert.equal(await page.locator('.aimed').getAttribute('data-card'), error.best.target);
  const then = chances.findLast(({ seq }) => seq < error.seq)?.chances;
  assert.deepEqual(await page.locator('.odds-now b').allTextContents(), then?.map((chance) => `${Math.round(chance * 100)}%`));
  await assertUsable(page);

  await page.keyboard.press('End');
  await chancesOn(page).getByText(seats[0]?.summary ?? '', { exact: true }).waitFor();
  const spectator = await visit(`${address}/replay/999`);
  await chancesOn(spectator).getByText(`To Ben: “${seats[1]?.summary}”`).waitFor();
});

test('“Play from here” gives a player their own seat, in a fork that says so, replays and checks', async () => {
  const { id, ben, address } = await thrownAway();
  const page = await visitAs(ben, `${address}/replay/3`);
  await shows(page, 3);
  await press(page, 'Play from here');
  await buttonOf(page, 'Resign').waitFor();
  const fork = await gameOf(await gameOn(page), ben);
  assert.deepEqual([fork.fork_of, fork.fork_at, fork.you], [id, 3, 1]);
  assert.equal(await page.getByRole('link', { name: 'another game, at move 3' }).getAttribute('href'), `#/games/${id}/replay/3`);
  await page.locator('[data-phase="choosing"]').waitFor();
  await call(`/games/${fork.id}/resign`, ben, {});
  await page.getByText('This browser checked').waitFor();
  await page.getByRole('link', { name: 'Review', exact: true }).click();
  await page.getByRole('slider').waitFor();
  await page.getByRole('toolbar', { name: 'Landscape' }).waitFor();
});

test('a shared link shows a private game to a stranger, who can fork it, until it is withdrawn', async () => {
  const { ada, address } = await thrownAway({ visibility: 'private' });
  const page = await visitAs(ada, address);
  await press(page, 'Share');
  await press(page, 'Make a link');
  const link = await page.getByLabel('Link').inputValue();

  const stranger = await visit(link);
  await stranger.getByRole('img', { name: 'chance of winning' }).waitFor();
  await stranger.getByText(/This browser checked.*kept no receipt/).waitFor();
  await stranger.getByText('The log is sound').waitFor();
  await press(stranger, 'Play from here');
  await fillIn(stranger, { 'Your name': 'Cy' });
  await stranger.keyboard.press('Enter');
  await stranger.getByRole('link', { name: 'another game' }).click();
  await stranger.getByRole('link', { name: 'Results' }).click();
  await stranger.getByRole('heading', { name: 'Ben wins' }).first().waitFor();

  await press(page, 'Withdraw the link');
  await page.getByText('The link no longer works').waitFor();
  await stranger.reload();
  await stranger.getByText('The link may have been withdrawn').waitFor();
});
