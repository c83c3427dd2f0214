// Taking part in a tournament, and running it.

import { isOver } from '../../api/games.js';
import { send } from '../../api/http.js';
import { me } from '../../api/session.js';
import { tournamentLink } from '../../api/tournaments.js';
import { button, copyable } from '../../ui/controls.js';
import { fullLink, h } from '../../ui/dom.js';
import { attempt, confirmed } from '../../ui/feedback.js';
import { playerLine } from '../../ui/people.js';
import { count } from '../../ui/words.js';
import { naming } from '../naming.js';
import { askAccount } from '../settings/account.js';

/** @import { Pass, Schemas, Tournament } from '../../types.js' */

/** @param {Pass} pass @param {(tournament: Tournament) => void} onChange */
export function createEntry({ id, invite }, onChange) {
  const name = naming();

  /** @param {'join' | 'leave' | 'start' | 'abort'} deed @param {object} [body] */
  const ask = async (deed, body) => onChange(await send('post', `/v1/tournaments/{id}/${deed}`, { id }, body));

  /** @param {Tournament} tournament */
  const join = async ({ game }) => (await name.enrol()) && (!game.rated || (await askAccount())) && ask('join', { invite });

  /** @param {Tournament} tournament */
  const start = async ({ player_count }) =>
    (await confirmed('Start', `It starts with ${count(player_count, 'player')}, whose clocks run from now. Nobody can join afterwards.`)) && ask('start');

  /** @param {Tournament} tournament */
  async function abort({ status, game }) {
    const games = game.rated ? 'Its games in play go on, since they are rated.' : 'Its games in play end now, with no results.';
    if (await confirmed('Call off', status === 'open' ? 'The tournament will not be played.' : `No more rounds are paired. ${games}`)) await ask('abort');
  }

  const withdraw = async () =>
    (await confirmed('Withdraw', 'You resign your games in play, keep your points, and are not paired again. You cannot come back.')) && ask('leave');

  /** @param {Tournament} tournament @param {Schemas['TournamentPlayer']} player */
  async function remove({ status }, player) {
    const consequence = h('p', {}, h('bdi', {}, player.name), ' resigns their games in play, keeps their points, and is not paired again.');
    if (status === 'open' || (await confirmed('Remove', consequence))) await ask('leave', { player: player.id });
  }

  return {
    /** @param {Tournament} tournament */
    controls(tournament) {
      if (isOver(tournament)) return null;
      const { status, host, players, player_count, max_players, game, visibility } = tournament;
      const [open, hosting] = [status === 'open', host === me()?.id];
      const playing = players.some((it) => it.id === me()?.id && !it.withdrawn);
      return [
        open && !playing && player_count < max_players && h('form', { class: 'row inline', onsubmit: attempt(() => join(tournament)) },
          !me() && name.element, h('button', { class: [!hosting && 'primary'], 'data-key': 'entry' }, 'Join')),
        tournament.invite && (open || visibility === 'private')
          && copyable(open ? 'Invite link' : 'Link to watch', fullLink(tournamentLink(tournament, visibility === 'private' ? tournament.invite : undefined))),
        (hosting || playing) && h('div', { class: 'row' },
          open && hosting && button('Start the tournament', () => start(tournament), { class: 'primary', disabled: player_count < game.seats }),
          playing && (open ? button('Leave', () => ask('leave'), { 'data-key': 'entry' }) : button('Withdraw', withdraw)),
          hosting && button('Call off', () => abort(tournament))),
      ];
    },

    /** Those who are still in it, whom the host can remove. @param {Tournament} tournament */
    players(tournament) {
      const mayRemove = tournament.host === me()?.id && !isOver(tournament);
      return h('ul', { class: 'lines' }, tournament.players.filter(({ withdrawn }) => !withdrawn).map((player) => playerLine(player,
        mayRemove && player.id !== me()?.id
          && button('Remove', () => remove(tournament, player), { 'aria-label': `Remove ${player.name}`, 'data-key': `remove-${player.id}` }))));
    },
  };
}
