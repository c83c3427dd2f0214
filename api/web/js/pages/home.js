// The front page: a quick game against a bot, the inbox and the lobby.

import { createGame, isOver, titles } from '../api/games.js';
import { get } from '../api/http.js';
import { inbox, inboxEvents, refreshInbox } from '../api/inbox.js';
import { me } from '../api/session.js';
import { coverOf } from '../titles.js';
import { art } from '../ui/art.js';
import { button, panel } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { gameList } from './game-list.js';
import { naming } from './naming.js';

/** @import { Summary, Title, Visit } from '../types.js' */

const LOBBY_POLL_MS = 10_000;
const SHOWN = 8;

/** @param {Title} title @param {() => Promise<boolean>} enrol */
function box(title, enrol) {
  const play = async () => (await enrol()) && createGame({ title: title.id, bots: ['greedy'] });
  return h('article', { class: 'box', 'data-title': title.id, 'aria-label': title.name },
    h('div', { class: 'lid' }, coverOf(title.id).map((name) => art(name))),
    h('h2', {}, title.name),
    h('p', {}, title.summary, ' ', h('span', { class: 'muted' }, `For ${title.min_seats} to ${title.max_seats}.`)),
    h('div', { class: 'row' },
      button('Play a bot', play, { class: 'primary' }),
      h('a', { class: 'button', href: `#/new?title=${title.id}` }, 'Play with friends'),
      h('a', { href: `rules/${title.id}`, target: '_blank' }, 'Rules')));
}

/** @param {Visit} visit */
export async function homePage({ root, signal }) {
  const catalogue = await titles();
  const [name, player] = [naming(), me()];
  const [waiting, lists] = [h('div', { class: 'contents' }), h('div', { class: 'columns' })];
  fill(root,
    h('div', { class: 'hero' },
      h('h1', {}, player ? ['Welcome, ', h('bdi', {}, player.name)] : 'Step into the wood'),
      h('p', {}, 'Play in one sitting or a turn a day, with dice that anyone can check.'),
      name.element),
    waiting,
    h('div', { class: 'columns' }, catalogue.map((title) => box(title, name.enrol))),
    lists);

  let [mine, open, playing] = /** @type {[Summary[], Summary[], Summary[]]} */ ([[], [], []]);

  function draw() {
    /** @param {Summary[]} games @param {Summary[]} shown */
    const besides = (games, shown) => games.filter(({ id }) => !shown.some((game) => game.id === id));
    const others = besides(mine, inbox());
    const current = others.filter((game) => !isOver(game));
    fill(waiting, inbox().length > 0 && panel('Waiting for you', gameList(inbox(), catalogue)));
    fill(lists,
      player && panel('Your games',
        gameList([...current, ...others.filter(isOver).slice(0, 3)], catalogue, inbox().length > 0 ? 'No others.' : 'None yet.'),
        h('a', { href: `#/games?player=${player.id}` }, 'All your games')),
      h('div', { class: player ? 'stack' : 'contents' },
        panel('Open tables',
          gameList(besides(open, mine), catalogue, 'No table has a free seat. Why not set one up?'),
          open.length === SHOWN && h('a', { href: '#/games?status=open' }, 'All open tables')),
        panel('Watch a game', gameList(besides(playing, mine), catalogue, 'Nobody else is playing in public.'))));
  }

  async function load() {
    if (document.hidden) return;
    [{ games: mine }, { games: open }, { games: playing }] = await Promise.all([
      player ? get('/v1/me/games') : { games: [] },
      get('/v1/games', { status: 'open', limit: SHOWN }),
      get('/v1/games', { status: 'playing', limit: SHOWN }),
    ]);
    draw();
  }

  // A poll that fails leaves the lists as they were, until the next.
  const poll = setInterval(() => (signal.aborted ? clearInterval(poll) : load().catch(draw)), LOBBY_POLL_MS);
  await Promise.all([load(), refreshInbox()]);
  inboxEvents.addEventListener('change', draw, { signal });
  draw();
}
