// What a check that passed proves to this viewer, and what it leaves open.

import { count, listed } from '../ui/words.js';

/** @import { Kept } from './kept.js' */
/** @import { Game, GameEvent } from '../types.js' */

/** Who could have picked the deal. @param {Game} game @param {GameEvent[]} events @param {Kept} kept @returns {{proved?: string, open?: string}} */
function deal({ seeded }, events, kept) {
  const added = events.flatMap((event) => ('entropy' in event ? (event.entropy ?? []) : []));
  const own = added.findLastIndex((text) => kept.entropy.includes(text));
  if (seeded) return { open: 'that the deal was left to luck (the host chose the seed)' };
  if (own < 0) return { open: 'that the deal was left to luck (it has no entropy from this browser)' };
  if (own < added.length - 1) return { proved: 'the server could not pick the deal, unless a player who added entropy after you helped it' };
  return { proved: 'nobody could pick the deal' };
}

/** @param {Game} game @param {GameEvent[]} events @param {Kept} kept @param {{rolled: number, signed: boolean}} result */
export function claims(game, events, kept, { rolled, signed }) {
  const [receipt, { proved, open }] = [kept.receipts.at(-1), deal(game, events, kept)];
  const moves = receipt?.seq === game.seq ? 'no move' : `no move up to ${receipt?.seq}`;
  const holds = [
    rolled > 0 ? `the ${count(rolled, 'die', 'dice')} came from the seed` : 'the log fits its seed',
    kept.commitment && 'the seed was never swapped',
    receipt && `${moves} has changed since your receipt for it`,
    proved,
  ];
  const unknown = [
    !signed && 'who signed it (this browser has no Ed25519)',
    !receipt && 'that this is the only history (this browser kept no receipt)',
    open,
    'that the seed stayed secret',
    'who chose each move',
    'that the moves and shuffles obeyed the rules',
  ];
  const [sure, unsure] = [holds.flatMap((it) => it || []), unknown.flatMap((it) => it || [])];
  return {
    checked: `This browser checked the commitment, the hash chain${signed ? ', the dice and the signature' : ' and the dice'}.`,
    meaning: `That proves that ${listed(sure)}. It does not prove ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(unsure)}.`,
  };
}
