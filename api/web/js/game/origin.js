// Says where a game came from, if it did not begin here at an empty table.

import { replayLink } from '../api/games.js';
import { h } from '../ui/dom.js';

/** @import { Game } from '../types.js' */

/** The start of a key. Finding another key that starts the same way takes 2⁶⁴ tries. @param {string} key */
export const shortKey = (key) => h('code', { title: key }, `${key.slice(0, 16)}…`);

/** @param {Game} game @param {string} [parentInvite] What lets the viewer see the game that it is a fork of. */
export function origin({ imported, fork_of, fork_at }, parentInvite) {
  if (imported) {
    return h('p', { class: 'origin-note' }, h('span', {}, h('b', {}, 'Imported.'), ' Signed by ', shortKey(imported.signer),
      imported.trusted ? ', a key of this server.' : ', which is not a key of this server.', ' Its names are unchecked.'));
  }
  if (!fork_of) return null;
  const parent = replayLink({ id: fork_of }, { seq: fork_at ?? undefined, invite: parentInvite });
  return h('p', { class: 'origin-note' }, h('span', {}, h('b', {}, 'What if?'), ' A fork of ', h('a', { href: parent }, `another game, at move ${fork_at}`),
    '. All that was hidden is dealt again.'));
}
