// Says where a game came from, and what it counts for, if there is more to it than an empty table.

import { replayLink } from '../api/games.js';
import { get } from '../api/http.js';
import { tournamentLink } from '../api/tournaments.js';
import { fill, h } from '../ui/dom.js';

/** @import { Game } from '../types.js' */

/** The start of a key. Finding another key that starts the same way takes 2⁶⁴ tries. @param {string} key */
export const shortKey = (key) => h('code', { title: key }, `${key.slice(0, 16)}…`);

/** The words become a link if the viewer may see the tournament. @param {string} id @param {number} round @param {string} [invite] */
function inTournament(id, round, invite) {
  const element = h('span', {}, 'A game of a tournament.');
  get('/v1/tournaments/{id}', { id, invite }).then(({ name, format }) => fill(element,
    format === 'swiss' ? `Round ${round} of ` : 'A game of ', h('a', { href: tournamentLink({ id }, invite) }, h('bdi', {}, name))), () => {});
  return element;
}

/** @param {Game} game @param {{invite?: string, parent?: string}} invites What lets the viewer see it, and the game that it is a fork of. */
export function origin({ imported, fork_of, fork_at, rated, tournament, round = 1 }, invites) {
  if (rated || tournament) {
    return h('p', { class: 'origin-note brief' }, h('span', {}, rated && h('b', {}, 'Rated. '),
      tournament ? inTournament(tournament, round, invites.invite) : 'The result counts for the players’ ratings.'));
  }
  if (imported) {
    return h('p', { class: 'origin-note' }, h('span', {}, h('b', {}, 'Imported.'), ' Signed by ', shortKey(imported.signer),
      imported.trusted ? ', a key of this server.' : ', which is not a key of this server.', ' Its names are unchecked.'));
  }
  if (!fork_of) return null;
  const parent = replayLink({ id: fork_of }, { seq: fork_at ?? undefined, invite: invites.parent });
  return h('p', { class: 'origin-note' }, h('span', {}, h('b', {}, 'What if?'), ' A fork of ', h('a', { href: parent }, `another game, at move ${fork_at}`),
    '. All that was hidden is dealt again.'));
}
