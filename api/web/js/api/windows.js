// Shares a few slots among this browser's visible windows. Over HTTP/1.1 they have six connections
// to a host between them, so only the holder of a slot may keep a stream open.
//
// Each window announces its claims, and the oldest claims hold the slots. Web Locks would do the
// same, but they are missing on plain HTTP, where HTTP/1.1 is certain.

import { randomHex } from './http.js';

/** @typedef {{kind: string, since: number, id: string}} Claim */

const ANNOUNCE_MS = 1000;
/** A window that is silent for this long has crashed or is frozen. */
const FORGET_MS = 4000;

const channel = new BroadcastChannel('fogwood.windows');
const ownId = randomHex();

/** @type {Set<{claim: Claim, slots: number, held: boolean, onChange: () => void}>} */
const own = new Set();
/** @type {Map<string, {claims: Claim[], heardAt: number}>} */
const others = new Map();

const ownClaims = () => (document.hidden ? [] : [...own].map(({ claim }) => claim));

/** @param {Claim[]} claims */
const announce = (claims = ownClaims()) => channel.postMessage({ from: ownId, claims });

function allot() {
  for (const [id, { heardAt }] of others) if (performance.now() - heardAt > FORGET_MS) others.delete(id);
  const queue = [...ownClaims(), ...[...others.values()].flatMap(({ claims }) => claims)]
    .sort((a, b) => a.since - b.since || a.id.localeCompare(b.id));
  for (const it of own) {
    const held = queue.filter(({ kind }) => kind === it.claim.kind).slice(0, it.slots).includes(it.claim);
    if (held === it.held) continue;
    it.held = held;
    it.onChange();
  }
}

/**
 * Queues for one of the `slots` of a `kind`, until `signal` aborts. A hidden window holds none.
 * @param {string} kind @param {number} slots @param {AbortSignal} signal @param {() => void} onChange
 * @returns {{readonly held: boolean}}
 */
export function claimSlot(kind, slots, signal, onChange) {
  const slot = { claim: { kind, since: Date.now(), id: randomHex() }, slots, held: false, onChange };
  if (signal.aborted) return slot;
  const update = () => (announce(), allot());
  own.add(slot);
  signal.addEventListener('abort', () => (own.delete(slot), update()));
  queueMicrotask(update);
  return slot;
}

/** @param {MessageEvent<{from: string, claims: Claim[]}>} message */
channel.onmessage = ({ data: { from, claims } }) => {
  // A new window must not wait for the next announcement to learn that the slots are taken.
  if (claims.length > 0 && !others.get(from)?.claims.length) announce();
  others.set(from, { claims, heardAt: performance.now() });
  allot();
};

setInterval(() => {
  if (ownClaims().length > 0) announce();
  allot();
}, ANNOUNCE_MS);
document.addEventListener('visibilitychange', () => (announce(), allot()));
addEventListener('pagehide', () => announce([]));
