// Every game that the visitor may see, filtered and a page at a time.

import { pageLink, titles } from '../api/games.js';
import { get } from '../api/http.js';
import { inboxEvents } from '../api/inbox.js';
import { me } from '../api/session.js';
import { button, field, select } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { explain } from '../ui/feedback.js';
import { form } from '../ui/forms.js';
import { downloadGamesButton } from './download-games.js';
import { STATUSES, focusLine, gameList } from './game-list.js';
import { importButton } from './importing.js';
import { moreFilters } from './more-filters.js';
import { linkedPlayer, playerFilter } from './player-filter.js';

/** @import { Summary, Visit } from '../types.js' */

/** @param {Visit} visit */
export async function archivePage({ root, params, signal }) {
  const catalogue = await titles();
  const [linked, more] = await Promise.all([linkedPlayer(params.player), moreFilters(catalogue, params, refilter)]);
  const title = select([['', 'Any'], ...catalogue.map(({ id, name }) => /** @type {[string, string]} */ ([id, name]))], params.title, { onchange: refilter });
  const status = select([['', 'Any'], ...STATUSES], params.status, { onchange: refilter });
  const player = playerFilter('Player', linked, apply, 'Mine');
  const [list, footer, download] = [h('div', { class: 'stack' }), h('div', { class: 'row' }), h('div', { class: 'contents' })];
  const search = form({ class: 'filters', role: 'search' }, player.search, field('Game', title), field('Status', status), player.element);
  const filters = () => ({ title: title.value || undefined, status: status.value || undefined, player: player.chosen()?.id });
  /** The games of the filters in force. An answer to earlier filters is dropped. @type {Summary[]} */
  let games = [];

  /** @param {string} [cursor] */
  async function load(cursor) {
    const [asked, { player, ...rest }] = [games, filters()];
    const query = { ...rest, ...more.query(), cursor };
    fill(download, player && downloadGamesButton({ id: player }, { title: rest.title, ...more.query() }));
    fill(footer, h('p', { class: 'muted' }, 'Loading…'));
    if (query.opponent && !player && !me()) return fill(footer, h('p', { class: 'muted', role: 'status' }, 'Choose a player too, to see their games with that opponent.'));
    try {
      // One's own games include those that one hosts or is invited to.
      const page = await (player && player === me()?.id && !more.anyChosen() ? get('/v1/me/games', query) : get('/v1/games', { ...query, player }));
      if (asked !== games) return;
      games.push(...page.games);
      draw();
      if (cursor && footer.matches(':focus-within')) focusLine(list, page.games[0]);
      const next = page.next_cursor;
      fill(footer, next ? button('Show more', () => load(next)) : games.length === 0 && h('p', { class: 'muted', role: 'status' }, 'No game matches.'));
    } catch (error) {
      if (asked === games) fill(footer, h('p', { class: 'fault', role: 'alert' }, explain(error)), button('Try again', () => load(cursor)));
    }
  }

  const draw = () => fill(list, gameList(games, catalogue));

  function apply() {
    if (signal.aborted) return;
    history.replaceState(null, '', pageLink('/games', { ...filters(), ...more.chosen() }));
    games = [];
    draw();
    load();
  }

  /** A name that was typed but not yet sent counts too. */
  function refilter() {
    apply();
    if (player.isEdited()) search.requestSubmit();
  }

  inboxEvents.addEventListener('change', draw, { signal });
  fill(root, h('div', { class: 'narrow' }, h('h1', {}, 'Archive'),
    h('div', { class: 'row' }, importButton(), h('a', { class: 'button', href: '#/imports' }, 'Your imports'), download),
    h('div', { class: 'panel' }, search, player.choices, more.element, list, footer)));
  await load();
}
