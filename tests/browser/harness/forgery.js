// What a dishonest server could do to an export.

import { createHmac, generateKeyPairSync, sign } from 'node:crypto';

/** Chains and signs a changed log, with a new key. @param {any} record */
export function sealed(record) {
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

/** Adds a pip to the last throw. @param {any} record */
export const loadDie = ({ events }) => events.flatMap((/** @type {any} */ it) => it.outcomes).findLast((/** @type {any} */ it) => it.dice).dice[0]++;
