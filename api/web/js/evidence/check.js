// Checks an export as docs/record.md specifies, and against what this browser kept. It knows no
// rules, so it checks no shuffle, move or result.

import { diceStream, joined, sha256, utf8 } from './chance.js';

/** @import { Bytes } from './chance.js' */
/** @import { Dice, GameEvent, Receipt, Schemas } from '../types.js' */

/** @typedef {Schemas['Export']} Export */

/** The record does not hold. The message completes "The check failed: …". */
export class Flaw extends Error {
  /** @param {string} finding @param {Receipt} [receipt] The kept receipt that shows it. */
  constructor(finding, receipt) {
    super(finding);
    this.receipt = receipt;
  }
}

/** @param {unknown} holds @param {string} finding @param {Receipt} [receipt] @returns {asserts holds} */
function insist(holds, finding, receipt) {
  if (!holds) throw new Flaw(finding, receipt);
}

/** @param {Bytes} bytes */
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

/** @param {string} hex @param {number} length In bytes. */
function fromHex(hex, length) {
  insist(hex.length === 2 * length && /^[0-9a-f]*$/.test(hex), 'a seed, key or signature is malformed');
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

/** RFC 8785. @param {unknown} value @returns {string} */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const members = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${members.map(([name, member]) => `${JSON.stringify(name)}:${canonical(member)}`).join()}}`;
}

/** @param {Bytes} seed @param {GameEvent[]} events */
async function checkChain(seed, events) {
  const key = await crypto.subtle.importKey('raw', seed, { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  let link = new Uint8Array(32);
  for (const [seq, { hash, ...event }] of events.entries()) {
    link = new Uint8Array(await crypto.subtle.sign('HMAC', key, joined(link, utf8(canonical(event)))));
    insist(hash === toHex(link) && event.seq === seq, `the hash of move ${seq} does not follow from the moves up to it`);
  }
}

/** Whether `shown` says nothing that `recorded` contradicts. What was secret is `null` in it. @param {any} shown @param {unknown} recorded @returns {boolean} */
function agrees(shown, recorded) {
  if (shown === null || shown === undefined) return true;
  if (typeof recorded !== 'object' || recorded === null) return shown === recorded;
  return shown.length === Reflect.get(recorded, 'length') && Object.entries(recorded).every(([name, member]) => agrees(shown[name], member));
}

/**
 * A hash cannot be checked until the seed is out, so a server could show one game and sign another.
 * Only play is compared, since an import is shown with ids of this server.
 * @param {GameEvent[]} log @param {GameEvent[]} events
 */
function checkShown(log, events) {
  insist(log.length === events.length, 'the export is not the game that this page shows');
  for (const event of events) {
    const play = Object.entries(event).filter(([name]) => ['type', 'seat', 'action', 'outcomes', 'hash'].includes(name));
    insist(agrees(log[event.seq], Object.fromEntries(play)), `move ${event.seq} was shown here otherwise than the export has it`);
  }
}

/** WebCrypto may accept such a point, with which one signature fits many texts. @param {Bytes} point */
function hasSmallOrder(point) {
  const y = BigInt(`0x${toHex(point.toReversed())}`) % 2n ** 255n;
  return (y * (y ** 2n - 1n) * (121665n * y ** 4n - 243332n * y ** 2n + 121666n)) % (2n ** 255n - 19n) === 0n;
}

/** `undefined` in a browser that has no Ed25519. @param {Receipt} receipt */
async function isAuthentic({ id, seq, hash, key, signature }) {
  const [point, signed] = [fromHex(key, 32), fromHex(signature, 64)];
  if (hasSmallOrder(point) || hasSmallOrder(signed.slice(0, 32))) return false;
  try {
    const signer = await crypto.subtle.importKey('raw', point, 'Ed25519', false, ['verify']);
    return await crypto.subtle.verify('Ed25519', signer, signed, utf8(`fogwood/receipt/1\n${id}\n${seq}\n${hash}`));
  } catch (error) {
    return error instanceof DOMException && error.name === 'NotSupportedError' ? undefined : false;
  }
}

/** Gives how many dice were rolled. @param {Bytes} seed @param {Extract<GameEvent, {type: 'created'}>} created @param {GameEvent[]} events @param {Dice} dice */
async function checkDice(seed, created, events, { faces, facesIn }) {
  const below = await diceStream(seed, events.flatMap((event) => ('entropy' in event ? (event.entropy ?? []) : [])));
  let rolled = 0;
  for (const { type, seq, outcomes } of events) {
    if (type === 'started' && !created.fork) {
      const [first, due] = [outcomes[0], created.first_seat ?? below(created.seats)];
      insist(first?.type === 'first_seat_settled' && first.seat === due, `the first turn was due to seat ${due}, which did not get it`);
    }
    for (const found of outcomes.flatMap(facesIn)) {
      const due = faces[below(faces.length)];
      insist(found === due, `move ${seq} has a die showing ${found}, where the seed gives ${due}`);
      rolled++;
    }
  }
  return rolled;
}

/**
 * Throws a `Flaw` if a log is not the one that was promised. This needs no seed, so it works during play.
 * @param {{commitment?: string, receipts: Receipt[]}} kept
 * @param {string} commitment
 * @param {{hash: string}[]} log
 * @param {boolean} latest The log was read after `kept` was, and so cannot be shorter.
 */
export function checkHistory(kept, commitment, log, latest) {
  for (const receipt of kept.receipts) {
    const { seq, hash } = receipt;
    insist(log[seq] || !latest, `the server signed for move ${seq}, and its log now stops before that`, receipt);
    insist((log[seq]?.hash ?? hash) === hash, `the log up to move ${seq} is not the one that the server signed at the time`, receipt);
  }
  insist((kept.commitment ?? commitment) === commitment, 'the commitment to the seed is not the one that this browser first saw');
}

/**
 * Throws a `Flaw` at the first thing that does not hold.
 * @param {Export} record
 * @param {{id: string, log: GameEvent[], keys: string[]}} expected The game as it is shown, and who may have signed it.
 * @param {{commitment?: string, receipts: Receipt[]}} kept
 * @param {Dice} dice
 * @returns {Promise<{rolled: number, signed: boolean}>} `signed` is false if the browser cannot check signatures.
 */
export async function checkExport({ id, seed: secret, events, receipt }, expected, kept, dice) {
  const [seed, created, last] = [fromHex(secret, 32), events[0], events.at(-1)];
  insist(created?.type === 'created' && last, 'the log has no beginning');
  insist([id, created.id, receipt.id].every((it) => it === expected.id), 'the export is of another game');
  insist(toHex(await sha256(seed)) === created.commitment, 'the seed is not the one that was committed to');
  await checkChain(seed, events);
  insist(last.type === 'aborted' || last.outcomes.at(-1)?.type === 'game_ended', 'the log stops before the game’s end');
  insist(receipt.seq === last.seq && receipt.hash === last.hash, 'the signature is not for the last move');
  checkHistory(kept, created.commitment, events, true);
  checkShown(expected.log, events);
  const rolled = await checkDice(seed, created, events, dice);
  let signed = true;
  for (const it of [receipt, ...kept.receipts]) {
    const [authentic, own] = [await isAuthentic(it), it === receipt ? undefined : it];
    const what = own ? `the receipt for move ${it.seq}` : 'the export';
    insist(authentic !== false, `the signature on ${what} is not authentic`, own);
    insist(expected.keys.includes(it.key), `${what} is signed with a key that the server does not list`, own);
    signed &&= Boolean(authentic);
  }
  return { rolled, signed };
}
