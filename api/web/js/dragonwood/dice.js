// Dragonwood's dice, as docs/record.md specifies them. A check must not take them from the server.

/** @type {import('../types.js').Dice} */
export const dice = {
  faces: [1, 2, 2, 3, 3, 4],
  facesIn: (outcome) => (outcome.type === 'attack_rolled' ? [...outcome.dice, ...(outcome.reroll ? [outcome.reroll.face] : [])] : []),
};
