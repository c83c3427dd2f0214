// Adventure Land's dice, as docs/record.md specifies them. A check must not take them from the server.

/** @type {import('../types.js').Dice} */
export const dice = {
  faces: [1, 2, 3, 4, 5, 6],
  facesIn: (outcome) => (outcome.type === 'swords_committed' ? outcome.dice : outcome.type === 'die_rerolled' ? [outcome.face] : []),
};
