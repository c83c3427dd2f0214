// Handing a game on: its address, or a link that shows a private one once it is over.

import { gameLink, isOver, replayLink } from '../api/games.js';
import { get, send } from '../api/http.js';
import { me } from '../api/session.js';
import { button, copyable } from '../ui/controls.js';
import { fill, fullLink, h } from '../ui/dom.js';
import { dialog } from '../ui/feedback.js';

/** @import { Game } from '../types.js' */

/** @param {string} fragment */
function handOn(fragment) {
  const url = fullLink(fragment);
  // The promise is refused when the player closes the system's sheet.
  const sendOn = () => navigator.share({ url }).catch(() => {});
  return [copyable('Link', url), 'share' in navigator && button('Send with an app', sendOn)];
}

/** @param {Game} game */
async function privateLink(game) {
  const [{ id }, body] = [game, h('div', { class: 'stack' })];
  const make = async () => draw((await send('post', '/v1/games/{id}/share', { id })).invite);
  async function withdraw() {
    await send('delete', '/v1/games/{id}/share', { id });
    draw(undefined, 'The link no longer works. ');
  }
  /** @param {string | null | undefined} invite @param {string} [news] */
  function draw(invite, news = '') {
    const words = invite
      ? 'Anyone with this link can replay this private game, see every hand, and save a copy. It does not show the table talk.'
      : `${news}This game is private. You can make a link that shows it to others, and withdraw it later.`;
    fill(body, h('p', { role: 'status' }, words), invite ? handOn(replayLink(game, { invite })) : null, h('div', { class: 'row' },
      invite ? button('Withdraw the link', withdraw, { 'data-key': 'link' }) : button('Make a link', make, { class: 'primary', 'data-key': 'link' })));
  }
  // Another window may have made or withdrawn it.
  draw((await get('/v1/games/{id}', { id })).share);
  return body;
}

/** @param {Game} game @param {string | undefined} invite */
function contents(game, invite) {
  if (game.visibility !== 'private') {
    return [h('p', {}, `Anyone with the link can ${isOver(game) ? 'see the results and replay the game' : 'watch, and sees nobody’s secrets'}.`), handOn(gameLink(game))];
  }
  if (!isOver(game)) return [h('p', {}, 'This game is private, so the link opens only for its players and its host.'), handOn(gameLink(game))];
  if (game.you !== null || game.host === me()?.id) return privateLink(game);
  return [h('p', {}, 'This game is private. The link shows all that the one you came by does, for as long as that works.'), handOn(replayLink(game, { invite }))];
}

/** @param {Game} game @param {string} [invite] The one that the viewer came with. */
export const shareButton = (game, invite) =>
  !game.imported && button('Share', async () => dialog('Share this game', await contents(game, invite)));
