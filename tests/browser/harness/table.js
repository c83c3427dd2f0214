// Using a table as a player does, and setting the scenes that several tests need.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, gameOf, register, seatTwo } from './api.js';
import { buttonOf, press } from './site.js';

/** @import { Locator, Page } from 'playwright-core' */
/** @import { Game, Offer } from '../../../api/web/js/types.js' */

/** @param {Page} page */
export const promptOf = (page) => page.getByRole('region', { name: 'Prompt' });

/** Waits until the prompt has these words. @param {Page} page @param {string | RegExp} words */
export const says = (page, words) => promptOf(page).getByText(words).waitFor();

/** @param {Page} page */
export const confirmButton = (page) => page.locator('.confirm');

/** Chooses by a button's name, and confirms. @param {Page} page @param {string | RegExp} name */
export async function play(page, name) {
  await press(page, name);
  await confirmButton(page).click();
}

/** A start space or a cell of the map. @param {Page} page @param {string} space */
export const spot = (page, space) => page.locator(`[role="gridcell"][data-key="${space}"]`);

/** @param {Page} page @param {string} item A card or an enhancement, by its id. */
export const inHand = (page, item) =>
  buttonOf(page.getByRole('toolbar', { name: 'Hand' }), new RegExp(`^${item.replace(/[-_]/g, ' ')}\\b`, 'i'));

/** @param {Locator} target */
export async function centreOf(target) {
  const box = await target.boundingBox();
  assert.ok(box);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/**
 * Presses one point twice, whatever comes to lie there. The presses carry their own times, so a busy
 * machine does not stretch the gap that the page sees.
 * @param {Page} page @param {Locator} target @param {number} gap In milliseconds. @param {'mouse' | 'touch'} [by]
 * @param {[number, number]} [shifts] How far right of the target's centre each press falls.
 */
export async function pressTwice(page, target, gap, by = 'mouse', shifts = [0, 0]) {
  const [centre, input] = [await centreOf(target), await page.context().newCDPSession(page)];
  const start = Date.now();
  for (const [after = 0, shift = 0] of [[0, shifts[0]], [gap, shifts[1]]]) {
    const point = { x: centre.x + shift, y: centre.y };
    await sleep(after);
    const timestamp = (start + after) / 1000;
    if (by === 'touch') {
      await input.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [point], timestamp });
      await input.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [], timestamp });
    } else {
      for (const type of /** @type {const} */ (['mousePressed', 'mouseReleased'])) {
        await input.send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1, timestamp });
      }
    }
  }
  await input.detach();
}

/** The actions that seat 0 has made. @param {string} id @returns {Promise<Offer['action'][]>} */
export async function actionsOfAda(id) {
  const { events } = await call(`/games/${id}/events`);
  return events.flatMap((/** @type {any} */ { type, seat, action }) => (type === 'acted' && seat === 0 ? [action] : []));
}

/** A game in which Ada goes first against bots. @param {object} settings */
export async function againstBots(settings, seed = 2) {
  const ada = await register('Ada');
  const { id } = await call('/games', ada, { first_seat: 0, seed: String(seed).padStart(64, '0'), bots: ['greedy'], ...settings });
  return { id, ada, address: `/#/games/${id}` };
}

/** @param {Game} game */
export function landOf({ state }) {
  assert.ok(state?.title === 'adventure_land');
  return state;
}

/** A move onto the first of these kinds of piece that is in reach. @param {Offer[]} offers @param {Game} game @param {string[]} kinds */
export const reaching = (offers, game, kinds) => kinds.flatMap((kind) => offers.filter(({ action }) =>
  action.type === 'move' && landOf(game).pieces.some((piece) => piece.cell === action.to && piece.kind === kind)))[0];

/** @param {Offer[]} offers */
export const passing = (offers) => offers.find(({ action }) => action.type === 'end_turn') ?? offers[0];

/** Ada has gathered swords, herbs and gold while Ben passed, and must now choose swords against a creature of 10, which she can beat without them. */
export async function armedForAFight() {
  const table = await seatTwo({ title: 'adventure_land', ruleset: 'rulebook' }, 5);
  const moment = await table.playUntil((_, game) => landOf(game).phase === 'swords', (offers, game) => {
    const { turn, pieces, players: [own] } = landOf(game);
    assert.ok(own);
    const lacking = [own.sword_count < 4 && 'sword', own.gold < 2 && 'gold', own.herb_count < 3 && 'herb'].flatMap((kind) => kind || []);
    const foes = pieces.filter(({ kind, value }) => kind === 'creature' && value === 10).map(({ cell }) => cell);
    const attack = offers.find(({ action }) => action.type === 'move' && foes.includes(action.to));
    return (turn.seat === 0 && (lacking.length > 0 ? reaching(offers, game, lacking) : attack)) || passing(offers);
  });
  return { ...table, ...moment };
}

/** A game that four bots have played to its end. @param {object} settings */
export async function playedOut(settings, seed = 1) {
  const { id, ada, address } = await againstBots({ seats: 4, host_plays: false, bots: Array(4).fill('greedy'), ...settings }, seed);
  for (;;) {
    const game = await gameOf(id, ada);
    if (game.results) return { game, ada, address };
    await call(`/games/${id}/events?after=${game.seq}&wait=30`);
  }
}
