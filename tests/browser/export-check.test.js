import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { dice as adventure_land } from '../../api/web/js/adventure-land/dice.js';
import { dice as dragonwood } from '../../api/web/js/dragonwood/dice.js';
import { checkExport } from '../../api/web/js/evidence/check.js';
import { loadDie, sealed } from './harness/forgery.js';

/** @param {string} name @returns {any} */
const frozen = (name = 'dragonwood-house.json') => JSON.parse(readFileSync(`tests/frozen/${name}`, 'utf8'));

/** @param {any} record @param {object} [kept] @param {object} [page] */
const check = (record, kept = {}, page = {}) =>
  checkExport(record, { id: record.id, log: record.events, keys: [record.receipt.key, frozen().receipt.key], ...page }, { receipts: [], ...kept },
    record.events[0].title === 'dragonwood' ? dragonwood : adventure_land);

/** @param {(record: any) => unknown} change */
function changed(change) {
  const record = frozen();
  change(record);
  return record;
}

test('every frozen export holds, with its own receipt as the kept one', async () => {
  let dice = 0;
  for (const name of readdirSync('tests/frozen').filter((name) => name.endsWith('.json'))) {
    const record = frozen(name);
    const { rolled, signed } = await check(record, { commitment: record.events[0].commitment, receipts: [record.receipt] });
    assert.ok(signed, name);
    dice += rolled;
  }
  assert.ok(dice > 100);
});

test('each kind of tampering is named', async () => {
  const { receipt } = frozen();
  const rewritten = sealed(changed(({ events }) => (events.at(-1).at = '2031-01-01T00:00:00.000Z')));
  await check(rewritten);
  const identity = `01${'00'.repeat(31)}`;
  /** @type {[RegExp, ...Parameters<typeof check>][]} */
  const cases = [
    [/seed is not the one that was committed to/, changed((record) => (record.seed = 'ab'.repeat(32)))],
    [/commitment .* first saw/, frozen(), { commitment: 'ab'.repeat(32) }],
    [/hash of move \d+ does not follow/, changed(loadDie)],
    [/has a die showing/, sealed(changed(loadDie))],
    [/first turn was due/, sealed(changed(({ events }) => events.find((/** @type {any} */ it) => it.type === 'started').outcomes[0].seat++))],
    [/stops before the game’s end/, sealed(changed(({ events }) => events.pop()))],
    [/not the one that the server signed at the time/, rewritten, { receipts: [rewritten.receipt, receipt] }],
    [/its log now stops before that/, frozen(), { receipts: [{ ...receipt, seq: receipt.seq + 1 }] }],
    [/signature on the export is not authentic/, changed((record) => (record.receipt.signature = rewritten.receipt.signature))],
    [/signature on the export is not authentic/, changed((record) => Object.assign(record.receipt, { key: identity, signature: identity + '00'.repeat(32) }))],
    [/signature on the receipt .* not authentic/, frozen(), { receipts: [{ ...receipt, signature: rewritten.receipt.signature }] }],
    [/key that the server does not list/, rewritten, {}, { keys: [receipt.key] }],
    [/move \d+ was shown here otherwise/, frozen(), {}, { log: changed(loadDie).events }],
    [/move \d+ was shown here otherwise/, frozen(), {}, { log: changed(({ events }) => events.at(-1).outcomes.push({ type: 'turn_started' })).events }],
    [/not the game that this page shows/, frozen(), {}, { log: frozen().events.slice(0, -1) }],
    [/of another game/, changed((record) => (record.receipt.id = 'other'))],
  ];
  for (const [finding, ...given] of cases) await assert.rejects(check(...given), finding);
});

test('fields that the check does not know are hashed as they are', async () => {
  const fields = { rated: true, rating_range: { min: -200, max: 1800 }, tournament: { id: 'Zoë’s "cup" 🐉\n', round: 2 } };
  const record = sealed(changed((it) => Object.assign(Object.assign(it, { format: 'fogwood-game/2' }).events[0], fields)));
  await check(record);
  for (const name of Object.keys(fields)) {
    const created = Object.fromEntries(Object.entries(record.events[0]).filter(([field]) => field !== name));
    await assert.rejects(check({ ...record, events: record.events.with(0, created) }), /hash of move 0 does not follow/);
  }
});
