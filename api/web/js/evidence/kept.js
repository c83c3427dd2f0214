// What this browser keeps of each game, to hold the server to it. It is in IndexedDB, whose
// transactions let several windows add to it at once.
//
// Only the seed can show that a later receipt extends an earlier one. So no receipt replaces
// another until the game is over and its export has been checked against both.

import { randomHex } from '../api/http.js';

/** @import { Game, Receipt } from '../types.js' */

/**
 * @typedef {object} Kept
 * @property {string} id The game's.
 * @property {string} [commitment] As it was first seen.
 * @property {string[]} entropy What this browser sent, having seen the commitment.
 * @property {Receipt[]} receipts In the log's order.
 * @property {boolean} [played] Somebody took part in it here, and did not only watch.
 * @property {boolean} [checked]
 * @property {boolean} [disputed]
 * @property {number} [keptUntil] Games are dropped in this order.
 */

const [STORE, ORDER, MOST_GAMES] = ['games', 'keptUntil', 200];
const YEAR_MS = 365 * 86_400_000;

/** With storage forbidden or full, the evidence lasts as long as the tab. @type {Map<string, Kept>} */
const unstored = new Map();

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const answerTo = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** @type {Promise<IDBDatabase> | undefined} */
let database;

async function connect() {
  const request = indexedDB.open('fogwood.evidence');
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: 'id' }).createIndex(ORDER, ORDER);
  const opened = await answerTo(request);
  opened.onclose = () => (database = undefined);
  return opened;
}

/** @param {IDBTransactionMode} mode */
const openStore = async (mode) => (await (database ??= connect())).transaction(STORE, mode).objectStore(STORE);

/** @param {string} id @returns {Kept} */
const unstoredOf = (id) => unstored.get(id) ?? { id, entropy: [], receipts: [] };

/** @param {string} id @returns {Promise<Kept>} */
export const keptOf = async (id) =>
  unstored.get(id) ?? (await openStore('readonly').then((store) => answerTo(store.get(id))).catch(() => undefined)) ?? unstoredOf(id);

/** Games that were only watched go first, then those that are checked, and a disputed one last. @param {Kept} kept */
const worth = ({ played, checked, disputed }) => (disputed ? 3 : !played ? 0 : checked ? 1 : 2);

/** It never rejects: a game goes on without its evidence. @param {string} id @param {(kept: Kept) => Partial<Kept>} change */
async function update(id, change) {
  /** @type {Kept | undefined} */
  let before = unstored.get(id);
  try {
    const store = await openStore('readwrite');
    const stored = await answerTo(store.get(id));
    const old = (before ??= stored) ?? unstoredOf(id);
    const kept = { ...old, ...change(old) };
    const excess = stored ? 0 : (await answerTo(store.count())) + 1 - MOST_GAMES;
    if (excess > 0) for (const key of await answerTo(store.index(ORDER).getAllKeys(null, excess))) store.delete(key);
    store.put({ ...kept, keptUntil: Date.now() + worth(kept) * YEAR_MS });
    await new Promise((resolve, reject) => Object.assign(store.transaction, { oncomplete: resolve, onabort: reject }));
    unstored.delete(id);
  } catch {
    const old = unstored.get(id) ?? before ?? unstoredOf(id);
    unstored.set(id, { ...old, ...change(old) });
  }
}

/** @param {Game} game One that is not over. */
export const keepCommitment = ({ id, commitment, you }) =>
  update(id, (kept) => ({ commitment: kept.commitment ?? commitment, played: kept.played || you !== null }));

/** @param {Receipt | null | undefined} receipt @param {boolean} played */
export async function keepReceipt(receipt, played) {
  if (!receipt) return;
  await update(receipt.id, (kept) => ({
    played: kept.played || played,
    receipts: kept.receipts.some(({ seq, hash }) => seq === receipt.seq && hash === receipt.hash)
      ? kept.receipts
      : [...kept.receipts, receipt].sort((a, b) => a.seq - b.seq),
  }));
}

/** A string that keeps the server from choosing the deal alone. A chosen seed is meant to decide it. @param {Game} game */
export async function entropyFor({ id, commitment, seeded }) {
  if (seeded) return undefined;
  const entropy = randomHex();
  await update(id, (kept) => ({ commitment: kept.commitment ?? commitment, entropy: [...kept.entropy, entropy], played: true }));
  return entropy;
}

/** The export has shown these receipts to be of one history, so the latest stands for the rest. @param {Kept} checked */
export function markChecked({ id, receipts }) {
  const covered = new Set(receipts.slice(0, -1).map(({ signature }) => signature));
  return update(id, (kept) => ({ checked: true, receipts: kept.receipts.filter(({ signature }) => !covered.has(signature)) }));
}

/** @param {string} id */
export const markDisputed = (id) => update(id, () => ({ disputed: true }));
