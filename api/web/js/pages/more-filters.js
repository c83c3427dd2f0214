// The archive's filters that stay folded away until one is wanted.

import { field, folded, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { form } from '../ui/forms.js';
import { spoken } from '../ui/words.js';
import { linkedPlayer, playerFilter } from './player-filter.js';

/** @import { Title, Visit } from '../types.js' */

/** @param {[string, string][]} choices @returns {[string, string][]} */
const orAny = (choices) => [['', 'Any'], ...choices];

/** A day is the visitor's own, as the list's times are. @param {HTMLInputElement} day @param {string} time */
const instant = ({ value, validity }, time) => (value && validity.valid ? new Date(`${value}T${time}`).toISOString() : undefined);

/** @param {Title[]} catalogue @param {Visit['params']} params @param {() => void} onchange */
export async function moreFilters(catalogue, params, onchange) {
  /** @param {string | undefined} value */
  const day = (value) => h('input', { type: 'date', min: '2000-01-01', max: '2999-12-31', value, onchange });
  const [since, until] = [day(params.since), day(params.until)];
  const rulesets = new Set(catalogue.flatMap((title) => title.rulesets.map(({ id }) => id)));
  const sizes = new Set(catalogue.flatMap(({ min_seats, max_seats }) => Array.from({ length: max_seats - min_seats + 1 }, (_, i) => String(min_seats + i))));
  const ruleset = select(orAny([...rulesets].map((id) => [id, spoken(id)])), params.ruleset, { onchange });
  const seats = select(orAny([...sizes].sort().map((size) => [size, size])), params.seats, { onchange });
  const opponent = playerFilter('Opponent', await linkedPlayer(params.opponent), onchange);
  const winner = playerFilter('Winner', await linkedPlayer(params.winner), onchange);

  /** As the page's address has them. */
  const chosen = () => ({
    since: since.value || undefined,
    until: until.value || undefined,
    ruleset: ruleset.value || undefined,
    seats: seats.value || undefined,
    opponent: opponent.chosen()?.id,
    winner: winner.chosen()?.id,
  });
  const anyChosen = () => Object.values(chosen()).some(Boolean);
  const element = folded('More filters', h('div', { class: 'more-filters' },
    field('Created from', since), field('Created until', until), field('Rules', ruleset), field('Seats', seats),
    [opponent, winner].map((it) => form({ class: 'stack' }, it.search, it.element, it.choices))));
  element.open = anyChosen();
  return {
    element,
    chosen,
    anyChosen,
    /** As the API takes them. */
    query: () => ({ ...chosen(), since: instant(since, '00:00:00.000'), until: instant(until, '23:59:59.999') }),
  };
}
