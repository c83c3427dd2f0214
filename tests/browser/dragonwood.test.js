import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, seatTwo } from './harness/api.js';
import { PHONE, buttonOf, press, shows, visitAs } from './harness/site.js';
import { confirmButton, inHand, promptOf, says } from './harness/table.js';
import { playAndReplay } from './harness/whole-game.js';

/** @import { Page } from 'playwright-core' */

const title = 'dragonwood';

/** Attacks when the page shows better than even odds. @param {Page} page */
async function choose(page) {
  if (await buttonOf(page, 'Draw a card').isDisabled()) return page.locator('.hand button').first().click();
  const likely = page.locator('.attack').filter({ has: page.locator('.odds', { hasText: /^>?(6|7|8|9|10)\d%/ }) });
  return (await likely.count()) > 0 ? likely.first().click() : press(page, 'Draw a card');
}

test('a newcomer plays a whole game of Dragonwood against a bot, and steps through its replay', () =>
  playAndReplay('Dragonwood', choose));

test('picked cards show the odds of just the attacks that they make, and the dice land in the news', async () => {
  const table = await seatTwo({ title });
  const { game, offers } = await table.playUntil((offers) => offers.some(({ action }) => 'cards' in action && action.cards.length > 1));
  const captures = offers.flatMap(({ action, odds = 0 }) => (action.type === 'capture' ? [{ ...action, odds }] : []));
  const cards = captures.find(({ cards }) => cards.length > 1)?.cards ?? [];
  const page = await visitAs(table.ada, table.address);
  for (const card of cards) await inHand(page, card).click();

  const shown = await page.locator('.attack:has(.odds)').evaluateAll((rows) => rows.map((row) =>
    `${row.closest('[data-card]')?.getAttribute('data-card')} ${row.querySelector('.name')?.textContent?.toLowerCase()} ${row.querySelector('.odds')?.textContent}`));
  const made = captures.filter((it) => String(it.cards) === String(cards));
  assert.deepEqual(new Set(shown), new Set(made.map((it) => `${it.target} ${it.attack} ${Math.round(it.odds * 100)}%`)));

  await page.locator('.attack:has(.odds)').first().click();
  assert.equal((await table.latest()).seq, game.seq, 'aiming commits to nothing');
  await press(page, 'Roll');
  await shows(page, game.seq + 1);
  const [roll] = (await table.latest()).outcomes;
  assert.deepEqual(roll.cards, cards);
  const dice = await page.locator('.deed.fresh .die').evaluateAll((dice) => dice.map((die) => die.querySelectorAll('circle').length));
  assert.deepEqual(dice, roll.dice);
});

test('each attack that is pressed picks its own best cards', async () => {
  const table = await seatTwo({ title });
  const { offers } = await table.playUntil((offers) => offers.some(({ action }) => 'cards' in action && action.cards.length > 2));
  const captures = offers.flatMap(({ action, odds = 0 }) => (action.type === 'capture' && !action.use?.length ? [{ ...action, odds }] : []));
  const page = await visitAs(table.ada, table.address);
  for (const attack of ['strike', 'scream', 'stomp', 'scream']) {
    const best = captures.find((it) => it.attack === attack);
    await buttonOf(page.locator(`[data-card="${best?.target}"]`).first(), new RegExp(`: ${attack}`, 'i')).click();
    const picked = await page.locator('.hand [aria-pressed="true"]').evaluateAll((cards) => cards.map(({ dataset }) => dataset.key));
    const made = captures.find((it) => it.attack === attack && it.target === best?.target && String(it.cards.toSorted()) === String(picked.sort()));
    assert.equal(made?.odds, best?.odds);
    assert.equal(await confirmButton(page).isEnabled(), true);
  }
});

test('on a phone, a card of the Landscape and a seat’s enhancements can be read', async () => {
  const table = await seatTwo({ title });
  const { game: { state } } = await table.playUntil((_, { state }) => state?.title === title && state.players[1]?.enhancements.length);
  assert.ok(state?.title === title);
  const { components: { cards } } = await call(`/titles/${title}`);
  const faceOf = (/** @type {unknown} */ id) => cards.find((/** @type {{id: string}} */ card) => card.id === id);
  const page = await visitAs(table.ada, table.address, PHONE);
  await page.locator('.face').first().tap();
  await page.getByRole('dialog').getByText(`takes cards of one number, and must roll ${faceOf(state.landscape[0]).strike} or more`).waitFor();
  await press(page, 'Close');
  await buttonOf(page, /^Ben/).tap();
  await page.getByRole('dialog').getByText(faceOf(state.players[1]?.enhancements[0]).effect).waitFor();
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
  await buttonOf(page.locator(`[data-card="${action.target}"]`).first(), new RegExp(`: ${action.attack}`, 'i')).click();
  await press(page, 'Roll');
  await shows(page, game.seq + 1);
  assert.deepEqual((await table.latest()).action, action);
});

test('the prompt’s dice and bonus are those that the engine then uses', async () => {
  const table = await seatTwo({ title });
  /** @param {import('../../api/web/js/types.js').Game} game */
  const helped = ({ state }) => state?.title === title && state.phase === 'turn' && state.players[0]?.enhancements.some((id) => /sword|spinach|disguise|unicorn|cloak/.test(id));
  const { game } = await table.playUntil((_, game) => helped(game));
  const page = await visitAs(table.ada, table.address);
  await shows(page, game.seq);
  const told = /(\d) (?:die|dice) \+ (\d+)/;
  for (const attack of await page.locator('.creature .attack').all()) {
    if (!told.test(await promptOf(page).innerText())) await attack.click();
  }
  const [, dice, bonus] = told.exec(await promptOf(page).innerText()) ?? [];
  await press(page, 'Roll');
  await shows(page, game.seq + 1);
  const [roll] = (await table.latest()).outcomes;
  assert.deepEqual([Number(dice), Number(bonus)], [roll.dice.length, roll.bonus]);
});

test('a gift picked in a wind storm stays picked while the other seat chooses', async () => {
  const table = await seatTwo({ title });
  const { game, offers: [offer] } = await table.playUntil((_, { state, waiting_on }) => state?.phase === 'wind_storm' && waiting_on.length === 2);
  assert.ok(offer?.action.type === 'give' && offer.action.card);
  const page = await visitAs(table.ada, table.address);
  await says(page, 'Wind storm: give a card away');
  await inHand(page, offer.action.card).click();
  await table.act(table.ben, (await table.offers(table.ben))[0]?.action);
  await shows(page, game.seq + 1);
  await press(page, 'Give');
  await shows(page, game.seq + 2);
  assert.deepEqual((await table.latest()).action, offer.action);
});

test('the dragon spell says what it costs, and can be cast', async () => {
  const table = await seatTwo({ title, options: { dragon_spell: true } });
  const { game } = await table.playUntil((offers) => offers.some(({ action }) => 'attack' in action && action.attack === 'dragon_spell'));
  const page = await visitAs(table.ada, table.address);
  await buttonOf(page, /Dragon: Spell 6, 36% odds/).first().click();
  await says(page, '2 dice must make 6. It costs these three cards even if it misses');
  await press(page, 'Roll');
  await shows(page, game.seq + 1);
  const [{ attack, dice, needed }] = (await table.latest()).outcomes;
  assert.deepEqual([attack, dice.length, needed], ['dragon_spell', 2, 6]);
});

test('every card in the catalogue has a picture', async () => {
  const { ada, address } = await seatTwo({ title });
  const page = await visitAs(ada, address);
  await page.locator('.game').waitFor();
  const { components } = await call(`/titles/${title}`);
  const drawn = await page.locator('symbol').evaluateAll((symbols) => symbols.map(({ id }) => id));
  assert.deepEqual(components.cards.filter((/** @type {{id: string}} */ { id }) => !drawn.includes(`art-${id}`)), []);
});
