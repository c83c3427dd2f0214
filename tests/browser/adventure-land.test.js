import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chance, chanceWith } from '../../api/web/js/adventure-land/odds.js';
import { percent } from '../../api/web/js/ui/words.js';
import { gameOf, seatTwo } from './harness/api.js';
import { PHONE, buttonOf, press, shows, visitAs } from './harness/site.js';
import { actionsOfAda, armedForAFight, confirmButton, landOf, passing, play, playedOut, reaching, says, spot } from './harness/table.js';
import { playAndReplay } from './harness/whole-game.js';

/** @import { Page } from 'playwright-core' */
/** @import { Game, Offer } from '../../api/web/js/types.js' */

const title = 'adventure_land';

/** Goes for a piece if one is in reach, and otherwise as far as it can. @param {Page} page */
async function choose(page) {
  const choice = page.locator('.choice');
  if ((await choice.count()) > 0) return choice.first().tap();
  await page.locator('.origin').first().tap();
  const rewarding = page.locator('.destination[title*=":"]');
  return ((await rewarding.count()) > 0 ? rewarding.first() : page.locator('.destination').last()).tap();
}

/** Ada takes a gold or a herb, and then leaves her parties on one kind of ground. Ben passes. @param {string} letter */
const camping = (letter) => (/** @type {Offer[]} */ offers, /** @type {Game} */ game) => {
  const { turn, map, turned, players: [own] } = landOf(game);
  const camp = offers.find(({ action }) => action.type === 'move' && action.from.includes('-') && !turned.includes(action.to) &&
    map[Number(action.to.slice(1)) - 1]?.[action.to.charCodeAt(0) - 65] === letter);
  return (turn.seat === 0 && (own?.herb_count ? camp : reaching(offers, game, ['herb']))) || passing(offers);
};

test('a newcomer on a phone plays a whole game of Adventure Land against a bot, and steps through its replay', () =>
  playAndReplay('Adventure Land', choose, PHONE));

test('a clock leaves room for its player’s name, in the narrowest column', async () => {
  const table = await seatTwo({ title, clock: { turn_seconds: 86_400 } });
  const page = await visitAs(table.ada, table.address, { viewport: { width: 1024, height: 768 } });
  const own = page.locator('.seat').first();
  await own.getByRole('timer').waitFor();
  assert.equal(await own.locator('bdi').evaluate((name) => name.scrollWidth - name.clientWidth), 0);
});

test('a picked party shows just where it can go, and any cell says what it is', async () => {
  const table = await seatTwo({ title });
  const { game, offers } = await table.playUntil((_, { seq }) => seq > 12);
  const page = await visitAs(table.ada, table.address);
  await page.getByRole('gridcell', { name: /^Pick the party at west-5/ }).click();
  const shown = await page.locator('.destination').evaluateAll((spots) => spots.map(({ dataset }) => dataset.key));
  const listed = offers.flatMap(({ action }) => (action.type === 'move' && action.from === 'west-5' ? [action.to] : []));
  assert.deepEqual(new Set(shown), new Set(listed));

  await press(page, 'Clear');
  const creature = landOf(game).pieces.find(({ kind, cell }) => kind === 'creature' && !offers.some(({ action }) => 'to' in action && action.to === cell));
  await spot(page, creature?.cell ?? '').click();
  await says(page, `${creature?.cell}, fog: a creature of ${creature?.value}. A creature blocks the way.`);
});

test('a fight offers the few swords that differ, with the chance of the whole fight, and a sure win is one move', async () => {
  const table = await armedForAFight();
  const { fight, players: [own] } = landOf(table.game);
  assert.ok(fight && own?.herbs);
  const short = fight.needed - fight.strength;
  const reserve = { faces: [1, 2, 3, 4, 5, 6], herbs: own.herbs, gold: own.gold };
  const sets = table.offers.flatMap(({ action, odds = 0 }) => (action.type === 'fight' ? [{ swords: action.swords, odds }] : []));
  for (const { swords, odds } of sets) {
    assert.ok(Math.abs(chanceWith({ ...reserve, herbs: [], gold: 0 }, short, swords) - odds) < 1e-12, `the engine’s odds of ${swords}`);
  }

  const page = await visitAs(table.ada, table.address);
  await says(page, `Fight at ${fight.cell}`);
  const choices = page.locator('.choice');
  assert.ok((await choices.count()) <= 4 && sets.length > 8);
  await press(page, `All ${sets.length} choices`);
  assert.deepEqual((await choices.locator('.odds').allTextContents()).sort(),
    sets.map(({ swords }) => `${percent(chanceWith(reserve, short, swords))} to win`).sort());

  // The engine gives this roll no chance, as there are no dice.
  await play(page, 'Fight without swords: No swords, 100% to win, if you pay');
  await play(page, /^Win now/);
  await page.locator('.deed').getByText('beat', { exact: true }).waitFor();
  const after = landOf(await gameOf(table.id, table.ada));
  assert.deepEqual([after.fight, after.players[0]?.creatures], [null, [fight.needed]]);
});

test('a reroll shows the engine’s odds for the roll, and its die lands in the news', async () => {
  const table = await armedForAFight();
  const { game } = await table.act(table.ada, { type: 'fight', swords: [3] });
  const { fight, players: [own] } = landOf(game);
  const { odds = -1 } = (await gameOf(`${table.id}?include=actions`, table.ada)).actions?.find(({ action }) => action.type === 'reroll') ?? {};
  assert.ok(fight && own);
  const [short, face = 0] = [fight.needed - fight.strength, ...fight.dice];
  assert.ok(Math.abs(chance({ faces: [1, 2, 3, 4, 5, 6], herbs: [], gold: 0 }, short + face, [], 1) - odds) < 1e-12);

  const page = await visitAs(table.ada, table.address);
  await play(page, new RegExp(`^Roll the ${face} again: Reroll, \\d+% to win, ${percent(odds)} by dice`));
  await shows(page, game.seq + 1);
  const [reroll] = (await table.latest()).outcomes;
  await page.locator('.deed.fresh').getByRole('img', { name: `a die showing ${reroll.face}` }).last().waitFor();
});

test('pressing another party picks it, and merging takes a button of its own', async () => {
  const table = await seatTwo({ title, ruleset: 'rulebook', options: { adventure: 'magnificent' } });
  const first = /** @type {const} */ ({ type: 'move', from: 'west-1', to: 'A1' });
  const { game } = await table.act(table.ada, first);
  const page = await visitAs(table.ada, table.address);
  for (const space of ['north-A', 'A1']) await spot(page, space).click();
  await says(page, '1 adventurer at A1');
  assert.equal(await confirmButton(page).isEnabled(), false);
  await play(page, 'Merge them');
  await shows(page, game.seq + 1);
  assert.deepEqual(await actionsOfAda(table.id), [first, { type: 'move', from: 'north-A', to: 'A1' }]);
  await page.getByRole('gridcell', { name: 'your 2 adventurers' }).waitFor();

  await shows(page, (await table.playUntil(() => true)).game.seq);
  await play(page, 'End the turn');
  await says(page, 'Waiting for Ben');
});

test('a score that leaves out secret values says so', async () => {
  const table = await seatTwo({ title, options: { adventure: 'magnificent' } });
  await table.playUntil((_, game) => landOf(game).players.every(({ sword_count }) => sword_count > 0),
    (offers, game) => reaching(offers, game, ['sword']) ?? offers[0]);
  const page = await visitAs(table.ada, table.address);
  await buttonOf(page, /^Ben/).click();
  await page.getByRole('dialog').getByText('and more for herbs and swords whose values are secret').waitFor();
  assert.deepEqual((await page.locator('.seat .score').allTextContents()).map((score) => score.endsWith('+?')), [false, true]);
});

test('a fight in another’s turn is called an ambush', async () => {
  const table = await seatTwo({ title, ruleset: 'rulebook' });
  const { game } = await table.playUntil((_, game) => landOf(game).turn.seat === 1, camping('X'));
  const page = await visitAs(table.ada, table.address);
  await says(page, `Ambushed at ${landOf(game).fight?.cell}!`);
  await says(page, 'It is Ben’s turn');
});

test('a party that the sprite took while its player was away raises an alarm', async () => {
  const table = await seatTwo({ title, ruleset: 'rulebook' });
  await table.playUntil((_, game) => landOf(game).out_of_play.adventurers > 0, camping('R'));
  const page = await visitAs(table.ada, table.address, PHONE);
  const alarm = page.getByRole('alert').getByText(/You lost 1 adventurer at \w+: the water sprite/);
  await alarm.waitFor();
  await press(page, 'OK');
  await alarm.waitFor({ state: 'detached' });
});

test('the results of Escape give each seat’s place in each city, and add up', async () => {
  const { game, ada, address } = await playedOut({ title, options: { adventure: 'escape' } });
  const page = await visitAs(ada, address);
  const results = page.getByRole('region', { name: 'Results' });
  await results.getByText('Game over').waitFor();
  const rows = await results.locator('tbody tr').evaluateAll((rows) => rows.map((row) =>
    [...row.querySelectorAll('td')].map((cell) => Number((cell.querySelector('b') ?? cell).textContent))));
  const [totals = [], ...lines] = rows;
  assert.deepEqual(totals.map((_, seat) => lines.reduce((sum, line) => sum + (line[seat] ?? 0), 0)), totals);

  const ranked = game.results?.toSorted((a, b) => a.rank - b.rank) ?? [];
  for (const { cells: [city], points } of landOf(game).cities) {
    for (const [column, { lines }] of ranked.entries()) {
      const line = lines.find(({ subject, count }) => subject === city && count > 0);
      if (!line) continue;
      const cell = results.getByRole('row', { name: `Most figures in the city at ${city} ` }).getByRole('cell').nth(column);
      const [, place, figures] = /^(?:joint )?(\d)\w\w, with (\d+)$/.exec((await cell.locator('small').textContent()) ?? '') ?? [];
      assert.deepEqual([points[Number(place) - 1] ?? 0, Number(figures)], [line.points, line.count]);
    }
  }
});
