// The parts of a form that set a game up, whether it stands alone or is one of a tournament's.

import { coverOf } from '../titles.js';
import { art } from '../ui/art.js';
import { field, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { TIME_UNITS } from '../ui/words.js';
import { optionField, termField } from './option-fields.js';

/** @import { Title } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

const LONGEST_TURN_SECONDS = 30 * 86_400;
/** A game with turns this long lasts for weeks, so somebody will be away. */
const HOLIDAYS_FROM_SECONDS = 12 * 3600;
/** For a game that needs a clock, and has been given none. */
const SUGGESTED_MINUTES = 5;
const FARTHEST_RATING = 10_000;

/** @param {string} legend @param {Child[]} children */
export const group = (legend, ...children) =>
  h('fieldset', { class: 'panel' }, h('legend', {}, legend), h('div', { class: 'fields' }, ...children));

/** @param {Title} title */
function rulesPart(title) {
  const ruleset = termField('Rules', title.rulesets);
  const options = title.options.map((option) => ({ ...option, ...optionField(option) }));
  const fixed = h('p', { class: 'muted wide' }, 'A rated game has the default options.');
  const element = group(title.name, ruleset.element, options.map(({ element }) => element), fixed);
  return {
    element,
    title,
    ruleset: ruleset.control,
    /** @param {boolean} chosen @param {boolean} rated */
    arrange(chosen, rated) {
      element.hidden = element.disabled = !chosen;
      fixed.hidden = !rated;
      for (const option of options) {
        option.element.hidden = rated || !option.rulesets.some((id) => id === ruleset.read());
        // A browser will not submit a form with a wrong value in it, even a hidden one.
        for (const input of option.element.querySelectorAll('input')) input.disabled = option.element.hidden;
      }
    },
    read: () => ({
      title: title.id,
      ruleset: ruleset.read(),
      options: Object.fromEntries(options.filter(({ element }) => !element.hidden).map(({ id, read }) => [id, read()])),
    }),
  };
}

/**
 * The choice of a title, and what depends on it. A change of title leaves the rest of the form as it is.
 * @param {Title[]} catalogue @param {string | undefined} linked @param {(title: Title) => void} onChoice
 */
export function titleFields(catalogue, linked, onChoice) {
  const parts = catalogue.map(rulesPart);
  const first = parts.find(({ title }) => title.id === linked) ?? parts[0];
  if (!first) throw new Error('This server has no games to offer.');
  let chosen = first;
  const [fewest, most] = [Math.min(...catalogue.map(({ min_seats }) => min_seats)), Math.max(...catalogue.map(({ max_seats }) => max_seats))];
  const seats = select(Array.from({ length: most - fewest + 1 }, (_, i) => [fewest + i, String(fewest + i)]));

  /** @param {ReturnType<typeof rulesPart>} part */
  function choose(part) {
    if (part.title.rulesets.some(({ id }) => id === chosen.ruleset.value)) {
      part.ruleset.value = chosen.ruleset.value;
      part.ruleset.dispatchEvent(new Event('change'));
    }
    chosen = part;
    onChoice(part.title);
  }

  return {
    chooser: h('div', { class: 'titles', role: 'radiogroup', 'aria-label': 'Game' }, parts.map((part) => h('label', {},
      h('input', { type: 'radio', name: 'title', checked: part === chosen, oninput: () => choose(part) }),
      part.title.name, art(coverOf(part.title.id)[0])))),
    rules: parts.map(({ element }) => element),
    seats,
    mostSeats: most,
    /** @param {boolean} rated */
    arrange(rated) {
      for (const part of parts) part.arrange(part === chosen, rated);
      const { min_seats, max_seats } = chosen.title;
      for (const option of seats.options) option.disabled = Number(option.value) < min_seats || Number(option.value) > max_seats;
      seats.value = String(Math.min(max_seats, Math.max(min_seats, Number(seats.value))));
    },
    read: () => ({ ...chosen.read(), seats: Number(seats.value) }),
  };
}

export function clockFields() {
  const amount = h('input', { type: 'number', min: 1, 'data-about': 'clock clock.turn_seconds' });
  const unit = select(TIME_UNITS.map(([name, seconds]) => [seconds, `${name}s`]), 60, { 'aria-label': 'Unit of time' });
  const onTimeout = termField('When time runs out', [
    { id: 'autoplay', summary: 'A bot plays that turn.' },
    { id: 'forfeit', summary: 'The player resigns.' },
  ]);
  /** The box follows the clock, until the host sets it. */
  let holidaysSet = false;
  const holidays = h('input', { type: 'checkbox', oninput: () => (holidaysSet = true) });
  const holidayField = field('Allow holidays', holidays, 'A player’s clock stops while they are on holiday, for up to 21 days a year.');
  const seconds = () => amount.valueAsNumber * Number(unit.value);
  return {
    elements: [h('div', { class: 'row inline' }, field('Time for a turn', amount), unit), onTimeout.element],
    holidays: holidayField,
    /** @param {boolean} needed */
    arrange(needed) {
      if (needed && !amount.required && !amount.value) [amount.value, unit.value] = [String(SUGGESTED_MINUTES), '60'];
      amount.required = needed;
      amount.placeholder = needed ? '' : 'No limit';
      amount.max = String(LONGEST_TURN_SECONDS / Number(unit.value));
      onTimeout.element.hidden = holidayField.hidden = !amount.value;
      if (!holidaysSet) holidays.checked = seconds() >= HOLIDAYS_FROM_SECONDS;
    },
    read: () => (amount.value ? { turn_seconds: seconds(), on_timeout: onTimeout.read(), holidays: holidays.checked } : undefined),
  };
}

/** @param {string} meaning What being rated asks of the rest of the form. @param {boolean} [checked] */
export function ratingFields(meaning, checked) {
  const rated = h('input', { type: 'checkbox', checked });
  const end = () => h('input', { type: 'number', min: -FARTHEST_RATING, max: FARTHEST_RATING, placeholder: 'Any', 'data-about': 'rating_range', oninput: compare });
  const [min, max] = [end(), end()];
  function compare() {
    max.setCustomValidity(min.valueAsNumber > max.valueAsNumber ? 'This is below the lowest rating.' : '');
  }
  /** @param {HTMLInputElement} input */
  const valueOf = (input) => (input.value ? input.valueAsNumber : undefined);
  return {
    element: group('Ratings', field('Rated', rated, meaning),
      field('Lowest rating', min, 'Of those who join. Everyone starts at 1500.'), field('Highest rating', max)),
    isRated: () => rated.checked,
    read: () => ({
      rated: rated.checked || undefined,
      rating_range: min.value || max.value ? { min: valueOf(min), max: valueOf(max) } : undefined,
    }),
  };
}
