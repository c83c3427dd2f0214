// The form for a new game, with a field for every setting.

import { createGame, titles } from '../api/games.js';
import { field, select } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { attempt } from '../ui/feedback.js';
import { TIME_UNITS } from '../ui/words.js';
import { naming } from './naming.js';
import { optionField, termField } from './option-fields.js';
import { seatFields } from './seat-fields.js';

/** @import { Title, Visit } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

/** @param {string} legend @param {Child[]} children */
const group = (legend, ...children) =>
  h('fieldset', { class: 'panel' }, h('legend', {}, legend), h('div', { class: 'fields' }, ...children));

/** @param {Title} title */
function rulesPart(title) {
  const ruleset = termField('Rules', title.rulesets);
  const options = title.options.map((option) => ({ ...option, ...optionField(option) }));
  const apply = () => options.filter(({ rulesets }) => rulesets.some((id) => id === ruleset.read()));
  return {
    element: group(title.name, ruleset.element, options.map(({ element }) => element)),
    arrange() {
      for (const option of options) option.element.hidden = !apply().includes(option);
    },
    read: () => ({
      title: title.id,
      ruleset: ruleset.read(),
      options: Object.fromEntries(apply().map(({ id, read }) => [id, read()])),
    }),
  };
}

/** @param {Title} title */
function playersPart({ min_seats, max_seats }) {
  const numbers = Array.from({ length: max_seats + 1 }, (_, number) => number);
  const seats = select(numbers.slice(min_seats).map((number) => [number, String(number)]));
  const first = select([['', 'Drawn by lot']]);
  first.append(...numbers.slice(0, -1).map((seat) => h('option', { value: seat }, `Seat ${seat}`)));
  const plays = h('input', { type: 'checkbox', checked: true });
  const occupants = seatFields(max_seats);
  return {
    element: group('Players', field('Seats', seats), field('First to play', first), occupants.elements,
      field('I am playing', plays, 'You take seat 0, and bots the last seats. Untick to organise for others.')),
    arrange() {
      occupants.arrange(Number(seats.value), plays.checked);
      for (const option of first.options) option.disabled = Number(option.value) >= Number(seats.value);
      if (first.selectedOptions[0]?.disabled) first.value = '';
    },
    read: () => ({
      seats: Number(seats.value),
      first_seat: first.value ? Number(first.value) : undefined,
      host_plays: plays.checked,
      ...occupants.read(),
    }),
  };
}

function tablePart() {
  const visibility = termField('Visibility', [
    { id: 'public', summary: 'Listed in the lobby. Anyone can join or watch.' },
    { id: 'private', summary: 'Only those with the invite link or a reserved seat can find it.' },
  ]);
  const autoStart = h('input', { type: 'checkbox', checked: true });
  const amount = h('input', { type: 'number', min: 1, placeholder: 'No limit' });
  const unit = select(TIME_UNITS.map(([name, seconds]) => [seconds, `${name}s`]), 60, { 'aria-label': 'Unit of time' });
  const onTimeout = termField('When time runs out', [
    { id: 'autoplay', summary: 'A bot plays that turn.' },
    { id: 'forfeit', summary: 'The player resigns.' },
  ]);
  const seed = h('input', { pattern: '[0-9a-fA-F]{64}', title: '64 hex digits', placeholder: 'Random' });
  return {
    element: group('Table', visibility.element,
      h('div', { class: 'row inline' }, field('Time for a turn', amount), unit), onTimeout.element,
      field('Seed', seed, '64 hex digits that fix every shuffle and die. Players are told that you chose it.'),
      field('Start when full', autoStart, 'Untick to start the game yourself.')),
    arrange() {
      onTimeout.element.hidden = !amount.value;
    },
    read: () => ({
      visibility: visibility.read(),
      auto_start: autoStart.checked,
      seed: seed.value || undefined,
      clock: amount.value
        ? { turn_seconds: amount.valueAsNumber * Number(unit.value), on_timeout: onTimeout.read() }
        : undefined,
    }),
  };
}

/** @param {Visit} visit */
export async function newGamePage({ root, params }) {
  const catalogue = await titles();
  const title = catalogue.find(({ id }) => id === params.title) ?? catalogue[0];
  if (!title) throw new Error('This server has no games to offer.');
  const name = naming();
  const parts = [rulesPart(title), playersPart(title), tablePart()];
  const arrange = () => parts.forEach((part) => part.arrange());
  const create = async () =>
    (await name.enrol()) && createGame(Object.assign({}, ...parts.map((part) => part.read())));
  arrange();
  fill(root, h('form', { class: 'narrow', oninput: arrange, onsubmit: attempt(create) },
    h('h1', {}, 'New game'),
    h('nav', { class: 'row', 'aria-label': 'Game' }, catalogue.map(({ id, name }) =>
      h('a', { class: 'button', href: `#/new?title=${id}`, 'aria-current': id === title.id }, name))),
    name.element,
    parts.map(({ element }) => element),
    h('button', { class: 'primary' }, 'Create the game')));
}
