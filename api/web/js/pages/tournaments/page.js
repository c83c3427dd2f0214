// One tournament, kept up to date: who has joined, and then its games and its standings.

import { fetchStandings, fetchTournamentGames } from '../../api/files.js';
import { gameLink, isOver, titleOf } from '../../api/games.js';
import { get } from '../../api/http.js';
import { inboxEvents, isWaiting } from '../../api/inbox.js';
import { me } from '../../api/session.js';
import { followTournament } from '../../api/tournaments.js';
import { settingRows, termList } from '../../game/terms.js';
import { stakesInFull } from '../../ratings/words.js';
import { button, panel } from '../../ui/controls.js';
import { fill, h, redraw, saveFile } from '../../ui/dom.js';
import { explain } from '../../ui/feedback.js';
import { profileLink } from '../../ui/people.js';
import { count, ordinal } from '../../ui/words.js';
import { gamesButton } from '../download-games.js';
import { crossTable, scoring } from './cross-table.js';
import { createEntry } from './entry.js';
import { outline, pointsText, progress } from './words.js';

/** @import { Child, Tournament, Visit } from '../../types.js' */

const MOST_WINNERS_NAMED = 4;
/** A round robin can give a player 19 games at once, which would push the standings out of sight. */
const MOST_GAMES_LINKED = 4;

/** @param {Tournament} tournament @param {string[]} ids */
const names = ({ players }, ids) =>
  ids.map((id, i) => [i > 0 && (i < ids.length - 1 ? ', ' : ' and '), h('bdi', {}, players.find((it) => it.id === id)?.name)]);

/** @param {Tournament} tournament @returns {Child} */
function situation(tournament) {
  const { status, format, round, rounds, games, standings, player_count, max_players, game: { seats } } = tournament;
  const left = games.filter((game) => !isOver(game)).length;
  if (status === 'open') {
    const when = tournament.host === me()?.id ? 'when you say so' : 'when its host says so';
    if (player_count >= max_players) return `It is full, and starts ${when}.`;
    return player_count < seats ? `It needs at least ${seats} players, and then starts ${when}.` : `It starts ${when}.`;
  }
  if (status === 'aborted') return round === 0 ? 'This tournament never started.' : `Its host ended it early.${left > 0 ? ` ${count(left, 'game is', 'games are')} still in play.` : ''}`;
  if (status === 'playing') {
    const next = format === 'swiss' && round < rounds ? ' The next round starts by itself after the last of them.' : '';
    return left > 0 ? `${count(left, 'game is', 'games are')} in play.${next}` : 'Its games are being set up.';
  }
  const winners = standings.filter(({ rank }) => rank === 1).map(({ player }) => player);
  return h('b', {}, winners.length > MOST_WINNERS_NAMED ? `${winners.length} players` : names(tournament, winners), winners.length > 1 ? ' share first place.' : ' wins.');
}

/** @param {Tournament} tournament */
function ownPlace({ status, round, standings, players, byes }) {
  const own = standings.find(({ player }) => player === me()?.id);
  if (!own || round === 0) return own && status === 'open' && 'You have joined.';
  if (players.some(({ id, withdrawn }) => id === own.player && withdrawn)) return 'You have withdrawn.';
  if (status === 'playing' && byes.some((it) => it.round === round && it.player === own.player)) return 'You have a bye in this round.';
  const shared = standings.some((it) => it !== own && it.rank === own.rank) ? 'joint ' : '';
  return own.games > 0 && `You ${status === 'playing' ? 'are' : 'came'} ${shared}${ordinal(own.rank)}, with ${pointsText(own.points)} ${own.points === 1 ? 'point' : 'points'}.`;
}

/** @param {Tournament} tournament */
function ownGames(tournament) {
  const games = tournament.games.filter((game) => !isOver(game) && game.players.includes(me()?.id ?? ''))
    .sort((a, b) => Number(isWaiting(b)) - Number(isWaiting(a)));
  const more = games.length - MOST_GAMES_LINKED;
  return games.length > 0 && h('ul', { class: 'row own-games', 'aria-label': 'Your games in play' }, games.slice(0, MOST_GAMES_LINKED).map((game) => h('li', {},
    h('a', { class: ['button', isWaiting(game) && 'primary'], href: gameLink(game), 'data-key': game.id },
      h('span', {}, isWaiting(game) ? 'Your turn against ' : 'Your game against ', names(tournament, game.players.filter((id) => id !== me()?.id)))))),
  more > 0 && h('li', { class: 'muted' }, `and ${more} more, in your row of the table`));
}

/** @param {Visit} visit */
export async function tournamentPage({ root, params: { id = '', invite }, signal }) {
  const pass = { id, invite };
  let tournament = await get('/v1/tournaments/{id}', pass);
  const [title, host] = await Promise.all([titleOf(tournament.game), get('/v1/players/{id}', { id: tournament.host })]);
  const entry = createEntry(pass, show);
  const offline = h('p', { class: 'offline', role: 'alert', hidden: true }, 'The connection is lost. Reconnecting…');
  // These outlast a redraw, so that it neither scrolls the table, shuts the list nor repeats the news.
  const [heading, news, own, controls] = [h('h2'), h('p', { role: 'status' }), h('div', { class: 'contents' }), h('div', { class: 'contents' })];
  const [roll, removals] = [h('div', { class: 'contents' }), h('div')];
  const scroller = h('div', { class: 'scrolls cross-frame', tabindex: 0, role: 'group', 'aria-label': 'Cross table' });
  const removing = h('details', {}, h('summary', {}, 'Remove a player'), removals);
  const standings = panel('Standings', scroller,
    h('div', { class: 'row spread' }, h('p', { class: 'muted about' }, 'Each result in the cross table leads to its game.'), h('div', { class: 'row' },
      button('Download the standings', async () => saveFile(`standings-${id}.csv`, await fetchStandings(pass))),
      gamesButton('Download the games', `tournament-${id}`, () => fetchTournamentGames(pass)))));

  /** Draws a part only if what it shows has changed, so that another's result disturbs no press. @type {Map<Element, string>} */
  const drawn = new Map();
  /** @param {HTMLElement} part @param {unknown} shown @param {() => Child} contents */
  function update(part, shown, contents) {
    const text = JSON.stringify([shown, me()?.id]);
    if (drawn.get(part) !== text) redraw(part, () => [contents()]);
    drawn.set(part, text);
  }

  function draw() {
    const { status, round, players, max_players, games, game } = tournament;
    const started = round > 0;
    heading.textContent = progress(tournament);
    const words = h('span', {}, situation(tournament), ' ', ownPlace(tournament));
    update(news, words.textContent, () => words);
    const playing = ownGames(tournament);
    update(own, playing && playing.textContent + games.length, () => playing);
    update(controls, [status, players], () => [
      status === 'open' && stakesInFull(game) && h('p', { class: 'stakes' }, stakesInFull(game)), entry.controls(tournament)]);
    update(roll, [status, players], () => !started && panel(`Players: ${players.length} of at most ${max_players}`,
      players.length > 0 ? entry.players(tournament) : h('p', { class: 'muted' }, 'Nobody has joined.')));
    removing.hidden = status !== 'playing' || host.id !== me()?.id;
    update(removals, [status, players], () => !removing.hidden && entry.players(tournament));
    standings.hidden = !started;
    update(scroller, tournament, () => started && crossTable(tournament, game.visibility === 'private' ? (tournament.invite ?? invite) : undefined));
  }

  /** The answer to a request can overtake that to a poll. @param {Tournament} next */
  function show(next) {
    if (next.version >= tournament.version) tournament = next;
    draw();
  }

  draw();
  fill(root, offline, h('div', { class: 'narrow tournament' },
    h('header', {}, h('h1', {}, h('bdi', {}, tournament.name)),
      h('p', { class: 'muted' }, [title.name, ...outline(tournament)].join(' · '), ' · hosted by ', h('a', { href: profileLink(host) }, h('bdi', {}, host.name)))),
    h('section', { class: 'panel', 'aria-label': 'Progress' }, heading, news, own, controls, removing),
    roll,
    standings,
    h('div', { class: 'columns lobby' }, panel('Scoring', scoring(tournament)), panel('The rules of each game', termList(title, settingRows(tournament.game, title))))));
  inboxEvents.addEventListener('change', draw, { signal });
  followTournament(pass, tournament, signal, {
    onChange: show,
    onConnection: (up) => (offline.hidden = up),
    onLost: (error) => fill(root, h('div', { class: 'narrow' }, panel('This tournament cannot be shown', h('p', { role: 'alert' }, explain(error))))),
  });
}
