// Starts the client, and shows the page that the address's fragment names.

import { isSigningOut, refreshName } from './api/account.js';
import { Problem, isPassing, sleep } from './api/http.js';
import { inbox, inboxEvents, watchInbox } from './api/inbox.js';
import { watchPush } from './api/push.js';
import { me, sessionEvents } from './api/session.js';
import { keptOf } from './evidence/kept.js';
import { saveReceiptButton } from './evidence/witness.js';
import { archivePage } from './pages/archive.js';
import { bannedPage } from './pages/banned.js';
import { authorizePage } from './pages/consent/authorize.js';
import { devicePage } from './pages/consent/device.js';
import { gamePage } from './pages/game.js';
import { homePage } from './pages/home.js';
import { watchDrops } from './pages/importing.js';
import { importsPage } from './pages/imports.js';
import { newGamePage } from './pages/new-game.js';
import { leaderboardsPage } from './pages/people/leaderboards.js';
import { playersPage } from './pages/people/players.js';
import { profilePage } from './pages/people/profile.js';
import { replayPage } from './pages/replay.js';
import { settingsPage } from './pages/settings/page.js';
import { signInPage } from './pages/sign-in/page.js';
import { recoverPage } from './pages/sign-in/recover.js';
import { isSignInPage, returnTo } from './pages/sign-in/way-back.js';
import { newTournamentPage } from './pages/tournaments/form.js';
import { tournamentsPage } from './pages/tournaments/list.js';
import { tournamentPage } from './pages/tournaments/page.js';
import { loadArt } from './ui/art.js';
import { button } from './ui/controls.js';
import { fill, fixture, h } from './ui/dom.js';
import { explain, toast } from './ui/feedback.js';

/** @import { Visit } from './types.js' */

/** @type {[RegExp, (visit: Visit) => Promise<void> | void][]} */
const PAGES = [
  [/^\/?$/, homePage],
  [/^\/new$/, newGamePage],
  [/^\/games$/, archivePage],
  [/^\/games\/(?<id>[\w-]+)$/, gamePage],
  [/^\/games\/(?<id>[\w-]+)\/replay(?:\/(?<at>\d+))?$/, replayPage],
  [/^\/imports$/, importsPage],
  [/^\/tournaments$/, tournamentsPage],
  [/^\/tournaments\/new$/, newTournamentPage],
  [/^\/tournaments\/(?<id>[\w-]+)$/, tournamentPage],
  [/^\/leaderboards(?:\/(?<title>\w+))?$/, leaderboardsPage],
  [/^\/players$/, playersPage],
  [/^\/players\/(?<id>[\w-]+)$/, profilePage],
  [/^\/settings$/, settingsPage],
  [/^\/sign-in$/, signInPage],
  [/^\/recover$/, recoverPage],
  [/^\/authorize$/, authorizePage],
  [/^\/device$/, devicePage],
];

const RETRY_MS = 5000;
const NAME_POLL_MS = 60_000;

let leaving = new AbortController();

const currentPath = () => location.hash.slice(1).split('?')[0] || '/';

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const [{ signal }, path, query] = [leaving, currentPath(), location.hash.split('?')[1]];
  const [pattern, page] = PAGES.find(([pattern]) => pattern.test(path)) ?? [];
  const params = { ...Object.fromEntries(new URLSearchParams(query)), ...pattern?.exec(path)?.groups };
  const root = h('div', { class: 'page' }, h('p', { class: 'loading' }, 'Loading…'));
  fixture('main').replaceChildren(root);
  fixture('main').focus({ preventScroll: true });
  scrollTo(0, 0);
  drawMasthead();
  try {
    if (!page) throw new Error('There is no such page.');
    await loadArt();
    if (!signal.aborted) await page({ root, params, signal });
  } catch (error) {
    await showFailure(root, error, params);
    if (!isPassing(error)) return;
    await sleep(RETRY_MS, signal);
    if (!signal.aborted) route();
  }
}

/** @param {HTMLElement} root @param {unknown} error @param {Visit['params']} params */
async function showFailure(root, error, { id = '', invite }) {
  const missing = error instanceof Problem && error.code === 'not_found' && currentPath().split('/')[1];
  const noGame = missing === 'games';
  const [maybePrivate, kept] = [(noGame || missing === 'tournaments') && !me(), noGame && (await keptOf(id))];
  const signed = kept && kept.receipts.length > 0 && kept;
  fill(root, h('div', { class: 'narrow' }, h('h1', {}, 'Lost in the fog'), h('div', { class: 'panel' },
    h('p', { role: 'alert' }, explain(error)),
    noGame && Boolean(invite) && h('p', { class: 'muted' }, 'The link may have been withdrawn or renewed.'),
    signed && h('p', { class: 'muted' }, 'This browser has the server’s receipt for the game, so it did exist. It may be private to another player.'),
    isPassing(error) && h('p', { class: 'muted' }, 'This page will keep trying by itself.'),
    h('div', { class: 'row' },
      isPassing(error) && button('Try again', route, { class: 'primary' }),
      maybePrivate && h('a', { class: 'button primary', href: '#/sign-in' }, 'Sign in to see it'),
      signed && saveReceiptButton(signed),
      h('a', { class: 'button', href: '#/' }, 'Back to the lobby')))));
}

function drawMasthead() {
  const waiting = inbox().length;
  /** @param {string} path @param {import('./ui/dom.js').Child[]} label */
  const link = (path, ...label) =>
    h('a', { href: `#${path}`, 'data-key': path, 'aria-current': currentPath() === path ? 'page' : null }, ...label);
  document.title = waiting > 0 ? `(${waiting}) Fogwood` : 'Fogwood';
  fill(fixture('.masthead nav'),
    link('/', 'Lobby', waiting > 0 && h('b', { class: 'badge', title: 'Games waiting for you' }, waiting)),
    link('/new', 'New game'),
    link('/tournaments', 'Tournaments'),
    link('/leaderboards', 'Leaderboards'),
    link('/games', 'Archive'),
    link('/players', 'Players'),
    me() ? link('/settings', 'Settings') : link('/sign-in', 'Sign in'));
}

addEventListener('hashchange', ({ oldURL }) => {
  const left = new URL(oldURL).hash;
  if (isSignInPage(location.hash) && !isSignInPage(left)) returnTo(left);
  route();
});
inboxEvents.addEventListener('change', drawMasthead);
sessionEvents.addEventListener('change', drawMasthead);
sessionEvents.addEventListener('elsewhere', route);
sessionEvents.addEventListener('revoked', () => {
  if (isSigningOut()) return;
  toast('This device has been signed out.', 'refusal');
  route();
});
sessionEvents.addEventListener('banned', () => {
  // An aborted visit means that the ban is already shown.
  if (leaving.signal.aborted || isSignInPage(location.hash)) return;
  leaving.abort();
  fill(fixture('main'), bannedPage());
});
const checkName = () => document.hidden || refreshName();
document.addEventListener('visibilitychange', checkName);
setInterval(checkName, NAME_POLL_MS);
watchInbox();
watchPush();
watchDrops();
refreshName();
route();
