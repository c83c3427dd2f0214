// Every game that the visitor may see, filtered and a page at a time.

import { titles } from '../api/games.js';
import { get } from '../api/http.js';
import { inboxEvents } from '../api/inbox.js';
import { me } from '../api/session.js';
import { button, field, select } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { explain } from '../ui/feedback.js';
import { form } from '../ui/forms.js';
import { focusGame, gameList } from './game-list.js';
import { playerFilter, playerOf } from './player-filter.js';

/** @import { Summary, Visit } from '../types.js' */

/** @type {[string, string][]} */
const STATUSES = [['open', 'Open'], ['playing', 'In play'], ['finished', 'Finished'], ['aborted', 'Called off']];

/** @param {Visit} visit */
export async function archivePage({ root, params, signal }) {
  const catalogue = await titles();
  const linked = params.player ? (await playerOf(params.player)) ?? { id: params.player, name: params.player } : undefined;
  const title = select([['', 'Any'], ...catalogue.map(({ id, name }) => /** @type {[string, string]} */ ([id, name]))], params.title, { onchange: refilter });
  const status = select([['', 'Any'], ...STATUSES], params.status, { onchange: refilter });
  const player = playerFilter(linked, apply);
  const [list, footer] = [h('div', { class: 'stack' }), h('div', { class: 'row' })];
  const search = form({ class: 'filters', role: 'search' }, player.search, field('Game', title), field('Status', status), player.element);
  const filters = () => ({ title: title.value || undefined, status: status.value || undefined, player: player.chosen()?.id });
  /** The games of the filters in force. An answer to earlier filters is dropped. @type {Summary[]} */
  let games = [];

  /** @param {string} [cursor] */
  async function load(cursor) {
    const [asked, { player, ...rest }] = [games, filters()];
    fill(footer, h('p', { class: 'muted' }, 'Loading…'));
    try {
      // One's own games include those that one hosts or is invited to.
      const page = await (player && player === me()?.id ? get('/v1/me/games', { ...rest, cursor }) : get('/v1/games', { ...rest, player, cursor }));
      if (asked !== games) return;
      games.push(...page.games);
      draw();
      if (cursor && footer.matches(':focus-within')) focusGame(list, page.games[0]);
      const next = page.next_cursor;
      fill(footer, next ? button('Show more', () => load(next)) : games.length === 0 && h('p', { class: 'muted', role: 'status' }, 'No game matches.'));
    } catch (error) {
      if (asked === games) fill(footer, h('p', { class: 'fault', role: 'alert' }, explain(error)), button('Try again', () => load(cursor)));
    }
  }

  const draw = () => fill(list, gameList(games, catalogue));

  function apply() {
    if (signal.aborted) return;
    const query = new URLSearchParams(Object.entries(filters()).flatMap(([name, value]) => (value ? [[name, value]] : [])));
    history.replaceState(null, '', `#/games?${query}`.replace(/\?$/, ''));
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
  fill(root, h('div', { class: 'narrow' }, h('h1', {}, 'Archive'), h('div', { class: 'panel' }, search, player.choices, list, footer)));
  await load();
}
