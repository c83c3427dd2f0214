// Numbers, ids and times in English.

/** @param {number} number @param {string} noun @param {string} [plural] */
export const count = (number, noun, plural = `${noun}s`) =>
  `${number} ${number === 1 ? noun : plural}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** `dragon_spell` as "Dragon spell". @param {string} id */
export const spoken = (id) => capitalised(id.replace(/[_-]/g, ' '));

/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat('en-GB').format(items);

/** @type {Record<string, string | undefined>} */
const ENDINGS = { one: 'st', two: 'nd', few: 'rd' };

/** @param {number} place From 1. */
export const ordinal = (place) => `${place}${ENDINGS[new Intl.PluralRules('en-GB', { type: 'ordinal' }).select(place)] ?? 'th'}`;

/** Never rounds a chance to a certainty. @param {number} odds */
export function percent(odds) {
  const whole = Math.round(odds * 100);
  if (whole === 0 && odds > 0) return '<1%';
  return whole === 100 && odds < 1 ? '>99%' : `${whole}%`;
}

/** @type {[string, number][]} */
export const TIME_UNITS = [['day', 86_400], ['hour', 3600], ['minute', 60], ['second', 1]];

/** In the largest unit that divides it. @param {number} seconds */
export function duration(seconds) {
  const [unit, size] = TIME_UNITS.find(([, size]) => seconds % size === 0) ?? ['second', 1];
  return count(seconds / size, unit);
}

/** @param {number} ms */
export function timeLeft(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  if (hours >= 1) return `${hours}h ${minutes % 60}m`;
  return `${minutes}:${String(seconds % 60).padStart(2, '0')}`;
}

/** As "5 Jan". @param {string} timestamp */
export const day = (timestamp) => new Date(timestamp).toLocaleDateString('en-GB', { day: 'numeric', month: 'short' });

/** @param {string} timestamp */
export const dated = (timestamp) =>
  new Date(timestamp).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
