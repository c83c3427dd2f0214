import assert from 'node:assert/strict';
import { createHmac, generateKeyPairSync, sign } from 'node:crypto';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { dice as adventure_land } from '../../api/web/js/adventure-land/dice.js';
import { dice as dragonwood } from '../../api/web/js/dragonwood/dice.js';
import { checkExport } from '../../api/web/js/evidence/check.js';

/** @param {string} name @returns {any} */
const frozen = (name = 'dragonwood-house.json') => JSON.parse(readFileSync(`tests/frozen/${name}`, 'utf8'));

/** @param {any} record @param {object} [kept] @param {string[]} [keys] */
const check = (record, kept = {}, keys = [record.receipt.key, frozen().receipt.key]) =>
  checkExport(record, { id: record.id, hash: record.events.at(-1).hash, keys }, { receipts: [], ...kept },
    record.events[0].title === 'dragonwood' ? dragonwood : adventure_land);

/** Chains and signs a changed log, as its server could. @param {any} record */
function sealed(record) {
  /** @param {string} _ @param {unknown} value */
  const sorted = (_, value) => (value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value);
  let hash = '00'.repeat(32);
  for (const event of record.events) {
    const text = JSON.stringify({ ...event, hash: undefined }, sorted);
    event.hash = hash = createHmac('sha256', Buffer.from(record.seed, 'hex')).update(hash, 'hex').update(text).digest('hex');
  }
  const [{ publicKey, privateKey }, seq] = [generateKeyPairSync('ed25519'), record.events.length - 1];
  const signature = sign(null, Buffer.from(`fogwood/receipt/1\n${record.id}\n${seq}\n${hash}`), privateKey).toString('hex');
  const key = publicKey.export({ type: 'spki', format: 'der' }).subarray(-32).toString('hex');
  return { ...record, receipt: { id: record.id, seq, hash, key, signature } };
}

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
  /** @param {any} record */
  const loadDie = ({ events }) => events.flatMap((/** @type {any} */ it) => it.outcomes).findLast((/** @type {any} */ it) => it.dice).dice[0]++;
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
    [/key that the server does not list/, rewritten, {}, [receipt.key]],
    [/of another game/, changed((record) => (record.receipt.id = 'other'))],
  ];
  for (const [finding, ...given] of cases) await assert.rejects(check(...given), finding);
});
