// The form for a new game, with a field for every setting.

import { gameLink, pageLink, titles } from '../api/games.js';
import { get, send } from '../api/http.js';
import { recentOpponents } from '../api/players.js';
import { me } from '../api/session.js';
import { createGame } from '../api/starting.js';
import { field, select } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { explain, toast } from '../ui/feedback.js';
import { form } from '../ui/forms.js';
import { clockFields, group, ratingFields, titleFields } from './game-fields.js';
import { naming } from './naming.js';
import { termField } from './option-fields.js';
import { seatFields } from './seat-fields.js';
import { askAccount } from './settings/account.js';

/** @import { Player, Visit } from '../types.js' */

const RATED = 'It changes the players’ ratings, and needs an account. The game is public, with a clock, the default options, a random seed and a first seat by lot.';

/**
 * Makes a way to hold a control at the value that a rated game needs. It has its own again afterwards.
 * @param {HTMLInputElement | HTMLSelectElement} control @param {string} value
 */
function holder(control, value) {
  let own = control.value;
  return (/** @type {boolean} */ held) => {
    if (held === control.disabled) return;
    if (held) own = control.value;
    [control.value, control.disabled] = [held ? value : own, held];
  };
}

/** @param {ReturnType<typeof titleFields>} title @param {Player | undefined} challenged */
function playersPart({ seats, mostSeats }, challenged) {
  const first = select([['', 'Drawn by lot']]);
  first.append(...Array.from({ length: mostSeats }, (_, seat) => h('option', { value: seat }, `Seat ${seat}`)));
  const holdFirst = holder(first, '');
  const plays = h('input', { type: 'checkbox', checked: true });
  const occupants = seatFields(mostSeats, challenged);
  // The form is whole without them, so it neither waits for them nor fails with them.
  recentOpponents().then(occupants.offer, () => {});
  return {
    element: group('Players', field('Seats', seats), field('First to play', first), occupants.elements,
      field('I am playing', plays, 'You take seat 0. Untick to organise for others.')),
    occupants,
    /** @param {boolean} rated */
    arrange(rated) {
      occupants.arrange(Number(seats.value), plays.checked);
      holdFirst(rated);
      for (const option of first.options) option.disabled = Number(option.value) >= Number(seats.value);
      if (first.selectedOptions[0]?.disabled) first.value = '';
    },
    read: () => ({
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
  const clock = clockFields();
  const seed = h('input', { pattern: '[0-9a-fA-F]{64}', title: '64 hex digits', placeholder: 'Random', 'data-about': 'seed' });
  const holders = [holder(visibility.control, 'public'), holder(seed, '')];
  /** It follows the rest of the form, until the host sets it. */
  let visibilitySet = false;
  visibility.control.addEventListener('input', () => (visibilitySet = true));
  return {
    element: group('Table', visibility.element, clock.elements,
      field('Seed', seed, '64 hex digits that fix every shuffle and die. Players are told that you chose it.'),
      field('Start when full', autoStart, 'Untick to start the game yourself.'), clock.holidays),
    /** @param {boolean} rated @param {boolean} amongFriends */
    arrange(rated, amongFriends) {
      clock.arrange(rated);
      for (const hold of holders) hold(rated);
      if (!visibilitySet && !rated) visibility.control.value = amongFriends ? 'private' : 'public';
      visibility.control.dispatchEvent(new Event('change'));
    },
    read: () => ({ visibility: visibility.read(), auto_start: autoStart.checked, seed: seed.value || undefined, clock: clock.read() }),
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
  const title = titleFields(catalogue, params.title, ({ id }) => history.replaceState(null, '', pageLink('/new', { ...params, title: id })));
  const [name, players, rating, table] = [naming(), playersPart(title, challenged), ratingFields(RATED, Boolean(params.rated)), tablePart()];

  function arrange() {
    const rated = rating.isRated();
    title.arrange(rated);
    players.arrange(rated);
    table.arrange(rated, Boolean(params.friends) || players.occupants.anyReserved());
  }

  async function create() {
    if (!(await players.occupants.check()) || !(await name.enrol()) || (rating.isRated() && !(await askAccount()))) return;
    const { others } = players.occupants.bots();
    const game = await createGame({ ...title.read(), ...players.read(), ...rating.read(), ...table.read() }).catch(players.occupants.blame);
    if (!game) return;
    await seatBots(game.id, others);
    location.hash = gameLink(game);
  }

  arrange();
  fill(root, form({ class: 'narrow', oninput: arrange }, create,
    h('h1', {}, challenged ? ['Challenge ', h('bdi', {}, challenged.name)] : 'New game'),
    title.chooser,
    name.element,
    players.element,
    rating.element,
    table.element,
    title.rules,
    h('div', { class: 'submit' }, h('button', { class: 'primary' }, 'Create the game'))));
}
