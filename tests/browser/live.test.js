import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, gameOf, seatTwo } from './harness/api.js';
import { fail, startProxy } from './harness/proxy.js';
import { PHONE, buttonOf, press, server, shows, visit, visitAs } from './harness/site.js';
import { actionsOfAda, againstBots, confirmButton, play, playedOut, says } from './harness/table.js';

/** The seed's game opens with a plain turn, not a storm. */
const begin = (settings = {}) => seatTwo({ title: 'dragonwood', ...settings }, 2);
const reload = /** @type {const} */ ({ type: 'reload' });

test('a move made while the server is away stays in view, and is played once when it is back', async () => {
  const table = await begin();
  const page = await visitAs(table.ada, table.address);
  await says(page, 'Your turn');
  const lost = page.getByText('The connection is lost');
  await server.restart(async () => {
    await lost.waitFor();
    await play(page, 'Draw a card');
    await says(page, 'This move will be played as soon as it does');
    await page.locator('.attack').first().click();
    await says(page, 'Nothing else can be chosen');
    await says(page, 'Sending: Draw a card');
  });
  await says(page, 'Waiting for Ben');
  const { event } = await table.act(table.ben, reload);
  await shows(page, event.seq);
  await lost.waitFor({ state: 'hidden' });
  assert.deepEqual(await actionsOfAda(table.id), [reload]);
  await press(page, 'Story');
  assert.match((await page.locator('.unseen').textContent()) ?? '', new RegExp(`^${event.seq}Ben draws a card`));
});

test('the table outlasts a server that answers 500, and one that is slow', async (t) => {
  const [table, proxy] = [await begin(), await startProxy(t)];
  const page = await visitAs(table.ada, table.address, { baseURL: proxy.baseURL });
  await says(page, 'Your turn');
  proxy.gate = (_, response) => fail(response);
  proxy.cut();
  await play(page, 'Draw a card');
  await says(page, 'The server is not answering');
  assert.equal(await page.locator('.wood-card').count(), 5);
  proxy.gate = () => {};
  await says(page, 'Waiting for Ben');

  await table.act(table.ben, reload);
  let release = () => {};
  const held = new Promise((resolve) => (release = () => resolve(null)));
  proxy.gate = ({ method }) => method === 'POST' && held;
  await play(page, 'Draw a card');
  await says(page, 'Sending: Draw a card');
  await confirmButton(page).click({ force: true });
  await says(page, 'Nothing else can be chosen');
  release();
  await says(page, 'Waiting for Ben');
  assert.deepEqual(await actionsOfAda(table.id), [reload, reload]);
});

test('leaving the table with a move unanswered says so', async () => {
  const table = await begin();
  const page = await visitAs(table.ada, table.address);
  await page.route('**/actions?*', () => {});
  await play(page, 'Draw a card');
  await says(page, 'Sending: Draw a card');
  await page.getByRole('link', { name: 'Lobby' }).click();
  await page.getByText('this may not have been played: Draw a card').waitFor();
});

test('an action whose answer is lost is sent again, and plays once', async () => {
  const table = await begin();
  const page = await visitAs(table.ada, table.address);
  await page.route('**/actions?*', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  const [again] = await Promise.all([page.waitForResponse((response) => response.request().method() === 'POST'), play(page, 'Draw a card')]);
  assert.deepEqual([again.status(), await actionsOfAda(table.id)], [200, [reload]]);
});

test('an action that the game has overtaken is explained, and the page catches up', async () => {
  const table = await begin();
  const page = await visitAs(table.ada, '/#/');
  await page.route('**/games/*/stream*', () => {});
  await page.goto(table.address);
  await says(page, 'Your turn');
  const { event } = await table.act(table.ada, reload);
  await play(page, 'Draw a card');
  await says(page, 'Not played: Draw a card. The game had moved on.');
  await shows(page, event.seq);
});

test('a round costs one request, and the news tells what each of the others did in it', async () => {
  const table = await againstBots({ title: 'dragonwood', ruleset: 'rulebook', seats: 4, bots: ['greedy', 'greedy', 'greedy'] });
  const page = await visitAs(table.ada, '/#/', { ...PHONE, reducedMotion: 'no-preference' });
  await Promise.all([page.waitForResponse(/games\/.*\/stream/), page.goto(table.address)]);
  /** @type {string[]} */
  const asked = [];
  page.on('request', (request) => request.url().includes(table.id) && asked.push(request.method()));
  await play(page, 'Draw a card');
  await page.locator('.recent > bdi', { hasText: 'greedy bot 3' }).waitFor();
  await says(page, 'Your turn');
  assert.deepEqual(asked, ['POST']);
  assert.deepEqual(await page.locator('.recent > bdi').allTextContents(), ['You', 'greedy bot 1', 'greedy bot 2', 'greedy bot 3']);
});

test('where a round does not fit, the news keeps what came of each turn, and More has the dice', async () => {
  const table = await begin();
  await table.playUntil((offers) => offers.some(({ odds }) => odds === 0));
  // Both miss, and discard.
  for (const player of [table.ada, table.ada, table.ben, table.ben]) {
    const offers = await table.offers(player);
    await table.act(player, (offers.find(({ odds }) => odds === 0) ?? offers[0])?.action);
  }
  const page = await visitAs(table.ada, table.address, { ...PHONE, viewport: { width: 844, height: 390 } });
  await press(page, 'More of the latest moves');
  assert.deepEqual(await page.locator('.notes .recent').evaluateAll((lines) => lines.map((line) => /** @type {HTMLElement} */ (line).innerText.split(' the ')[0]?.trim())),
    ['You missed', 'Ben missed']);
  assert.deepEqual([await page.locator('.notes .die:visible').count(), await page.locator('dialog .roll:visible').count()], [0, 2]);
});

test('a throw of the dice is shown over the table, and then leaves it', async () => {
  const table = await begin();
  const page = await visitAs(table.ada, table.address, { reducedMotion: 'no-preference' });
  await says(page, 'Your turn');
  const thrown = page.evaluate(() => new Promise((resolve) => addEventListener('animationstart', ({ target }) =>
    target instanceof Element && target.matches('.spotlight > p') && resolve(target.querySelectorAll('.die').length))));
  await page.locator('.attack.open').first().click();
  await press(page, 'Roll');
  const shown = await thrown;
  assert.equal(shown, (await table.latest()).outcomes[0].dice.length);
  await page.locator('.spotlight:empty').waitFor({ state: 'attached' });
});

test('a run of events is shown one by one to a spectator, who sees no hand', async () => {
  const table = await begin();
  const { seq } = await gameOf(table.id);
  const page = await visit(table.address, { reducedMotion: 'no-preference' });
  await shows(page, seq);
  const seen = await page.locator('[data-seq]').evaluateHandle((root) => {
    const moments = new Set();
    new MutationObserver(() => moments.add(Number(root.dataset.seq))).observe(root, { attributeFilter: ['data-seq'] });
    return moments;
  });
  for (const player of [table.ada, table.ben, table.ada]) await table.act(player, reload);
  await shows(page, seq + 3);
  assert.deepEqual(await seen.evaluate((moments, first) => [...moments].filter((it) => it > first), seq), [seq + 1, seq + 2, seq + 3]);
  assert.equal(await page.locator('.card').count(), 0);
});

test('the clock counts down, and the rules in force are a click away', async () => {
  const table = await begin({ ruleset: 'rulebook', clock: { turn_seconds: 600 } });
  const page = await visitAs(table.ada, table.address);
  const clock = page.getByRole('timer').first();
  const first = (await clock.textContent()) ?? '';
  assert.match(first, /^(10:0|\d:\d)\d left$/);
  await clock.filter({ hasNotText: first }).waitFor();

  await press(page, 'Rules');
  await page.getByRole('dialog').getByText('As published').waitFor();
  const [rules] = await Promise.all([page.waitForEvent('popup'), page.getByText('The full rules').click()]);
  await rules.getByRole('heading', { name: 'Captures' }).waitFor();
});

test('a loss on time is called that', async () => {
  const table = await begin({ clock: { turn_seconds: 1, on_timeout: 'forfeit' } });
  const page = await visitAs(table.ada, table.address);
  await says(page, 'You ran out of time.');
  assert.match((await page.getByRole('region', { name: 'Results' }).textContent()) ?? '', /^Game overBen wins.*2nd, out of time/);
  assert.equal(await page.getByText(/resign/i).count(), 0);
});

test('a tie-break is named, and the results can be shared', async () => {
  // The first seed ends level at the top. Should the bots' play change, another soon does.
  let [seed, played] = [14, await playedOut({ title: 'dragonwood' }, 14)];
  while (!played.game.won_by) played = await playedOut({ title: 'dragonwood' }, ++seed);
  const { game: { won_by, results, state }, ada, address } = played;
  const page = await visitAs(ada, address, PHONE);
  await says(page, new RegExp(`so the tie-break decided: greedy bot \\d had ${won_by?.tie_break}`));
  const creatures = results?.toSorted((a, b) => a.rank - b.rank).map(({ seat }) => String(state?.players[seat]?.creatures.length));
  assert.deepEqual(await page.getByRole('row', { name: '1st tie-break: creatures' }).getByRole('cell').allTextContents(), creatures);
  await press(page, 'Share');
  assert.equal(await page.getByLabel('Link').inputValue(), server.url + address);
});

test('a resignation ends the game on both pages, and a rematch brings both to a new one', async () => {
  const table = await begin();
  const [ada, ben] = [await visitAs(table.ada, table.address), await visitAs(table.ben, table.address)];
  await press(ada, 'Resign');
  await press(ada.getByRole('dialog'), 'Resign');
  await ben.getByRole('region', { name: 'Results' }).getByText('You win!').waitFor();
  await says(ben, 'Ada resigned.');
  await says(ada, 'Ben wins');
  await press(ben, 'Rematch');
  await ben.getByRole('heading', { name: 'Taking seats' }).waitFor();
  await press(ada, 'Rematch');
  for (const page of [ada, ben]) await buttonOf(page, 'Resign').waitFor();
  const { games: [next] } = await call('/me/games', table.ada);
  assert.deepEqual([next.rematch_of, next.status], [table.id, 'playing']);
});
