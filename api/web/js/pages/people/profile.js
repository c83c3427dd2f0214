// What anyone may know of a player.

import { titles } from '../../api/games.js';
import { get } from '../../api/http.js';
import { me } from '../../api/session.js';
import { ratingHistory } from '../../ratings/history.js';
import { column, dataTable, panel } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { botMark, challengeLink } from '../../ui/people.js';
import { downloadGamesButton } from '../download-games.js';
import { gameList } from '../game-list.js';
import { blockButton } from './block-button.js';

/** @import { Schemas, Visit } from '../../types.js' */

const GAMES_SHOWN = 10;

/** @param {Schemas['Profile']} player */
function standing({ handle, kind, deleted, created_at }) {
  if (deleted) return 'This account has been deleted.';
  const joined = new Date(created_at).toLocaleDateString('en-GB', { dateStyle: 'long' });
  return [handle ? `@${handle}` : kind === 'person' && 'A guest', kind === 'bot' && 'A program', `Joined ${joined}`].filter(Boolean).join(' · ');
}

/** @param {Schemas['Profile']} player */
async function actions(player) {
  if (player.deleted) return null;
  if (player.id === me()?.id) return h('a', { class: 'button', href: '#/settings' }, 'Change your settings');
  const challenge = challengeLink(player, { class: 'button primary' });
  return h('div', { class: 'row' }, challenge, await blockButton(player.id, (blocked) => (challenge.hidden = blocked)));
}

/** @param {Visit} visit */
export async function profilePage({ root, params: { id } }) {
  const [catalogue, player] = await Promise.all([titles(), get('/v1/players/{id}', { id })]);
  const [buttons, { games, next_cursor }] = await Promise.all([actions(player), get('/v1/games', { player: player.id, limit: GAMES_SHOWN })]);
  const nameOf = (/** @type {string} */ title) => catalogue.find((it) => it.id === title)?.name ?? title;
  const tallies = player.games.map(({ title, played, won }) => [nameOf(title), played, won]);
  fill(root, column([h('bdi', {}, player.name), botMark(player)],
    h('div', { class: 'row spread' }, h('p', { class: 'muted about' }, standing(player)), buttons),
    player.ratings.length > 0 && panel('Ratings', h('div', { class: 'ratings' }, player.ratings.map((it) => ratingHistory(it, nameOf(it.title)))),
      h('small', {}, 'The band, and the number after ±, show how far a rating may be out.')),
    panel('Finished public games', dataTable(['Game', 'Played', 'Won'], tallies)),
    panel('Latest games', gameList(games, catalogue, 'None that you can see.'),
      games.length > 0 && h('div', { class: 'row spread' },
        downloadGamesButton(player), next_cursor && h('a', { class: 'link', href: `#/games?player=${player.id}` }, 'All games')))));
}
