// Starts the client, and shows the page that the address's fragment names.

import { inbox, inboxEvents, watchInbox } from './api/inbox.js';
import { me, sessionEvents } from './api/session.js';
import { archivePage } from './pages/archive.js';
import { gamePage } from './pages/game.js';
import { homePage } from './pages/home.js';
import { newGamePage } from './pages/new-game.js';
import { replayPage } from './pages/replay.js';
import { settingsPage } from './pages/settings.js';
import { signInPage } from './pages/sign-in.js';
import { loadArt } from './ui/art.js';
import { panel } from './ui/controls.js';
import { fill, fixture, h } from './ui/dom.js';
import { complain, explain } from './ui/feedback.js';

/** @import { Visit } from './types.js' */

/** @type {[RegExp, (visit: Visit) => Promise<void> | void][]} */
const PAGES = [
  [/^\/?$/, homePage],
  [/^\/new$/, newGamePage],
  [/^\/games$/, archivePage],
  [/^\/games\/(?<id>[\w-]+)$/, gamePage],
  [/^\/games\/(?<id>[\w-]+)\/replay(?:\/(?<at>\d+))?$/, replayPage],
  [/^\/settings$/, settingsPage],
  [/^\/sign-in$/, signInPage],
];

let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const [path = '', query] = location.hash.slice(1).split('?');
  const [pattern, page] = PAGES.find(([pattern]) => pattern.test(path)) ?? [];
  const params = { ...Object.fromEntries(new URLSearchParams(query)), ...pattern?.exec(path)?.groups };
  const root = h('div', { class: 'page' }, h('p', { class: 'loading' }, 'Loading…'));
  fixture('main').replaceChildren(root);
  fixture('main').focus({ preventScroll: true });
  scrollTo(0, 0);
  drawMasthead();
  try {
    if (!page) throw new Error('There is no such page.');
    await page({ root, params, signal: leaving.signal });
  } catch (error) {
    fill(root, h('div', { class: 'narrow' }, panel('Lost in the fog',
      h('p', { role: 'alert' }, explain(error)), h('a', { class: 'button', href: '#/' }, 'Back to the lobby'))));
  }
}

function drawMasthead() {
  const [player, waiting] = [me(), inbox().length];
  /** @param {string} href @param {import('./ui/dom.js').Child[]} label */
  const link = (href, ...label) =>
    h('a', { href, 'aria-current': (location.hash || '#/') === href ? 'page' : null }, ...label);
  document.title = waiting > 0 ? `(${waiting}) Fogwood` : 'Fogwood';
  fill(fixture('.masthead nav'),
    link('#/', 'Lobby', waiting > 0 && h('b', { class: 'badge', title: 'Games waiting for you' }, waiting)),
    link('#/new', 'New game'),
    link('#/games', 'Archive'),
    player ? link('#/settings', 'Settings') : link('#/sign-in', 'Sign in'));
}

await loadArt().catch(complain);
addEventListener('hashchange', route);
inboxEvents.addEventListener('change', drawMasthead);
sessionEvents.addEventListener('change', () => me() ?? route());
watchInbox();
await route();
