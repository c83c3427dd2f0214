// A tournament in English.

import { stakes } from '../../ratings/words.js';
import { count, duration } from '../../ui/words.js';

/** @import { Schemas } from '../../types.js' */

/** A share of a win can be a third or a sixth. @param {number} points */
export const pointsText = (points) => String(Math.round(points * 100) / 100);

/** @param {Schemas['TournamentSummary']} tournament */
export function progress({ status, format, round, rounds }) {
  if (status === 'playing') return format === 'swiss' ? `Round ${round} of ${rounds}` : 'In play';
  return { open: 'Open to join', finished: 'Finished', aborted: 'Called off' }[status];
}

/** Its settings, as parts of a list. @param {Schemas['TournamentSummary']} tournament */
export const outline = ({ format, rounds, game, visibility }) => [
  format === 'swiss' ? `Swiss, ${count(rounds, 'round')}` : 'Round robin',
  `${game.seats} seats`,
  `${duration(game.clock.turn_seconds)} a turn`,
  ...stakes(game),
  ...(visibility === 'private' ? ['by invite'] : []),
];
