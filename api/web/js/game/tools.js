// What can be done about a game, besides playing it.

import { gameLink, isOver } from '../api/games.js';
import { Problem, send } from '../api/http.js';
import { me } from '../api/session.js';
import { rematchOf } from '../api/starting.js';
import { tournamentLink } from '../api/tournaments.js';
import { artistOf } from '../titles.js';
import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { confirmed, dialog } from '../ui/feedback.js';

/** @import { createNotices } from './notices.js' */
/** @import { Game, Scene } from '../types.js' */

/** @type {Record<string, string | undefined>} */
const NO_REMATCH = {
  blocked: 'There can be no rematch, because one of this game’s players has blocked another.',
  unknown_player: 'There can be no rematch, because one of this game’s players has been deleted.',
};

/** @param {Game} game One that is over. A rematch that never started asks again of the game before it. */
export function rematchButton({ id, you, host, state, rematch_of, reserved, imported }) {
  const again = !state && rematch_of;
  async function rematch() {
    const next = await rematchOf(again || id).catch((error) => {
      const words = error instanceof Problem && NO_REMATCH[error.code];
      throw words ? new Error(words) : error;
    });
    location.hash = gameLink(next);
  }
  const involved = host === me()?.id || (again ? reserved.some(({ player }) => player === me()?.id) : you !== null);
  return involved && !imported && button(again ? 'Ask for another rematch' : 'Rematch', rematch, { class: 'primary' });
}

/** What comes after a game: its tournament for those who are in it, or else a rematch. @param {Game} game */
export const onwardButton = (game) => (game.tournament && (game.you !== null || game.host === me()?.id)
  ? h('a', { class: 'button primary', href: tournamentLink({ id: game.tournament }), 'data-key': 'standings' }, 'Standings')
  : rematchButton(game));

/** The way out that is open to the viewer. @param {Game} game */
export function exitButton(game) {
  const own = game.players.find(({ seat }) => seat === game.you);
  /** @param {string} label @param {'resign' | 'abort'} deed @param {string} consequence */
  const ending = (label, deed, consequence) => button(label, async () =>
    (await confirmed(label, consequence)) && send('post', `/v1/games/{id}/${deed}`, { id: game.id }));
  if (isOver(game)) return null;
  if (own) return !own.resigned && ending('Resign', 'resign', `You will rank below everyone who plays on.${game.rated ? ' That counts for your rating.' : ''}`);
  return game.host === me()?.id && !game.rated && !game.tournament && ending('Call off', 'abort', 'The game ends now, with no results.');
}

/** Every hint at once, and the key to the table. @param {Scene} scene @param {ReturnType<typeof createNotices>} notices */
export function helpButton(scene, notices) {
  const artist = artistOf(scene.game.title);
  return button('Help', () => {
    const box = h('input', { type: 'checkbox', checked: notices.hinting(), onchange: () => notices.setHinting(box.checked) });
    return dialog(`How to play ${scene.title.name}`, [
      h('label', { class: 'switch' }, box, 'Show hints as I play'),
      h('ul', { class: 'lessons' }, artist.hints(scene).map(({ text }) => h('li', {}, text))),
      h('div', { class: 'stack' }, artist.key(scene)),
      h('p', { class: 'muted' }, 'With a keyboard: Tab goes between the table, what you hold and the buttons, and the arrow keys move within each. Enter chooses, Enter again confirms, and Escape clears.'),
    ]);
  });
}
