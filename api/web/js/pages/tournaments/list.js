// The tournaments that the visitor may see, a page at a time.

import { pageLink, titles } from '../../api/games.js';
import { get } from '../../api/http.js';
import { me } from '../../api/session.js';
import { tournamentLink } from '../../api/tournaments.js';
import { coverOf } from '../../titles.js';
import { art } from '../../ui/art.js';
import { button, field, select } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { explain } from '../../ui/feedback.js';
import { count } from '../../ui/words.js';
import { STATUSES, focusLine } from '../game-list.js';
import { outline, progress } from './words.js';

/** @import { Schemas, Title, Visit } from '../../types.js' */

/** @param {Schemas['TournamentSummary']} tournament @param {Title[]} catalogue */
function line(tournament, catalogue) {
  const { id, name, game, status, player_count, joined, host } = tournament;
  const part = joined ? 'Joined' : host === me()?.id && 'You host';
  return h('li', {}, h('a', { class: 'game-line', href: tournamentLink(tournament), 'data-key': id },
    art(coverOf(game.title)[0]),
    h('span', { class: 'about' },
      h('b', {}, h('bdi', {}, name)),
      h('span', {}, `${catalogue.find((it) => it.id === game.title)?.name ?? game.title}, ${count(player_count, 'player')}`)),
    h('span', { class: 'standing' }, h('span', { class: ['pill', status === 'open' && !part && 'lit'] }, progress(tournament)), part),
    h('small', {}, outline(tournament).join(' · '))));
}

/** @param {Visit} visit */
export async function tournamentsPage({ root, params }) {
  const catalogue = await titles();
  const title = select([['', 'Any'], ...catalogue.map(({ id, name }) => /** @type {[string, string]} */ ([id, name]))], params.title);
  const status = select([['', 'Any'], ...STATUSES], params.status);
  const mine = h('input', { type: 'checkbox', checked: Boolean(params.mine && me()) });
  const footer = h('div', { class: 'row' });
  /** Each choice of filters has a list of its own, so an answer to earlier ones is dropped. */
  let list = h('ul', { class: 'lines' });

  /** @param {string} [cursor] */
  async function load(cursor) {
    const asked = list;
    fill(footer, h('p', { class: 'muted' }, 'Loading…'));
    try {
      const query = { title: title.value || undefined, status: status.value || undefined, player: mine.checked ? me()?.id : undefined, cursor };
      const { tournaments, next_cursor } = await get('/v1/tournaments', query);
      if (asked !== list) return;
      list.append(...tournaments.map((it) => line(it, catalogue)));
      if (cursor && footer.matches(':focus-within')) focusLine(list, tournaments[0]);
      const none = title.value || status.value || mine.checked ? 'No tournament matches.' : 'There is no tournament yet. Anyone can hold one.';
      fill(footer, next_cursor ? button('Show more', () => load(next_cursor)) : !list.hasChildNodes() && h('p', { class: 'muted', role: 'status' }, none));
    } catch (error) {
      if (asked === list) fill(footer, h('p', { class: 'fault', role: 'alert' }, explain(error)), button('Try again', () => load(cursor)));
    }
  }

  function refilter() {
    history.replaceState(null, '', pageLink('/tournaments', { title: title.value, status: status.value, mine: mine.checked ? '1' : undefined }));
    list.replaceWith((list = h('ul', { class: 'lines' })));
    load();
  }

  fill(root, h('div', { class: 'narrow' },
    h('div', { class: 'row spread' }, h('h1', {}, 'Tournaments'), h('a', { class: 'button primary', href: '#/tournaments/new' }, 'New tournament')),
    h('div', { class: 'panel' },
      h('div', { class: 'row inline', role: 'search', onchange: refilter }, field('Game', title), field('Status', status), me() && field('Only mine', mine)),
      list, footer)));
  await load();
}
