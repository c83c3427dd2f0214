// A game at any of its moves, through anyone's eyes.

import { extendLog, gameLink, isOver, replayLink, titleOf } from '../api/games.js';
import { get } from '../api/http.js';
import { mayTalk, peekMessages } from '../api/talk.js';
import { createJournal } from '../game/journal.js';
import { createStage } from '../game/stage.js';
import { rulesButton } from '../game/terms.js';
import { shareButton } from '../game/tools.js';
import { scoreChart } from '../replay/chart.js';
import { auditReport, luckReport } from '../replay/reports.js';
import { createTransport } from '../replay/transport.js';
import { button, field, panel, select } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { complain, explain } from '../ui/feedback.js';

/** @import { Game, GameEvent, Scene, Visit } from '../types.js' */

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
  const [title, { points }, luck, audit, messages] = await Promise.all([
    titleOf(game),
    get('/v1/games/{id}/scores', { id }),
    luckReport(game).catch(explain),
    auditReport(game).catch(explain),
    mayTalk(game) ? peekMessages(game.id).catch((error) => (complain(error), [])) : [],
    extendLog(log, { id }, game.seq),
  ]);
  const journal = createJournal(game, messages);
  const transport = createTransport(game.seq, seek, signal);
  const chart = scoreChart(game, points, transport.seek);
  const eyes = select(viewsOf(game), as, { onchange: transport.refresh });
  const narration = h('p', { class: 'narration', role: 'status', tabindex: 0 });
  const prompt = h('section', { class: 'prompt', 'aria-label': 'Replay' }, narration, transport.element);
  const stage = createStage(title, { id: game.id, live: false, prompt, story: journal.element, signal });
  const reports = h('div', { class: 'columns reports' }, panel('Scores', chart.elements), panel('Luck', luck), panel('Audit', audit));
  let wanted = { at: 0, as: eyes.value };
  let loading = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let addressTimer;

  /** Whatever is pressed says what it is, in the narration's place. @param {Scene} scene @param {unknown} [draft] */
  function inspect(scene, draft) {
    const { detail } = stage.offer(scene, draft, (next) => inspect(scene, next));
    fill(narration, detail || scene.recent[0]?.narration?.join(' '));
  }

  /** @param {typeof wanted} moment */
  async function show({ at, as }) {
    const { state, event, waiting_on } = await get('/v1/games/{id}/replay', { id, at, as, narrate: true });
    const seat = /^\d+$/.test(as) ? Number(as) : null;
    stage.element.classList.toggle('bare', !state);
    if (state) {
      const scene = { game, title, seq: at, state, waitingOn: waiting_on, seat, recent: [event], offers: [] };
      stage.lay(scene);
      inspect(scene);
    } else {
      fill(narration, event.narration?.join(' '));
    }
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
  stage.element.append(h('p', { class: 'unlaid' }, 'The table is not laid yet.'));
  fill(stage.tools, field('Seen by', eyes), button('Reports', () => reports.scrollIntoView()), rulesButton(game, title), shareButton(game),
    h('a', { class: 'button', href: gameLink(game) }, isOver(game) ? 'Results' : 'Back to the game'));
  fill(root, stage.element, reports);
  transport.seek(Number(at ?? log.find(({ type }) => type === 'started')?.seq ?? 0));
}
