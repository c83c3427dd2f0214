// The front page: a quick game against a bot, the inbox and the lobby.

import { gameLink, titles } from '../api/games.js';
import { me, sessionEvents } from '../api/session.js';
import { createGame } from '../api/starting.js';
import { coverOf } from '../titles.js';
import { art } from '../ui/art.js';
import { button } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { form } from '../ui/forms.js';
import { guestNote } from './guest-note.js';
import { openTables, ownGames, waitingGames, watchableGames } from './lobby.js';
import { naming } from './naming.js';

/** @import { Title, Visit } from '../types.js' */

/** @param {Title} title @param {() => Promise<boolean>} enrol */
function box(title, enrol) {
  async function play() {
    if (await enrol()) location.hash = gameLink(await createGame({ title: title.id, seats: 2, bots: ['greedy'] }));
  }
  return h('article', { class: 'box', 'data-title': title.id, 'aria-label': title.name },
    h('div', { class: 'lid' }, coverOf(title.id).map((name) => art(name))),
    h('header', {}, h('h2', {}, title.name), h('a', { class: 'link', href: `rules/${title.id}`, target: '_blank' }, 'Rules')),
    h('p', {}, title.summary, ' ', h('span', { class: 'muted' }, `For ${title.min_seats} to ${title.max_seats}.`)),
    h('div', { class: 'row' },
      button('Play a bot', play, { class: 'primary' }),
      h('a', { class: 'button', href: `#/new?title=${title.id}&friends=1` }, 'Play with friends')));
}

/** @param {Visit} visit */
export async function homePage({ root, signal }) {
  const catalogue = await titles();
  const name = naming(h('button', { class: 'primary' }, 'Continue'));
  const [heading, own] = [h('h1'), h('div', { class: 'contents' })];
  const boxes = h('div', { class: 'columns' }, catalogue.map((title) => box(title, name.enrol)));
  const entrance = form({}, async () => (await name.enrol()) && boxes.querySelector('button')?.focus(), name.element);

  function greet() {
    const player = me();
    fill(heading, player ? ['Welcome, ', h('bdi', {}, player.name)] : 'Step into the wood');
    entrance.hidden = Boolean(player);
    if (player && !own.hasChildNodes()) fill(own, guestNote(), ownGames(player, catalogue, signal));
  }

  greet();
  for (const change of ['change', 'rename']) sessionEvents.addEventListener(change, greet, { signal });
  fill(root,
    h('div', { class: 'hero' }, heading, h('p', {}, 'Play in one sitting or a turn a day, with dice that anyone can check.'), entrance),
    waitingGames(catalogue, signal),
    boxes,
    own,
    h('div', { class: 'columns lobby' }, openTables(catalogue, signal), watchableGames(catalogue, signal)));
}
