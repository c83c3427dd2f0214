// The form for a new tournament.

import { pageLink, titles } from '../../api/games.js';
import { send } from '../../api/http.js';
import { createTournament, tournamentLink } from '../../api/tournaments.js';
import { field } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { explain, toast } from '../../ui/feedback.js';
import { form } from '../../ui/forms.js';
import { clockFields, group, ratingFields, titleFields } from '../game-fields.js';
import { naming } from '../naming.js';
import { termField } from '../option-fields.js';
import { askAccount } from '../settings/account.js';

/** @import { Visit } from '../../types.js' */

const MOST_ROUNDS = 20;
const RATED = 'Its games change the players’ ratings, and need an account. They have the default options, and are public even if the tournament is private.';

/** @param {Visit} visit */
export async function newTournamentPage({ root, params }) {
  const title = titleFields(await titles(), params.title, ({ id }) => history.replaceState(null, '', pageLink('/tournaments/new', { title: id })));
  const [host, clock, rating] = [naming(), clockFields(), ratingFields(RATED)];
  const name = h('input', { required: true, autocomplete: 'off', 'data-about': 'name' });
  const format = termField('Format', [
    { id: 'round_robin', summary: 'Everyone meets everyone, with all the games at once. Up to 20 players.' },
    { id: 'swiss', summary: 'Each round pairs players with like scores. Up to 256 players.' },
  ]);
  const rounds = h('input', { type: 'number', required: true, min: 1, max: MOST_ROUNDS, value: 5, 'data-about': 'rounds' });
  const roundsField = field('Rounds', rounds, `From 1 to ${MOST_ROUNDS}. Each starts when the last has ended.`);
  const visibility = termField('Visibility', [
    { id: 'public', summary: 'Listed under Tournaments. Anyone can join or watch.' },
    { id: 'private', summary: 'Only those with the invite link can join or watch.' },
  ]);
  const plays = h('input', { type: 'checkbox', checked: true });

  function arrange() {
    roundsField.hidden = rounds.disabled = format.read() !== 'swiss';
    title.arrange(rating.isRated());
    clock.arrange(true);
  }

  async function create() {
    if (!(await host.enrol()) || (rating.isRated() && !(await askAccount()))) return;
    const { id } = await createTournament({
      name: name.value,
      format: format.read(),
      rounds: rounds.disabled ? undefined : rounds.valueAsNumber,
      visibility: visibility.read(),
      game: { ...title.read(), ...rating.read(), clock: clock.read() },
    });
    if (plays.checked) await send('post', '/v1/tournaments/{id}/join', { id }).catch((error) => toast(`You have not joined it. ${explain(error)}`, 'refusal'));
    location.hash = tournamentLink({ id });
  }

  arrange();
  fill(root, form({ class: 'narrow', oninput: arrange }, create,
    h('h1', {}, 'New tournament'),
    title.chooser,
    host.element,
    group('Tournament', field('Name of the tournament', name), visibility.element, format.element, roundsField,
      field('I am playing', plays, 'Untick to organise for others.')),
    group('Each game', field('Seats', title.seats), clock.elements, clock.holidays),
    rating.element,
    title.rules,
    h('div', { class: 'submit' }, h('button', { class: 'primary' }, 'Create the tournament'))));
}
