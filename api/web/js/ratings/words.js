// Ratings in English. People see them as whole numbers.

/** @import { Schemas } from '../types.js' */

/** @param {number} rating */
export const whole = (rating) => String(Math.round(rating)).replace('-', '−');

/** The difference of the numbers that people see, so that it adds up. @param {number} before @param {number} after */
export function change(before, after) {
  const gain = Math.round(after) - Math.round(before);
  return gain > 0 ? `+${gain}` : gain < 0 ? whole(gain) : '±0';
}

/** As "ratings of 1400 to 1600", if the range has an end. @param {Schemas['RatingRange'] | undefined} range */
export function rangeWords({ min, max } = {}) {
  if (min === undefined) return max === undefined ? undefined : `ratings up to ${whole(max)}`;
  return max === undefined ? `ratings from ${whole(min)}` : `ratings of ${whole(min)} to ${whole(max)}`;
}

/** What a game asks and counts for, as parts of a list. @param {{rated?: boolean, rating_range?: Schemas['RatingRange']}} game */
export const stakes = ({ rated, rating_range }) => [rated && 'rated', rangeWords(rating_range)].flatMap((it) => it || []);

/** The same, for whoever is about to join. @param {{rated?: boolean, rating_range?: Schemas['RatingRange']}} game */
export function stakesInFull({ rated, rating_range }) {
  const range = rangeWords(rating_range);
  return [rated && 'Rated: results change the players’ ratings, and resigning counts as losing.', range && `Open to ${range}.`].filter(Boolean).join(' ');
}
