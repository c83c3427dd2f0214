// The form for a new game, with a field for every setting.

import { gameLink, titles } from '../api/games.js';
import { get, send } from '../api/http.js';
import { recentOpponents } from '../api/players.js';
import { me } from '../api/session.js';
import { createGame } from '../api/starting.js';
import { coverOf } from '../titles.js';
import { art } from '../ui/art.js';
import { field, select } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { explain, toast } from '../ui/feedback.js';
import { form } from '../ui/forms.js';
import { TIME_UNITS } from '../ui/words.js';
import { naming } from './naming.js';
import { optionField, termField } from './option-fields.js';
import { seatFields } from './seat-fields.js';

/** @import { Player, Title, Visit } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

const LONGEST_TURN_SECONDS = 30 * 86_400;
/** A game with turns this long lasts for weeks, so somebody will be away. */
const HOLIDAYS_FROM_SECONDS = 12 * 3600;

/** @param {string} legend @param {Child[]} children */
const group = (legend, ...children) =>
  h('fieldset', { class: 'panel' }, h('legend', {}, legend), h('div', { class: 'fields' }, ...children));

/** @param {Title} title */
function rulesPart(title) {
  const ruleset = termField('Rules', title.rulesets);
  const options = title.options.map((option) => ({ ...option, ...optionField(option) }));
  const apply = () => options.filter(({ rulesets }) => rulesets.some((id) => id === ruleset.read()));
  const element = group(title.name, ruleset.element, options.map(({ element }) => element));
  return {
    element,
    title,
    ruleset: ruleset.control,
    /** @param {boolean} chosen */
    arrange(chosen) {
      element.hidden = element.disabled = !chosen;
      for (const option of options) {
        option.element.hidden = !apply().includes(option);
        // A browser will not submit a form with a wrong value in it, even a hidden one.
        for (const input of option.element.querySelectorAll('input')) input.disabled = option.element.hidden;
      }
    },
    read: () => ({
      title: title.id,
      ruleset: ruleset.read(),
      options: Object.fromEntries(apply().map(({ id, read }) => [id, read()])),
    }),
  };
}

/** @param {Title[]} catalogue @param {Player | undefined} challenged */
function playersPart(catalogue, challenged) {
  const most = Math.max(...catalogue.map(({ max_seats }) => max_seats));
  const numbers = Array.from({ length: most + 1 }, (_, number) => number);
  const seats = select(numbers.slice(Math.min(...catalogue.map(({ min_seats }) => min_seats))).map((number) => [number, String(number)]));
  const first = select([['', 'Drawn by lot']]);
  first.append(...numbers.slice(0, -1).map((seat) => h('option', { value: seat }, `Seat ${seat}`)));
  const plays = h('input', { type: 'checkbox', checked: true });
  const occupants = seatFields(most, challenged);
  // The form is whole without them, so it neither waits for them nor fails with them.
  recentOpponents().then(occupants.offer, () => {});
  return {
    element: group('Players', field('Seats', seats), field('First to play', first), occupants.elements,
      field('I am playing', plays, 'You take seat 0. Untick to organise for others.')),
    occupants,
    /** @param {Title} title */
    arrange({ min_seats, max_seats }) {
      for (const option of seats.options) option.disabled = Number(option.value) < min_seats || Number(option.value) > max_seats;
      seats.value = String(Math.min(max_seats, Math.max(min_seats, Number(seats.value))));
      occupants.arrange(Number(seats.value), plays.checked);
      for (const option of first.options) option.disabled = Number(option.value) >= Number(seats.value);
      if (first.selectedOptions[0]?.disabled) first.value = '';
    },
    read: () => ({
      seats: Number(seats.value),
      first_seat: first.value ? Number(first.value) : undefined,
      host_plays: plays.checked,
      reserved: occupants.reserved(),
      bots: occupants.bots().last,
    }),
  };
}

function tablePart() {
  const visibility = termField('Visibility', [
    { id: 'public', summary: 'Listed in the lobby. Anyone can join or watch.' },
    { id: 'private', summary: 'Only those with the invite link or a reserved seat can find it.' },
  ]);
  const autoStart = h('input', { type: 'checkbox', checked: true });
  const amount = h('input', { type: 'number', min: 1, placeholder: 'No limit', 'data-about': 'clock.turn_seconds' });
  const unit = select(TIME_UNITS.map(([name, seconds]) => [seconds, `${name}s`]), 60, { 'aria-label': 'Unit of time' });
  const onTimeout = termField('When time runs out', [
    { id: 'autoplay', summary: 'A bot plays that turn.' },
    { id: 'forfeit', summary: 'The player resigns.' },
  ]);
  const seed = h('input', { pattern: '[0-9a-fA-F]{64}', title: '64 hex digits', placeholder: 'Random', 'data-about': 'seed' });
  const holidays = h('input', { type: 'checkbox' });
  const holidayField = field('Allow holidays', holidays, 'A player’s clock stops while they are on holiday, for up to 21 days a year.');
  const seconds = () => amount.valueAsNumber * Number(unit.value);
  /** These follow the rest of the form, until the host sets them. */
  const untouched = new Set([visibility.control, holidays]);
  for (const control of untouched) control.addEventListener('input', () => untouched.delete(control));
  return {
    element: group('Table', visibility.element,
      h('div', { class: 'row inline' }, field('Time for a turn', amount), unit), onTimeout.element,
      field('Seed', seed, '64 hex digits that fix every shuffle and die. Players are told that you chose it.'),
      field('Start when full', autoStart, 'Untick to start the game yourself.'), holidayField),
    /** @param {boolean} amongFriends */
    arrange(amongFriends) {
      onTimeout.element.hidden = holidayField.hidden = !amount.value;
      if (untouched.has(holidays)) holidays.checked = seconds() >= HOLIDAYS_FROM_SECONDS;
      if (untouched.has(visibility.control)) {
        visibility.control.value = amongFriends ? 'private' : 'public';
        visibility.control.dispatchEvent(new Event('change'));
      }
      amount.max = String(LONGEST_TURN_SECONDS / Number(unit.value));
    },
    read: () => ({
      visibility: visibility.read(),
      auto_start: autoStart.checked,
      seed: seed.value || undefined,
      clock: amount.value
        ? { turn_seconds: seconds(), on_timeout: onTimeout.read(), holidays: holidays.checked }
        : undefined,
    }),
  };
}

/** Seats the bots that could not be seated as the game was created. @param {string} id @param {{seat: number, bot: string}[]} bots */
async function seatBots(id, bots) {
  for (const { seat, bot } of bots) {
    await send('post', '/v1/games/{id}/bots', { id }, { seat, bots: [bot] })
      .catch((error) => toast(`Seat ${seat} did not get its bot. ${explain(error)}`, 'refusal'));
  }
}

/** @param {Visit} visit */
export async function newGamePage({ root, params }) {
  const catalogue = await titles();
  const challenged = params.opponent && params.opponent !== me()?.id ? await get('/v1/players/{id}', { id: params.opponent }) : undefined;
  const [name, rules, players, table] = [naming(), catalogue.map(rulesPart), playersPart(catalogue, challenged), tablePart()];
  const first = rules.find(({ title }) => title.id === params.title) ?? rules[0];
  if (!first) throw new Error('This server has no games to offer.');
  let chosen = first;

  function arrange() {
    for (const part of rules) part.arrange(part === chosen);
    players.arrange(chosen.title);
    table.arrange(Boolean(params.friends) || players.occupants.anyReserved());
  }

  /** Only the title's own options change. The rest of the form stays as it is. @param {ReturnType<typeof rulesPart>} part */
  function choose(part) {
    if (part.title.rulesets.some(({ id }) => id === chosen.ruleset.value)) {
      part.ruleset.value = chosen.ruleset.value;
      part.ruleset.dispatchEvent(new Event('change'));
    }
    chosen = part;
    history.replaceState(null, '', `#/new?title=${part.title.id}${challenged ? `&opponent=${challenged.id}` : ''}${params.friends ? '&friends=1' : ''}`);
  }

  async function create() {
    if (!(await players.occupants.check()) || !(await name.enrol())) return;
    const { others } = players.occupants.bots();
    const game = await createGame({ ...chosen.read(), ...players.read(), ...table.read() }).catch(players.occupants.blame);
    if (!game) return;
    await seatBots(game.id, others);
    location.hash = gameLink(game);
  }

  arrange();
  fill(root, form({ class: 'narrow', oninput: arrange }, create,
    h('h1', {}, challenged ? ['Challenge ', h('bdi', {}, challenged.name)] : 'New game'),
    h('div', { class: 'titles', role: 'radiogroup', 'aria-label': 'Game' }, rules.map((part) => h('label', {},
      h('input', { type: 'radio', name: 'title', checked: part === chosen, oninput: () => choose(part) }),
      part.title.name, art(coverOf(part.title.id)[0])))),
    name.element,
    players.element,
    table.element,
    rules.map(({ element }) => element),
    h('div', { class: 'submit' }, h('button', { class: 'primary' }, 'Create the game'))));
}
