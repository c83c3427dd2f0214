// A game that has started: the stage, the viewer's decision, and at last the results.

import { isOver, nameOf, replayLink } from '../api/games.js';
import { artistOf } from '../titles.js';
import { button, countdown } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { dialog } from '../ui/feedback.js';
import { listed } from '../ui/words.js';
import { absenceButtons, whileWaiting } from './absence.js';
import { createDecision } from './decision.js';
import { createJournal } from './journal.js';
import { recentIn } from './news.js';
import { createNotices } from './notices.js';
import { createOrders } from './orders.js';
import { guardPresses } from './presses.js';
import { createPrompt } from './prompt.js';
import { reason, scoreSheet, verdict } from './results.js';
import { shareButton } from './share.js';
import { createStage } from './stage.js';
import { rulesButton } from './terms.js';
import { exitButton, helpButton, onwardButton } from './tools.js';

/** @import { Frame } from './feed.js' */
/** @import { createTalk } from './talk.js' */
/** @import { Moment } from '../api/following.js' */
/** @import { Ask, Game, Message, Move, Pick, Scene, State, Title } from '../types.js' */

/** @param {Frame} frame @param {() => Message[]} messages @param {string} [invite] */
function storyButton({ game, log }, messages, invite) {
  return button('Story', () => {
    const journal = createJournal(game, messages(), invite);
    const closed = dialog('The story so far', journal.element);
    journal.extend(log);
    journal.mark(game.last_action_seq === null ? log.length : game.last_action_seq + 1, 'unseen');
    return closed;
  });
}

/** @param {Scene} scene */
const waitingFor = ({ game, waitingOn }) => `Waiting for ${listed(waitingOn.map((seat) => nameOf(game, seat)))}`;

/** @param {Game} game */
const isPlaying = (game) => !isOver(game) && game.players.some(({ seat, resigned }) => seat === game.you && !resigned);

/**
 * @param {Title} title @param {Game} first @param {ReturnType<typeof createTalk> | undefined} talk @param {AbortSignal} signal
 * @param {{accept(moment: Moment): void, refresh(): unknown}} feed
 * @param {{invite?: string, proof: HTMLElement}} visit `proof` tells of the browser's own check.
 */
export function createPlay(title, first, talk, signal, feed, { invite, proof }) {
  const { id } = first;
  const artist = artistOf(title.id);
  const orders = createOrders(id, isPlaying(first), signal, draw);
  const decision = createDecision(signal, { onStored: feed.accept, onRefused: feed.refresh, onChange: draw, giveOrders: orders.give });
  const notices = createNotices(draw);
  const prompt = createPrompt({ onConfirm: confirm, onClear: clear });
  const stage = createStage(title, { id, live: true, prompt: prompt.element, notice: notices.element, talk: talk?.opener, signal });
  const results = h('section', { class: 'results', tabindex: 0, 'aria-label': 'Results', hidden: true });
  const announcer = h('p', { class: 'spoken', role: 'log' });
  stage.element.prepend(results);
  stage.element.append(announcer);
  /** @type {{frame: Frame, scene: Scene, alarms: ReturnType<typeof stage.lay>} | undefined} */
  let now;
  /** @type {Move | undefined} */
  let move;
  /** The key of the control that sent the keyboard on to the confirming button. @type {string | null | undefined} */
  let cameFrom;
  let [keyed, resultsAside] = [false, false];

  /** @type {Pick<unknown>} */
  function pick(draft, stay) {
    const key = document.activeElement?.getAttribute('data-key');
    decision.pick(draft);
    if (!keyed || stay || !move) return;
    cameFrom = key;
    prompt.confirm.focus();
  }

  function goBack() {
    const control = cameFrom && stage.element.querySelector(`[data-key="${CSS.escape(cameFrom)}"]`);
    if (control instanceof HTMLElement) control.focus();
    cameFrom = undefined;
  }

  function clear() {
    decision.pick(undefined);
    goBack();
  }

  function confirm() {
    if (!move || !now) return decision.pick(decision.draft);
    decision.confirm(move, now.frame);
    notices.dismiss();
    return goBack();
  }

  /** @param {Scene} scene @param {Frame} frame @param {Ask} ask What the table says of a thing that was pressed. @returns {Ask} */
  function ending(scene, { log }, { detail }) {
    const { game } = scene;
    const flip = () => {
      resultsAside = !resultsAside;
      clear();
    };
    return {
      heading: verdict(game),
      detail: detail || reason(scene, log),
      buttons: [game.results && button(resultsAside ? 'Results' : 'Table', flip, { 'data-key': 'flip' }),
        h('a', { class: 'button', 'data-key': 'review', href: replayLink(game, { invite }) }, 'Review'), shareButton(game, invite), onwardButton(game)],
    };
  }

  /** Adds what stands, and who is away, to what the table says. @param {Scene} scene @param {Ask} ask @returns {Ask} */
  function inPlay(scene, ask) {
    const [standing, playing] = [orders.standing(), isPlaying(scene.game)];
    const aside = [standing && `Your orders: ${artist.describeOrders(scene, standing)}`, whileWaiting(scene.game)].filter(Boolean).join(' ');
    return {
      heading: waitingFor(scene),
      ...ask,
      detail: ask.detail || aside,
      buttons: playing && ask.buttons,
      orderButton: playing && (standing ? button('Cancel orders', orders.cancel) : ask.orderButton),
    };
  }

  function draw() {
    if (!now) return;
    const { frame, scene, alarms } = now;
    const { game, offers } = scene;
    const { draft, pending, refusal } = decision;
    const [over, focused] = [isOver(game), stage.element.contains(document.activeElement)];
    const playing = isPlaying(game);
    const ask = stage.offer({ ...scene, ordered: orders.standing()?.actions }, draft, pick);
    move = pending ? undefined : ask.move;
    const phase = over ? 'over' : pending ? 'sending' : move ? 'chosen' : offers.length > 0 ? 'choosing' : 'shown';
    prompt.show(over ? ending(scene, frame, ask) : inPlay(scene, ask),
      { phase, playing, drafted: draft !== undefined, pending, refusal, time: offers.length > 0 && countdown(game, game.you) });
    notices.show(over ? [] : [...alarms, ...orders.outcome(scene, frame)], playing ? artist.hints(scene) : []);
    results.hidden = !game.results || resultsAside;
    stage.element.classList.toggle('scored', !results.hidden);
    if (focused) keepFocus();
  }

  /** When the control that had the focus has gone, gives it to whatever is to be used next. */
  function keepFocus() {
    const active = document.activeElement;
    if (active?.matches('button, a, select, [tabindex="0"]') && active.checkVisibility()) return;
    const stops = [results, ...stage.element.querySelectorAll('[tabindex="0"][data-lit]'), ...stage.element.querySelectorAll('[tabindex="0"]')];
    const next = stops.find((stop) => stop.checkVisibility());
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }

  guardPresses(signal);
  stage.element.addEventListener('pointerdown', () => (keyed = false));
  stage.element.addEventListener('keydown', ({ key }) => {
    keyed = true;
    if (key === 'Escape' && decision.draft !== undefined) clear();
  });

  return {
    element: stage.element,
    /** @param {Frame} frame @param {State} state */
    show(frame, state) {
      const { game, log, offers } = frame;
      const scene = { game, title, state, offers, seq: game.seq, waitingOn: game.waiting_on, seat: game.you, recent: recentIn(log, game) };
      const unheard = log.slice(now?.frame.log.length ?? log.length).flatMap(({ narration }) => narration ?? []);
      if (unheard.length > 0) announcer.append(h('span', {}, `${unheard.join(' ')} `));
      while (announcer.children.length > game.seats * 4) announcer.firstChild?.remove();
      decision.face(frame);
      orders.follow(frame, isPlaying(game));
      now = { frame, scene, alarms: stage.lay(scene, log) };
      fill(stage.tools, absenceButtons(game, feed.refresh), helpButton(scene, notices), rulesButton(game, title),
        storyButton(frame, () => talk?.messages() ?? [], invite),
        h('a', { class: 'button', 'data-key': 'replay', href: replayLink(game, { seq: isOver(game) ? undefined : game.seq, invite }) }, 'Replay'),
        !isOver(game) && shareButton(game), exitButton(game));
      if (game.results) fill(results, scoreSheet(scene, log), proof);
      draw();
    },
  };
}
