// No move that nobody meant.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gameOf, seatTwo } from './harness/api.js';
import { PHONE, buttonOf, press, shows, visitAs } from './harness/site.js';
import { actionsOfAda, againstBots, armedForAFight, centreOf, confirmButton, pressTwice, says, spot } from './harness/table.js';

const GAPS_MS = [40, 150, 250, 700];

for (const reducedMotion of /** @type {const} */ (['reduce', 'no-preference'])) {
  test(`double taps on Draw, Clear and Confirm draw one card for each Confirm (motion: ${reducedMotion})`, async () => {
    const table = await seatTwo({ title: 'dragonwood', ruleset: 'rulebook' });
    const page = await visitAs(table.ada, table.address, { ...PHONE, reducedMotion });
    // Ben answers at once, as a bot does, so that the second tap can meet a new turn.
    page.on('response', (response) => response.request().method() === 'POST' && table.act(table.ben, { type: 'reload' }));
    const { seq } = await gameOf(table.id);
    await shows(page, seq);
    for (const [turns, gap] of GAPS_MS.slice(1).entries()) {
      for (const name of ['Draw a card', 'Clear', 'Draw a card']) await pressTwice(page, buttonOf(page, name), gap, 'touch');
      await says(page, 'That ends your turn');
      assert.equal((await actionsOfAda(table.id)).length, turns);
      await pressTwice(page, confirmButton(page), gap, 'touch');
      await shows(page, seq + 2 * (turns + 1));
      await says(page, 'Press an attack');
      assert.equal((await actionsOfAda(table.id)).length, turns + 1);
    }
  });

  test(`double clicks on a party, a cell and Move make one move (motion: ${reducedMotion})`, async () => {
    const table = await againstBots({ title: 'adventure_land' });
    const page = await visitAs(table.ada, table.address, { reducedMotion });
    for (const [moves, gap] of GAPS_MS.entries()) {
      await says(page, `${2 - (moves % 2)} move`);
      const [from, to] = [spot(page, `west-${moves + 1}`), page.locator('.destination').first()];
      await pressTwice(page, from, gap);
      await pressTwice(page, to, gap);
      await says(page, `Move from west-${moves + 1} to`);
      assert.equal((await actionsOfAda(table.id)).length, moves);
      await pressTwice(page, confirmButton(page), gap);
      await says(page, `${1 + (moves % 2)} move`);
      assert.equal((await actionsOfAda(table.id)).length, moves + 1);
    }
  });
}

test('in a fight, a double click never reaches the next step, and giving up says what it costs', async () => {
  const table = await armedForAFight();
  const page = await visitAs(table.ada, table.address);
  await pressTwice(page, buttonOf(page, /^Fight without swords/), 200);
  await pressTwice(page, confirmButton(page), 200);
  await says(page, /You are \d+ short/);
  for (const gap of GAPS_MS) await pressTwice(page, buttonOf(page, 'Give up'), gap);
  await says(page, 'You lose 1 adventurer');
  assert.equal((await table.latest()).seq, table.game.seq + 1);
  await press(page, 'Lose party');
  await page.getByRole('alert').getByText(/^You lost 1 adventurer at \w+, to a creature of \d+\.$/).waitFor();
});

test('a double tap that drifts from Draw onto the button beside it plays nothing', async () => {
  const table = await seatTwo({ title: 'dragonwood', ruleset: 'rulebook' });
  const page = await visitAs(table.ada, table.address, PHONE);
  const draw = buttonOf(page, 'Draw a card');
  const edge = ((await draw.boundingBox())?.width ?? 0) / 2;
  await pressTwice(page, draw, 200, 'touch', [edge - 8, edge + 16]);
  await says(page, 'That ends your turn');
  await press(page, 'Clear');
  await says(page, 'Press an attack');
  assert.deepEqual(await actionsOfAda(table.id), []);
});

test('a press that began before there was a move to confirm does nothing, and nor does a held or doubled Enter', async () => {
  const table = await againstBots({ title: 'dragonwood', ruleset: 'rulebook' });
  const page = await visitAs(table.ada, table.address);
  const { x, y } = await centreOf(confirmButton(page));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await buttonOf(page, 'Draw a card').press('Enter');
  await page.mouse.up();
  assert.equal(await page.locator('.prompt').getAttribute('data-phase'), 'chosen');

  await page.keyboard.press('Escape');
  const input = await page.context().newCDPSession(page);
  const start = Date.now() / 1000;
  const enter = { key: 'Enter', text: '\r', windowsVirtualKeyCode: 13 };
  for (const [after, autoRepeat] of /** @type {const} */ ([[0, false], [0.2, false], [1, true]])) {
    await input.send('Input.dispatchKeyEvent', { type: 'keyDown', ...enter, autoRepeat, timestamp: start + after });
  }
  assert.equal(await page.locator('.prompt').getAttribute('data-phase'), 'chosen');
  assert.deepEqual(await actionsOfAda(table.id), []);
});

test('the second half of a double click does not reach a button that has come under the pointer', async () => {
  const table = await seatTwo({ title: 'adventure_land' });
  const page = await visitAs(table.ada, table.address, PHONE);
  await press(page, 'Menu');
  await buttonOf(page, 'Resign').evaluate((resign) => resign.addEventListener('click', () => {
    // Where the dialog's own Resign falls depends on the screen, so the test puts it in the worst place.
    const { left, top } = resign.getBoundingClientRect();
    const danger = /** @type {HTMLElement} */ (document.querySelector('dialog .danger'));
    Object.assign(danger.style, { position: 'fixed', left: `${left}px`, top: `${top}px`, width: '12rem' });
  }));
  await pressTwice(page, buttonOf(page, 'Resign'), 250);
  assert.deepEqual([await page.getByRole('dialog').isVisible(), (await gameOf(table.id)).status], [true, 'playing']);
});

test('a piece is taken in two presses, by the nearest party unless another is pressed', async () => {
  const table = await seatTwo({ title: 'adventure_land' }, 2);
  const { game } = await table.playUntil(() => true);
  const page = await visitAs(table.ada, table.address, PHONE);
  await spot(page, 'B4').tap();
  await says(page, 'Move from west-4 to B4');
  await says(page, 'Your party takes the sword, which rolls a die');
  await spot(page, 'north-B').tap();
  await says(page, 'Move from north-B to B4');
  await confirmButton(page).tap();
  await shows(page, game.seq + 1);
  await spot(page, 'D3').tap();
  await confirmButton(page).tap();
  await shows(page, game.seq + 2);
  assert.deepEqual(await actionsOfAda(table.id), [{ type: 'move', from: 'north-B', to: 'B4' }, { type: 'move', from: 'north-D', to: 'D3' }]);
});

test('a tap that misses by a cell is put right before anything is played', async () => {
  const table = await seatTwo({ title: 'adventure_land' });
  const { game } = await table.playUntil(() => true);
  const page = await visitAs(table.ada, table.address, PHONE);
  for (const space of ['west-1', 'B1', 'B2', 'C1']) await spot(page, space).tap();
  await says(page, 'Move from west-1 to C1');
  await confirmButton(page).tap();
  await shows(page, game.seq + 1);
  assert.deepEqual(await actionsOfAda(table.id), [{ type: 'move', from: 'west-1', to: 'C1' }]);
});
