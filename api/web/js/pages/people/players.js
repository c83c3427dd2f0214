// Finding someone to play: a player by their handle, or a bot that is online.

import { get } from '../../api/http.js';
import { bareHandle, findByHandle } from '../../api/players.js';
import { coalesced } from '../../api/refresh.js';
import { me } from '../../api/session.js';
import { column, field, panel } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { explain } from '../../ui/feedback.js';
import { VERBATIM, form } from '../../ui/forms.js';
import { livePanel } from '../../ui/live-panel.js';
import { challengeLink, playerLine } from '../../ui/people.js';

/** @import { Schemas, Visit } from '../../types.js' */

const BOTS_POLL_MS = 10_000;

/** @param {Schemas['PublicPlayer'][]} players @param {string} ifNone */
const playerList = (players, ifNone) => (players.length > 0
  ? h('ul', { class: 'lines' }, players.map((player) => playerLine(player, player.id !== me()?.id && challengeLink(player))))
  : h('p', { class: 'muted' }, ifNone));

/** @param {string | undefined} linked @param {AbortSignal} signal */
function finder(linked, signal) {
  const input = h('input', { ...VERBATIM, type: 'search', autocomplete: 'off', value: linked, oninput: () => search() });
  const found = h('div', { 'aria-live': 'polite' });
  const search = coalesced(async () => {
    if (signal.aborted) return;
    const handle = bareHandle(input.value);
    history.replaceState(null, '', handle ? `#/players?${new URLSearchParams({ handle })}` : '#/players');
    try {
      fill(found, playerList(await findByHandle(handle), handle.length < 2 ? 'Type two or more letters. Guests have no handle.' : 'No handle starts like that.'));
    } catch (error) {
      fill(found, h('p', { class: 'fault' }, explain(error)));
    }
  });
  search();
  return panel('Find a player', form({ role: 'search' }, search, field('Handle', input)), found);
}

/** @param {Visit} visit */
export function playersPage({ root, params, signal }) {
  const bots = livePanel('Bots online', () => get('/v1/players', { kind: 'bot', online: true }),
    ({ players }) => playerList(players, 'No player’s program is online. The built-in bots are always ready, under New game.'), BOTS_POLL_MS, signal);
  fill(root, column('Players', finder(params.handle, signal), bots.element));
}
