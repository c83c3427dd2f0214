// The screen of a game, as live play and replay share it. The page fills in the prompt and the tools.

import { inbox, inboxEvents } from '../api/inbox.js';
import { artistOf } from '../titles.js';
import { button } from '../ui/controls.js';
import { fill, h, prefersStillness } from '../ui/dom.js';
import { dialog } from '../ui/feedback.js';
import { newsOf } from './news.js';
import { seats } from './seats.js';

/** @import { Child, GameEvent, Scene, Title } from '../types.js' */

/** The way back, which counts the viewer's other games that wait. @param {string} id @param {AbortSignal} signal */
function lobbyLink(id, signal) {
  const link = h('a', { class: 'home', href: '#/', title: 'Lobby' });
  const draw = () => {
    const waiting = inbox().filter((game) => game.id !== id).length;
    fill(link, h('img', { src: 'assets/art/icon.svg', alt: 'Lobby', width: 30, height: 30 }),
      waiting > 0 && h('b', { class: 'badge', title: 'Other games waiting for you' }, waiting));
  };
  inboxEvents.addEventListener('change', draw, { signal });
  draw();
  return link;
}

/**
 * @param {Title} title
 * @param {{id: string, live: boolean, prompt: Child, notice?: Child, story?: Child, talk?: Child, signal: AbortSignal}} page
 */
export function createStage(title, { id, live, prompt, notice, story, talk, signal }) {
  const artist = artistOf(title.id);
  const table = artist.table();
  const [facts, players] = [h('div', { class: 'facts' }), h('ul', { class: 'seats', 'aria-label': 'Players' })];
  const lines = h('ul');
  const scroller = h('div', { class: 'lines-of-news', role: 'group', tabindex: 0, 'aria-label': 'Latest moves' }, lines);
  const more = button('More', () => dialog('Latest moves', h('ul', { class: 'news' }, recentLines().map((line) => line.cloneNode(true)))),
    { 'aria-label': 'More of the latest moves', hidden: true });
  const recentLines = () => [...lines.querySelectorAll('.recent')];
  const news = h('div', { class: 'news' }, scroller, more);
  const spotlight = h('div', { class: 'spotlight', 'aria-hidden': true });
  // Only a small screen folds the tools into a menu.
  const tools = h('div', { class: 'tools', id: 'tools', popover: 'auto', onclick: (/** @type {Event} */ { target }) =>
    target instanceof HTMLButtonElement && tools.togglePopover(false) });
  // What a turn needs comes first, so that Tab reaches it first.
  const element = h('div', { class: ['game', live ? 'live' : 'replay'], 'data-title': title.id },
    table.field, spotlight, table.tray, prompt,
    h('div', { class: 'notes' }, news, story, notice),
    players,
    h('header', { class: 'bar' }, lobbyLink(id, signal), h('h1', {}, title.name), facts, talk,
      h('button', { class: 'menu', popovertarget: 'tools' }, 'Menu'), tools));

  function fitNews() {
    // The lines are measured in full, and with the button out of their way.
    more.hidden = true;
    scroller.classList.remove('brief');
    more.hidden = recentLines().reduce((height, line) => height + line.clientHeight, 0) <= scroller.clientHeight;
    scroller.classList.toggle('brief', !more.hidden);
    scroller.scrollTop = scroller.scrollHeight;
  }
  const resizes = new ResizeObserver(() => requestAnimationFrame(fitNews));
  resizes.observe(news);
  signal.addEventListener('abort', () => resizes.disconnect());

  /** Shows the latest throw of the dice over the table for a moment. The news keeps it. */
  function showThrow() {
    const deed = lines.querySelector('.fresh:has(.die)');
    const thrower = [...(deed?.parentElement?.querySelectorAll(':scope > :is(.mark, bdi)') ?? [])];
    fill(spotlight, deed && h('p', { onanimationend: (/** @type {Event} */ { target }) => target === spotlight.firstChild && fill(spotlight) },
      [...thrower, deed].map((part) => [part.cloneNode(true), ' '])));
  }

  let laid = '';
  /** @type {ReturnType<typeof newsOf>['alarms']} */
  let alarms = [];
  return {
    element,
    tools,
    offer: table.offer,
    /** Shows a moment, and gives what the viewer must not miss in it. @param {Scene} scene @param {GameEvent[]} [log] */
    lay(scene, log = []) {
      fill(players, seats(scene, live));
      // Laying the same moment again would cut its animations short.
      const moment = JSON.stringify([scene.seq, scene.seat, scene.state]);
      if (moment === laid) return alarms;
      const watching = live && laid !== '' && !prefersStillness();
      laid = moment;
      const told = newsOf(scene, log);
      table.lay(scene);
      fill(facts, artist.facts(scene));
      fill(lines, told.lines);
      fitNews();
      if (watching) showThrow();
      return (alarms = told.alarms);
    },
  };
}
