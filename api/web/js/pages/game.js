// A live game, from its empty seats to its results.

import { gameLink, isOver, nameOf, replayLink, titleOf } from '../api/games.js';
import { Problem, get, randomHex, send } from '../api/http.js';
import { refreshInbox } from '../api/inbox.js';
import { me } from '../api/session.js';
import { openFeed } from '../game/feed.js';
import { createJournal } from '../game/journal.js';
import { standings, verdict } from '../game/results.js';
import { createRoom } from '../game/room.js';
import { createStage } from '../game/stage.js';
import { rulesButton } from '../game/terms.js';
import { button, countdown, panel } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { complain, confirmed, explain, toast } from '../ui/feedback.js';
import { listed } from '../ui/words.js';

/** @import { Frame } from '../game/feed.js' */
/** @import { Action, Game, Visit } from '../types.js' */

/** How many events a table is told of, at most, as having led to its state. */
const MOST_RECENT = 12;

/** @param {Frame} frame */
function status({ game, offers, waitingOn }) {
  if (isOver(game)) return verdict(game);
  if (offers.length > 0) return 'Your turn';
  const others = waitingOn.filter((seat) => seat !== game.you).map((seat) => nameOf(game, seat));
  return others.length > 0 ? `Waiting for ${listed(others)}` : 'Playing…';
}

/** @param {Game} game */
async function rematch({ id }) {
  const next = await send('post', '/v1/games/{id}/rematch', { id });
  if (next.invited.some((guest) => guest.id === me()?.id)) {
    await send('post', '/v1/games/{id}/join', { id: next.id }, { entropy: randomHex() });
  }
  location.hash = gameLink(next);
}

/** The way out that is open to the viewer, or the way to play again. @param {Game} game */
function exit(game) {
  const hosting = game.host === me()?.id;
  const own = game.players.find(({ seat }) => seat === game.you);
  /** @param {string} label @param {'resign' | 'abort'} deed @param {string} consequence */
  const ending = (label, deed, consequence) => button(label, async () =>
    (await confirmed(label, consequence)) && send('post', `/v1/games/{id}/${deed}`, { id: game.id }));
  if (isOver(game)) return (own || hosting) && button('Rematch', () => rematch(game), { class: 'primary' });
  if (own) return !own.resigned && ending('Resign', 'resign', 'You will rank below everyone who plays on.');
  return hosting && ending('Call off', 'abort', 'The game ends now, with no results.');
}

/** @param {Visit} visit */
export async function gamePage({ root, params: { id, invite }, signal }) {
  const first = await get('/v1/games/{id}', { id, invite });
  const title = await titleOf(first);
  const [stage, journal] = [createStage(title, true), createJournal(first)];
  const room = createRoom(title, invite, () => sync());
  const [prompt, clock] = [h('p', { class: 'status', role: 'status' }), h('span')];
  const tools = h('div', { class: 'row tools' });
  const results = h('section', { class: 'panel results', 'aria-label': 'Results' });
  const offline = h('p', { class: 'offline', role: 'alert', hidden: true }, 'The connection is lost. Reconnecting…');
  const layout = h('div', { class: 'game' },
    h('header', { class: 'bar' }, h('h1', {}, title.name), prompt, clock, tools),
    h('div', { class: 'stack' }, results, stage.table),
    h('aside', {}, stage.seats, journal.element));
  /** The moment whose action is on its way. @type {number | undefined} */
  let answered;

  /** @param {Action} action @param {number} expected_seq */
  async function act(action, expected_seq) {
    if (answered === expected_seq) return;
    answered = expected_seq;
    root.ariaBusy = 'true';
    try {
      await send('post', '/v1/games/{id}/actions', { id }, { action, expected_seq });
    } catch (error) {
      if (error instanceof Problem && error.code === 'stale') toast('The game had moved on, so that was not played.');
      else complain(error);
      answered = undefined;
    }
    root.ariaBusy = 'false';
    await sync();
    await refreshInbox();
  }

  /** @param {Frame} frame */
  function onFrame(frame) {
    const { game, log, state, waitingOn, offers } = frame;
    const [seq, shown] = [log.length - 1, state ? layout : room.element];
    if (!shown.isConnected) fill(root, offline, shown);
    root.dataset.seq = String(seq);
    if (!state) return room.show(game);
    const lastOwn = log.findLast((it) => it.type === 'acted' && it.seat === game.you && it.by === 'player');
    const since = Math.max(lastOwn?.seq ?? 0, log.length - (game.you === null ? 2 : MOST_RECENT));
    stage.show({
      game, title, seq, state, waitingOn, offers,
      seat: game.you,
      recent: log.slice(since),
      act: (action) => act(action, seq),
    });
    prompt.textContent = status(frame);
    prompt.classList.toggle('lit', offers.length > 0 || isOver(game));
    fill(clock, offers.length > 0 && countdown(game, game.you));
    fill(tools, rulesButton(game, title),
      h('a', { class: 'button', href: replayLink(game, isOver(game) ? undefined : seq) }, 'Replay'), exit(game));
    results.hidden = !game.results;
    fill(results, h('h2', {}, verdict(game)), standings(game, title));
    journal.extend(log);
    return journal.mark(lastOwn && !isOver(game) ? lastOwn.seq + 1 : log.length, 'unseen');
  }

  const sync = await openFeed({ id, invite }, signal, {
    onFrame,
    onConnection: (up) => (offline.hidden = up),
    onLost: (error) => fill(root, h('div', { class: 'narrow' },
      panel('This game cannot be shown', h('p', { role: 'alert' }, explain(error))))),
  });
}
