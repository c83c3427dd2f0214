// The highest ratings in a title, of people and of programs.

import { fetchRatedGames } from '../../api/files.js';
import { titleOf, titles } from '../../api/games.js';
import { get } from '../../api/http.js';
import { me } from '../../api/session.js';
import { whole } from '../../ratings/words.js';
import { button, column, panel } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { toProfile } from '../../ui/people.js';
import { capitalised } from '../../ui/words.js';
import { gamesButton } from '../download-games.js';

/** @import { Schemas, Visit } from '../../types.js' */

const [FIRST_SHOWN, MOST_SHOWN] = [100, 1000];

/** @param {Schemas['Leader']} leader */
const line = ({ rank, player, name, handle, rating, deviation, games }) =>
  h('tr', { class: [player === me()?.id && 'own'] },
    h('td', {}, rank),
    h('th', { scope: 'row' }, toProfile({ id: player }, { 'data-key': player },
      h('bdi', {}, player ? name : capitalised(name)), h('small', {}, player ? handle && `@${handle}` : 'Built in'))),
    h('td', {}, h('b', {}, whole(rating)), h('span', { class: 'muted' }, ` ±${whole(deviation)}`)),
    h('td', {}, games));

/** Provisional ratings come last however high they are, which needs saying where they begin. @param {Schemas['Leader'][]} leaders */
const groups = (leaders) => [false, true].map((provisional) => {
  const rows = leaders.filter((it) => it.provisional === provisional).map(line);
  return rows.length > 0 && h('tbody', {},
    provisional && h('tr', {}, h('th', { scope: 'rowgroup', colspan: 4 }, 'Provisional, with fewer than ten games')), rows);
});

/** @param {string} heading @param {Schemas['Leader'][]} leaders @param {string} ifNone */
const board = (heading, leaders, ifNone) => panel(heading, leaders.length === 0
  ? h('p', { class: 'muted' }, ifNone)
  : h('table', { class: 'leaders' },
    h('thead', {}, h('tr', {}, ['Rank', 'Player', 'Rating', 'Games'].map((text) => h('th', { scope: 'col' }, text)))),
    groups(leaders)));

/** @param {Visit} visit */
export async function leaderboardsPage({ root, params }) {
  const catalogue = await titles();
  const title = params.title ?? catalogue[0]?.id;
  const boards = h('div', { class: 'stack' });

  /** @param {number} limit */
  async function load(limit) {
    const { people, programs } = await get('/v1/leaderboards/{title}', { title, limit });
    fill(boards,
      board('People', people, 'Nobody has finished a rated game yet.'),
      board('Programs', programs, 'No program has finished a rated game yet.'),
      limit < MOST_SHOWN && [people, programs].some(({ length }) => length === limit)
        && h('div', { class: 'row' }, button(`Show the first ${MOST_SHOWN}`, () => load(MOST_SHOWN))));
  }

  await load(FIRST_SHOWN);
  const { id, name } = await titleOf({ title: title ?? '' });
  fill(root, column('Leaderboards',
    h('div', { class: 'row spread' },
      h('nav', { class: 'row tabs', 'aria-label': 'Game' }, catalogue.map((it) =>
        h('a', { class: 'button', href: `#/leaderboards/${it.id}`, 'aria-current': it.id === id ? 'page' : null }, it.name))),
      h('a', { class: 'button primary', href: `#/new?title=${id}&rated=1` }, 'Play a rated game')),
    boards,
    panel('How ratings work',
      h('p', {}, 'Everyone starts at 1500, and people and programs are on one scale. The number after ± is how far a rating may be out.'),
      h('p', {}, `Anyone can work these out again from the rated games of ${name}, with `, h('code', {}, 'fogwood ratings'), '.'),
      gamesButton('Download the rated games', `rated-${id}`, () => fetchRatedGames(id)))));
}
