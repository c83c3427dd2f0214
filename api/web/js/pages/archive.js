// Every game that the visitor may see, filtered and a page at a time.

import { titles } from '../api/games.js';
import { get } from '../api/http.js';
import { me } from '../api/session.js';
import { button, field, panel, select } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { gameList } from './game-list.js';

/** @import { Summary, Visit } from '../types.js' */

/** @param {Visit} visit */
export async function archivePage({ root, params: { status, title, player } }) {
  const [catalogue, own] = [await titles(), me()];
  const list = h('div', { class: 'stack' });
  /** @type {Summary[]} */
  const games = [];

  /** @param {string} [cursor] */
  async function more(cursor) {
    const { games: page, next_cursor } = await get('/v1/games', { status, title, player, cursor });
    games.push(...page);
    fill(list, gameList(games, catalogue, 'There are no such games.'),
      next_cursor && button('Show more', () => more(next_cursor)));
  }

  /** @param {string} label @param {string} name @param {[string, string][]} choices @param {string} [chosen] */
  const filter = (label, name, choices, chosen) => field(label, select([['', 'Any'], ...choices], chosen, { name }));
  const form = h('form', { class: 'row inline', onsubmit: apply },
    filter('Game', 'title', catalogue.map(({ id, name }) => [id, name]), title),
    filter('Status', 'status', [['open', 'Open'], ['playing', 'In play'], ['finished', 'Finished'], ['aborted', 'Called off']], status),
    own && filter('Player', 'player', [[own.id, 'Me']], player),
    h('button', {}, 'Filter'));

  /** @param {Event} event */
  function apply(event) {
    event.preventDefault();
    const chosen = [...new FormData(form)].filter(([, value]) => value);
    location.hash = `#/games?${new URLSearchParams(chosen.map(([name, value]) => [name, String(value)]))}`;
  }

  await more();
  fill(root, h('div', { class: 'narrow' }, h('h1', {}, 'Archive'), panel('Games', form, list)));
}
