// The games that the visitor has imported.

import { replayLink, titles } from '../api/games.js';
import { get, send } from '../api/http.js';
import { me } from '../api/session.js';
import { shortKey } from '../game/origin.js';
import { coverOf } from '../titles.js';
import { art } from '../ui/art.js';
import { button, column } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { confirmed } from '../ui/feedback.js';
import { livePanel } from '../ui/live-panel.js';
import { dated } from '../ui/words.js';
import { importButton, importEvents } from './importing.js';

/** @import { Answer, Visit } from '../types.js' */

const POLL_MS = 60_000;

/** @param {Visit} visit */
export async function importsPage({ root, signal }) {
  const catalogue = await titles();

  /** @param {string} id */
  async function remove(id) {
    if (!(await confirmed('Delete', 'The imported game is removed from this server. Your file is not touched.'))) return;
    await send('delete', '/v1/imports/{id}', { id }).finally(list.refresh);
  }

  /** @param {Answer<'/v1/imports', 'get'>['imports'][number]} game */
  function line({ id, title, players, signer, imported_at }) {
    const name = catalogue.find((it) => it.id === title)?.name ?? title;
    return h('li', { class: 'row' },
      h('a', { class: 'about game-line', href: replayLink({ id }), 'data-key': id }, art(coverOf(title)[0]),
        h('span', { class: 'about' }, h('b', {}, name), h('span', {}, players.map((player, i) => [i > 0 && ', ', h('bdi', {}, player)]))),
        h('small', {}, `Imported ${dated(imported_at)} · signed by `, shortKey(signer))),
      button('Delete', () => remove(id), { 'aria-label': `Delete ${name}, imported ${dated(imported_at)}`, 'data-key': `delete-${id}` }));
  }

  const list = livePanel('Your imports', async () => (me() ? (await get('/v1/imports')).imports : []),
    (imports) => (imports.length > 0 ? h('ul', { class: 'lines' }, imports.map(line)) : h('p', { class: 'muted' }, 'None yet.')), POLL_MS, signal);
  importEvents.addEventListener('change', list.refresh, { signal });
  fill(root, column('Imports',
    h('p', {}, 'Drop a game’s export on any page, or choose its file. It is verified, and can then be replayed and reviewed. It counts for nothing here.'),
    h('div', { class: 'row' }, importButton()),
    list.element));
}
