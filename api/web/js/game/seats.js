// The players, with their scores and what they hold.

import { artistOf } from '../titles.js';
import { seatMark } from '../ui/art.js';
import { countdown } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { dialog } from '../ui/feedback.js';
import { botMark, profileLink } from '../ui/people.js';
import { count, day } from '../ui/words.js';
import { holidayOf } from './absence.js';

/** @import { Scene } from '../types.js' */

/** @param {Scene} scene @param {boolean} live A replay has no clocks, and does not know who had resigned by then. */
export function seats(scene, live) {
  const { game, state } = scene;
  const artist = artistOf(game.title);
  return game.players.map((player) => {
    const { seat, id, name, resigned } = player;
    const waited = scene.waitingOn.includes(seat);
    const score = state.players[seat]?.score ?? 0;
    const unscored = artist.unscored?.(scene, seat);
    const points = `${count(score, 'point')}${unscored ? `, and more for ${unscored}` : ''}`;
    const away = live && player.holiday_until && `Away until ${day(player.holiday_until)}`;
    const standing = live && resigned ? 'Out of the game' : away || (waited && 'To play');
    const open = () => dialog(name, [h('p', { class: 'strong' }, `${points}.`), away && h('p', {}, holidayOf(player, game.you)),
      h('div', { class: 'stack' }, artist.inventory(scene, seat))],
      [id && h('a', { class: 'button', href: profileLink({ id }) }, 'Profile'), h('button', { autofocus: true }, 'Close')]);
    return h('li', { class: ['seat', waited && 'waited', live && resigned && 'resigned'] },
      h('button', { 'data-key': `seat-${seat}`, 'aria-haspopup': 'dialog', onclick: open },
        h('span', { class: 'who' },
          seatMark(seat), h('bdi', {}, name), botMark(player), seat === game.you && h('small', {}, 'you'),
          standing && h('span', { class: ['pill', waited && 'lit'] }, (live && !away && countdown(game, seat)) || standing),
          h('b', { class: 'score', role: 'img', title: points, 'aria-label': points }, score, unscored && h('small', {}, '+?'))),
        h('span', { class: 'holdings' }, artist.holdings(scene, seat))));
  });
}
