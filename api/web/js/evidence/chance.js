// A game's dice, worked out from its seed as docs/rules/chance.md specifies.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @param {string} text */
export const utf8 = (text) => new TextEncoder().encode(text);

/** @param {Bytes[]} parts */
export function joined(...parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
  return whole;
}

/** @param {Bytes} bytes */
export const sha256 = async (bytes) => new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));

const DICE_STREAM = 1;

/** The words that each quarter of a double round mixes: four columns, then four diagonals. */
const QUARTERS = [[0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15], [0, 5, 10, 15], [1, 6, 11, 12], [2, 7, 8, 13], [3, 4, 9, 14]];

/** One block of ChaCha20, which WebCrypto does not have. @param {number[]} input */
function chachaBlock(input) {
  const words = Uint32Array.from(input);
  /** @param {number} sum @param {number} added @param {number} turned @param {number} bits */
  function mix(sum, added, turned, bits) {
    words[sum] = (words[sum] ?? 0) + (words[added] ?? 0);
    const word = (words[turned] ?? 0) ^ (words[sum] ?? 0);
    words[turned] = (word << bits) | (word >>> (32 - bits));
  }
  for (let round = 0; round < 20; round += 2) {
    for (const [a = 0, b = 0, c = 0, d = 0] of QUARTERS) {
      mix(a, b, d, 16);
      mix(c, d, b, 12);
      mix(a, b, d, 8);
      mix(c, d, b, 7);
    }
  }
  return [...words.map((word, i) => word + (input[i] ?? 0))];
}

/** Gives `below(n)` on the stream of the lot and the dice. @param {Bytes} seed @param {string[]} entropy In the log's order. */
export async function diceStream(seed, entropy) {
  const key = await sha256(joined(utf8('fogwood/key/1'), seed, ...(await Promise.all(entropy.map((text) => sha256(utf8(text)))))));
  const head = new DataView(joined(utf8('expand 32-byte k'), key).buffer);
  const fixed = Array.from({ length: 12 }, (_, i) => head.getUint32(4 * i, true));
  /** @type {number[]} */
  const words = [];
  let blocks = 0;
  return function below(/** @type {number} */ n) {
    for (;;) {
      if (words.length === 0) words.push(...chachaBlock([...fixed, blocks++, 0, DICE_STREAM, 0]));
      const word = words.shift() ?? 0;
      if (word < 2 ** 32 - (2 ** 32 % n)) return word % n;
    }
  };
}
