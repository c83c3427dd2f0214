// A game at any of its moves, through anyone's eyes.

import { extendLog, gameLink, isOver, replayLink, titleOf } from '../api/games.js';
import { get } from '../api/http.js';
import { createJournal } from '../game/journal.js';
import { createStage } from '../game/stage.js';
import { rulesButton } from '../game/terms.js';
import { scoreChart } from '../replay/chart.js';
import { auditReport, luckReport } from '../replay/reports.js';
import { createTransport } from '../replay/transport.js';
import { field, panel, select } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { complain, explain } from '../ui/feedback.js';

/** @import { Game, GameEvent, Visit } from '../types.js' */

/** Safari refuses more than a hundred changes of address in half a minute. */
const ADDRESS_DELAY_MS = 300;

/** The views open to the visitor, the fullest first. @param {Game} game @returns {[string, string][]} */
function viewsOf(game) {
  const seats = game.players.filter(({ seat }) => isOver(game) || seat === game.you);
  const views = new Map(isOver(game) ? [['all', 'Everyone']] : []);
  for (const { seat, name } of seats) views.set(String(seat), name);
  return [...views.set('spectator', 'A spectator')];
}

/** @param {Visit} visit */
export async function replayPage({ root, params: { id, at, as }, signal }) {
  const game = await get('/v1/games/{id}', { id });
  /** @type {GameEvent[]} */
  const log = [];
  const [title, { points }, luck, audit] = await Promise.all([
    titleOf(game),
    get('/v1/games/{id}/scores', { id }),
    luckReport(game).catch(explain),
    auditReport(game).catch(explain),
    extendLog(log, { id }, game.seq),
  ]);
  const [stage, journal] = [createStage(title, false), createJournal(game)];
  const transport = createTransport(game.seq, seek, signal);
  const chart = scoreChart(game, points, transport.seek);
  const eyes = select(viewsOf(game), as, { onchange: transport.refresh });
  const narration = h('p', { class: 'narration', role: 'status' });
  const bare = h('p', { class: 'table bare' }, 'The table is not laid yet.');
  let wanted = { at: 0, as: eyes.value };
  let loading = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let addressTimer;

  /** @param {typeof wanted} moment */
  async function show({ at, as }) {
    const { state, event, waiting_on } = await get('/v1/games/{id}/replay', { id, at, as, narrate: true });
    narration.textContent = event.narration?.join(' ') ?? '';
    bare.hidden = Boolean(state);
    stage.table.hidden = stage.seats.hidden = !state;
    const seat = /^\d+$/.test(as) ? Number(as) : null;
    if (state) stage.show({ game, title, seq: at, state, waitingOn: waiting_on, seat, recent: [event], offers: [], act() {} });
    journal.mark(at, 'current');
    root.dataset.seq = String(at);
  }

  /** A dragged slider has one request in flight, and skips to the latest move. @param {number} seq */
  async function seek(seq) {
    wanted = { at: seq, as: eyes.value };
    chart.point(seq);
    clearTimeout(addressTimer);
    const link = replayLink(game, seq, eyes.value);
    addressTimer = setTimeout(() => signal.aborted || history.replaceState(null, '', link), ADDRESS_DELAY_MS);
    if (loading) return;
    loading = true;
    for (let moment; moment !== wanted; ) await show((moment = wanted)).catch(complain);
    loading = false;
  }

  journal.extend(log.slice(0, game.seq + 1));
  journal.element.addEventListener('click', (event) => {
    const link = event.target instanceof Element && event.target.closest('li')?.querySelector('a');
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    transport.seek(Number(link.textContent));
  });
  fill(root,
    h('div', { class: 'game replay' },
      h('header', { class: 'bar' }, h('h1', {}, title.name), transport.element,
        h('div', { class: 'row tools' }, field('Seen by', eyes), rulesButton(game, title),
          h('a', { class: 'button', href: gameLink(game) }, isOver(game) ? 'Results' : 'Back to the game'))),
      h('div', { class: 'stack' }, bare, stage.table, narration),
      h('aside', {}, stage.seats, journal.element)),
    h('div', { class: 'columns' }, panel('Scores', chart.elements), panel('Luck', luck), panel('Audit', audit)));
  transport.seek(Number(at ?? log.find(({ type }) => type === 'started')?.seq ?? 0));
}
