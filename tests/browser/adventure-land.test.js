import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seatTwo } from './harness/api.js';
import { PHONE, buttonOf, keyTo, press, shows, visitAs } from './harness/site.js';
import { playAndReplay } from './harness/whole-game.js';

/** @import { Page } from 'playwright-core' */
/** @import { Game, Offer } from '../../api/web/js/types.js' */

const title = 'adventure_land';

/** Goes for a piece if one is in reach, and otherwise as far as it can. @param {Page} page */
async function decide(page) {
  const choice = page.locator('.choice');
  if ((await choice.count()) > 0) return choice.first().tap();
  await page.locator('.origin').first().tap();
  const rewarding = page.locator('.destination[title*=":"]');
  return ((await rewarding.count()) > 0 ? rewarding.first() : page.locator('.destination').last()).tap();
}

/** Gathers swords and gold, and looks for a fight once it has both. @param {Offer[]} offers @param {Game} game */
function armThenFight(offers, { state }) {
  assert.ok(state?.title === title);
  const own = state.players[state.turn.seat];
  const wanted = ['creature', 'gold', 'sword'].slice(own?.sword_count && own.gold ? 0 : 1);
  const reaches = wanted.flatMap((kind) => offers.filter(({ action }) =>
    action.type === 'move' && state.pieces.some((piece) => piece.cell === action.to && piece.kind === kind)));
  return reaches[0] ?? offers.find(({ action }) => action.type !== 'end_turn');
}

test('a newcomer on a phone plays a whole game of Adventure Land against a bot, and steps through its replay', () =>
  playAndReplay('Adventure Land', decide, PHONE));

test('a picked party shows just where it can go, and is moved from the keyboard', async () => {
  const table = await seatTwo({ title });
  const { game, offers } = await table.playUntil((_, { seq }) => seq > 12);
  const page = await visitAs(table.ada, table.address);
  const party = buttonOf(page, /^Pick the party at west-5/);
  await keyTo(page, party);
  const shown = await page.locator('.destination').evaluateAll((spots) => spots.map(({ dataset }) => dataset.key));
  const listed = offers.flatMap(({ action }) => (action.type === 'move' && action.from === 'west-5' ? [action.to] : []));
  assert.deepEqual(new Set(shown), new Set(listed));

  await page.keyboard.press('Escape');
  assert.equal(await page.locator('.destination').count(), 0);
  for (const key of ['Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
  await shows(page, game.seq + 1);
  assert.deepEqual((await table.latest()).action, { type: 'move', from: 'west-5', to: shown[0] });
});

test('a fight goes a step at a time, with the odds of each roll', async () => {
  const table = await seatTwo({ title, ruleset: 'rulebook' });
  const { game, offers } = await table.playUntil(
    (_, { state }) => state?.phase === 'swords' && state.fight && state.fight.needed > 10 && state.players[0]?.gold,
    armThenFight);
  const page = await visitAs(table.ada, table.address);
  const fight = page.getByRole('region', { name: 'Fight' });
  await fight.getByText('Step 1').waitFor();
  const odds = offers.map(({ odds = 0 }) => Math.round(odds * 100));
  assert.deepEqual((await fight.locator('.odds').allTextContents()).map((text) => parseInt(text.replace('<1', '0'))), odds);

  await buttonOf(fight, /^Use swords of \+\d: odds/).last().click();
  await fight.getByText('Step 2').waitFor();
  await press(fight, /^Spend a gold to roll die 1 again: odds \d+%/);
  await shows(page, game.seq + 2);
  const [reroll] = (await table.latest()).outcomes;
  assert.equal(reroll.type, 'die_rerolled');
  await page.locator('.happening.fresh').getByRole('img', { name: `a die showing ${reroll.face}` }).last().waitFor();
});

test('parties can merge, and a turn can be ended early, where the rules allow it', async () => {
  const table = await seatTwo({ title, ruleset: 'rulebook', options: { adventure: 'magnificent' } });
  const { game } = await table.playUntil(() => true);
  const page = await visitAs(table.ada, table.address);
  for (const [moves, start] of ['west-1', 'north-A'].entries()) {
    await press(page, new RegExp(`^Pick the party at ${start}`));
    await press(page, /^Move to A1,/);
    await shows(page, game.seq + moves + 1);
  }
  await page.getByRole('img', { name: 'Ada’s 2 adventurers' }).waitFor();
  const next = await table.playUntil(() => true);
  await shows(page, next.game.seq);
  await press(page, 'End the turn');
  await page.getByText('Waiting for Ben').waitFor();
});
