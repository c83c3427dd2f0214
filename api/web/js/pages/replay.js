// A game at any of its moves, through anyone's eyes, and once it is over with its review.

import { extendLog, gameLink, isOver, replayLink, titleOf } from '../api/games.js';
import { get } from '../api/http.js';
import { mayTalk, peekMessages } from '../api/talk.js';
import { createWitness } from '../evidence/witness.js';
import { createJournal } from '../game/journal.js';
import { origin } from '../game/origin.js';
import { shareButton } from '../game/share.js';
import { createStage } from '../game/stage.js';
import { rulesButton } from '../game/terms.js';
import { scoreChart } from '../replay/chart.js';
import { createFork } from '../replay/fork.js';
import { errorsIn, tag } from '../replay/moments.js';
import { auditReport, luckReport } from '../replay/reports.js';
import { createReview } from '../replay/review.js';
import { createTransport } from '../replay/transport.js';
import { artistOf } from '../titles.js';
import { button, field, panel, select } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { complain, explain } from '../ui/feedback.js';

/** @import { Game, GameEvent, Review, Scene, Visit } from '../types.js' */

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
export async function replayPage({ root, params: { id = '', at, as, invite }, signal }) {
  const pass = { id, invite };
  const witness = await createWitness(pass);
  const game = await get('/v1/games/{id}', pass);
  /** @type {GameEvent[]} */
  const log = [];
  const [title, { points }, luck, audit, messages] = await Promise.all([
    titleOf(game),
    get('/v1/games/{id}/scores', pass),
    luckReport(game, pass).catch(explain),
    auditReport(game, pass).catch(explain),
    mayTalk(game) ? peekMessages(game.id).catch((error) => (complain(error), [])) : [],
    extendLog(log, pass, game.seq),
  ]);
  const journal = createJournal(game, messages, invite);
  const transport = createTransport(game.seq, seek, (direction) => review?.step(direction), signal);
  const ended = isOver(game) && Boolean(game.state);
  const review = ended ? createReview(game, pass, signal, { seek: transport.seek, onReady: annotate }) : undefined;
  const fork = ended ? createFork(game, log, pass) : undefined;
  const chart = scoreChart(game, points, transport.seek);
  const eyes = select(viewsOf(game), as, { onchange: transport.refresh });
  const narration = h('p', { class: 'narration', role: 'status', tabindex: 0 });
  const prompt = h('section', { class: 'prompt', 'aria-label': 'Replay' }, narration,
    h('div', { class: 'controls' }, transport.element, ended && h('div', { class: 'analysis' }, review?.buttons, fork?.element)));
  const stage = createStage(title, { id: game.id, live: false, prompt, story: [review?.element, journal.element], signal });
  const reports = h('div', { class: 'columns reports' },
    review?.report, panel('Scores', chart.elements), panel('Luck', luck), panel('Audit', witness.report, audit));
  let wanted = { at: 0, as: eyes.value };
  let loading = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let addressTimer;

  /** @param {Review} ready */
  function annotate(ready) {
    for (const { seq, verdict } of errorsIn(ready)) journal.label(seq, tag(verdict));
    for (const seq of ready.turning_points) journal.label(seq, tag('turning'));
    transport.refresh();
  }

  /** Whatever is pressed says what it is, in the narration's place. @param {Scene} scene @param {unknown} [draft] @param {unknown} [advice] Shown until something is pressed. */
  function inspect(scene, draft, advice) {
    const { detail } = stage.offer(scene, draft ?? advice, (next) => inspect(scene, next));
    stage.element.classList.toggle('advising', Boolean(advice));
    fill(narration, (!advice && detail) || scene.recent[0]?.narration?.join(' '));
  }

  /** @param {typeof wanted} moment */
  async function show({ at, as }) {
    const { state, event, waiting_on } = await get('/v1/games/{id}/replay', { ...pass, at, as, narrate: true });
    const [own, error] = [/^\d+$/.test(as) ? Number(as) : null, review?.errorAfter(at)];
    const mover = state && at < game.seq ? (error?.seat ?? waiting_on[0]) : undefined;
    stage.element.classList.toggle('bare', !state);
    if (state) {
      // Whoever sees everything sits with the player who is to move.
      const seat = as === 'all' ? (mover ?? null) : own;
      const scene = { game, title, seq: at, state, waitingOn: waiting_on, seat, recent: [event], offers: [] };
      stage.lay(scene);
      inspect(scene, undefined, error && artistOf(game.title).draftOf(scene, error.best));
    } else {
      fill(narration, event.narration?.join(' '));
    }
    review?.show(at, own);
    fork?.point(at, mover);
    journal.mark(at, 'current');
    root.dataset.seq = String(at);
  }

  /** A dragged slider has one request in flight, and skips to the latest move. @param {number} seq */
  async function seek(seq) {
    wanted = { at: seq, as: eyes.value };
    chart.point(seq);
    review?.point(seq);
    clearTimeout(addressTimer);
    const link = replayLink(game, { seq, eyes: eyes.value, invite });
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
  fill(stage.tools, field('Seen by', eyes), button('Reports', () => reports.scrollIntoView()), rulesButton(game, title), shareButton(game, invite),
    h('a', { class: 'button', href: gameLink(game, invite) }, isOver(game) ? 'Results' : 'Back to the game'));
  fill(root, witness.alarm, origin(game, { invite }), stage.element, reports);
  witness.see(game, log);
  transport.seek(Number(at ?? log.find(({ type }) => type === 'started')?.seq ?? 0));
}
