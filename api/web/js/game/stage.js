// A game's table and its seats, as live play and replay both show them.

import { artistOf } from '../titles.js';
import { seatMark } from '../ui/art.js';
import { countdown } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { count } from '../ui/words.js';

/** @import { Game, Scene, Title } from '../types.js' */

/** @param {Scene} scene @param {Game['players'][number]} player @param {boolean} live */
function seatCard(scene, { seat, name, resigned }, live) {
  const { game, state } = scene;
  const waited = scene.waitingOn.includes(seat);
  const score = state.players[seat]?.score ?? 0;
  return h('li', { class: ['seat', waited && 'waited'] },
    h('div', { class: 'who' },
      seatMark(seat),
      h('bdi', { title: name }, name),
      seat === game.you && h('small', {}, 'you'),
      live && resigned && h('span', { class: 'pill' }, 'Resigned'),
      waited && h('span', { class: 'pill lit' }, (live && countdown(game, seat)) || 'To play'),
      h('b', { class: 'score', role: 'img', 'aria-label': count(score, 'point') }, score)),
    h('div', { class: 'holdings' }, artistOf(game.title).holdings(scene, seat)));
}

/** @param {Title} title @param {boolean} live */
export function createStage(title, live) {
  const table = h('section', { class: 'table', 'data-title': title.id, 'aria-label': 'Table' });
  const seats = h('ul', { class: 'seats', 'aria-label': 'Players' });
  const drawTable = artistOf(title.id).table(table);
  let drawn = '';
  return {
    table,
    seats,
    /** @param {Scene} scene */
    show(scene) {
      // Drawing the same moment again would cut its animations short.
      const moment = JSON.stringify([scene.seq, scene.seat, scene.offers.length, scene.state]);
      if (moment !== drawn) drawTable(scene);
      drawn = moment;
      fill(seats, scene.game.players.map((player) => seatCard(scene, player, live)));
    },
  };
}
