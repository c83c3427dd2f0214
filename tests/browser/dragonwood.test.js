import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, seatTwo } from './harness/api.js';
import { buttonOf, keyTo, press, shows, visitAs } from './harness/site.js';
import { playAndReplay } from './harness/whole-game.js';

/** @import { Page } from 'playwright-core' */

const title = 'dragonwood';

/** @param {Page} page @param {string} item A card or an enhancement, by its id. */
const inHand = (page, item) => buttonOf(page.getByRole('group', { name: 'Hand' }), new RegExp(`^${item.replace(/[-_]/g, ' ')}\\b`, 'i'));

/** Attacks when the page shows better than even odds. @param {Page} page */
async function decide(page) {
  const commit = page.locator('.decision .primary').last();
  if ((await commit.textContent()) === 'Roll') {
    const likely = page.locator('.attack').filter({ has: page.locator('.odds', { hasText: /^>?(6|7|8|9|10)\d%/ }) });
    if ((await likely.count()) === 0) return press(page, 'Draw a card');
    await likely.first().click();
  } else {
    await page.locator('.hand button').first().click();
  }
  return commit.click();
}

test('a newcomer plays a whole game of Dragonwood against a bot, and steps through its replay', () =>
  playAndReplay('Dragonwood', decide));

test('picked cards show the odds of just the attacks that they make, and are rolled from the keyboard', async () => {
  const table = await seatTwo({ title });
  const { game, offers } = await table.playUntil((offers) => offers.some(({ action }) => 'cards' in action && action.cards.length > 1));
  const captures = offers.flatMap(({ action, odds = 0 }) => (action.type === 'capture' ? [{ ...action, odds }] : []));
  const cards = captures.find(({ cards }) => cards.length > 1)?.cards ?? [];
  const page = await visitAs(table.ada, table.address);
  for (const card of cards) await keyTo(page, inHand(page, card));

  const shown = await page.locator('.attack:enabled').evaluateAll((rows) => rows.map((row) =>
    `${row.closest('li')?.dataset.card} ${row.querySelector('.name')?.textContent?.toLowerCase()} ${row.querySelector('.odds')?.textContent}`));
  const made = captures.filter((it) => String(it.cards) === String(cards));
  assert.deepEqual(new Set(shown), new Set(made.map((it) => `${it.target} ${it.attack} ${Math.round(it.odds * 100)}%`)));

  await keyTo(page, page.locator('.attack:enabled').first());
  assert.equal((await table.latest()).seq, game.seq, 'aiming commits to nothing');
  await keyTo(page, buttonOf(page, 'Roll'));
  await shows(page, game.seq + 1);
  const [roll] = (await table.latest()).outcomes;
  assert.deepEqual(roll.cards, cards);
  const dice = await page.locator('.happening.fresh .die').evaluateAll((dice) => dice.map((die) => die.querySelectorAll('circle').length));
  assert.deepEqual(dice, roll.dice);
});

test('a once-only enhancement is picked like a card, and spent with the roll', async () => {
  const table = await seatTwo({ title });
  /** @param {import('../../api/web/js/types.js').Offer} offer */
  const spends = ({ action }) => action.type === 'capture' && action.use?.length === 1;
  const { game, offers } = await table.playUntil((offers) => offers.some(spends));
  const { action } = offers.find(spends) ?? {};
  assert.ok(action?.type === 'capture');
  const page = await visitAs(table.ada, table.address);
  for (const item of [...action.cards, ...(action.use ?? [])]) await inHand(page, item).click();
  await buttonOf(page.locator(`[data-card="${action.target}"]`).first(), new RegExp(`^${action.attack}`, 'i')).click();
  await press(page, 'Roll');
  await shows(page, game.seq + 1);
  assert.deepEqual((await table.latest()).action, action);
});

test('a gift picked in a wind storm stays picked while the other seat chooses', async () => {
  const table = await seatTwo({ title });
  const { game, offers: [offer] } = await table.playUntil((_, { state, waiting_on }) => state?.phase === 'wind_storm' && waiting_on.length === 2);
  assert.ok(offer?.action.type === 'give' && offer.action.card);
  const page = await visitAs(table.ada, table.address);
  await page.getByText('Wind Storm!', { exact: true }).waitFor();
  await inHand(page, offer.action.card).click();
  await table.act(table.ben, (await table.offers(table.ben))[0]?.action);
  await shows(page, game.seq + 1);
  await press(page, 'Give');
  await shows(page, game.seq + 2);
  assert.deepEqual((await table.latest()).action, offer.action);
});

test('the dragon spell is offered against a dragon, and can be cast', async () => {
  const table = await seatTwo({ title, options: { dragon_spell: true } });
  const { game } = await table.playUntil((offers) => offers.some(({ action }) => 'attack' in action && action.attack === 'dragon_spell'));
  const page = await visitAs(table.ada, table.address);
  await buttonOf(page, /^Dragon spell .* Dragon: odds 36%/).first().click();
  await press(page, 'Roll');
  await shows(page, game.seq + 1);
  assert.equal((await table.latest()).action.attack, 'dragon_spell');
});

test('every card in the catalogue has a picture', async () => {
  const { ada, address } = await seatTwo({ title });
  const page = await visitAs(ada, address);
  const { components } = await call(`/titles/${title}`);
  const drawn = await page.locator('symbol').evaluateAll((symbols) => symbols.map(({ id }) => id));
  assert.deepEqual(components.cards.filter((/** @type {{id: string}} */ { id }) => !drawn.includes(`art-${id}`)), []);
});
