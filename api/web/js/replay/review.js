// A game's review beside its replay: the wait for it, the curve, and a remark on the move that is shown.

import { nameOf } from '../api/games.js';
import { get, sleep } from '../api/http.js';
import { seatMark } from '../ui/art.js';
import { button, panel } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { explain } from '../ui/feedback.js';
import { percent } from '../ui/words.js';
import { chanceCurve } from './curve.js';
import { chancesAt, costOf, errorsIn, momentsIn, summaryOf, swingAt, tag } from './moments.js';
import { reviewReport } from './review-report.js';

/** @import { Game, Pass, Review } from '../types.js' */

const POLL_MS = 1000;

/**
 * @param {Game} game One that was played, and is over.
 * @param {Pass} pass
 * @param {AbortSignal} signal
 * @param {{seek(seq: number): void, onReady(review: Review): void}} page
 */
export function createReview(game, pass, signal, { seek, onReady }) {
  const element = h('section', { class: 'review', 'aria-label': 'Chances' });
  const [odds, remark] = [h('p', { class: 'odds-now' }), h('div', { class: 'remark', role: 'status', tabindex: 0 })];
  const whole = h('div', { class: 'stack' }, h('p', { class: 'muted' }, 'The review is not ready yet.'));
  const back = button('«', () => step(-1), { 'aria-label': 'Previous key moment', title: 'Shift and ←', 'aria-disabled': true });
  const on = button('Key moment »', () => step(1), { 'aria-label': 'Next key moment', title: 'Shift and →', 'aria-disabled': true });
  /** @type {{review: Review, curve: ReturnType<typeof chanceCurve>, stops: number[]} | undefined} */
  let ready;
  let at = 0;

  /** @param {number} direction */
  const stopTowards = (direction) => (direction < 0 ? ready?.stops.findLast((stop) => stop < at) : ready?.stops.find((stop) => stop > at));

  /** @param {number} direction */
  function step(direction) {
    const stop = stopTowards(direction);
    if (stop !== undefined) seek(stop);
  }

  /** @param {Review} review */
  function accept(review) {
    const curve = chanceCurve(game, review, seek);
    ready = { review, curve, stops: [...momentsIn(review).map((moment) => moment.at), game.seq] };
    fill(element, curve.element, odds, remark);
    fill(whole, reviewReport(game, review, (seq) => (seek(seq), scrollTo(0, 0), on.focus({ preventScroll: true }))));
    onReady(review);
  }

  async function load() {
    const [bar, words] = [h('progress', { 'aria-label': 'Progress of the review' }), h('p', {}, 'Reviewing the game…')];
    fill(element, h('div', { class: 'pending' }, words, bar, h('small', {}, 'You can replay it meanwhile.')));
    try {
      while (!signal.aborted) {
        const answer = await get('/v1/games/{id}/review', pass);
        if (!('progress' in answer)) return signal.aborted || accept(answer);
        bar.value = answer.progress;
        words.textContent = `Reviewing the game… ${Math.floor(answer.progress * 100)}%`;
        await sleep(POLL_MS, signal);
      }
    } catch (error) {
      fill(element, h('div', { class: 'pending' }, h('p', { class: 'fault', role: 'alert' }, `There is no review. ${explain(error)}`), button('Try again', load)));
    }
    return undefined;
  }

  /** The error that an event was. @param {number} seq */
  const errorAt = (seq) => ready && errorsIn(ready.review).find((decision) => decision.seq === seq);

  /** @param {Review} review @param {number} seq @param {number | null} eyes */
  function remarkOn(review, seq, eyes) {
    const [coming, made] = [errorAt(seq + 1), errorAt(seq)];
    const turn = review.turning_points.includes(seq) && h('p', {}, tag('turning'), ' ', swingAt(game, review, seq));
    if (coming) {
      return [h('p', {}, 'Next: ', tag(coming.verdict), ' ', costOf(game, coming)),
        h('p', { class: 'better' }, h('b', {}, 'Better: '), coming.best_label), h('p', {}, h('b', {}, 'Played: '), coming.played_label), turn];
    }
    const summaries = review.seats.filter(({ seat }) => seat === (eyes ?? game.you ?? seat)).map((seat) => summaryOf(game, seat));
    return [
      (seq === game.seq || seq <= (review.chances[0]?.seq ?? 0)) && summaries,
      turn,
      made && [h('p', {}, tag(made.verdict), ' ', costOf(game, made)), h('p', {}, h('b', {}, 'Better: '), made.best_label, '. Step back to see it.')],
    ];
  }

  load();
  return {
    element,
    buttons: [back, on],
    report: panel('Review', whole),
    step,
    /** The error that was made from the position after an event. @param {number} seq */
    errorAfter: (seq) => errorAt(seq + 1),

    /** Follows the slider at once. @param {number} seq */
    point(seq) {
      at = seq;
      ready?.curve.point(seq);
      back.ariaDisabled = String(stopTowards(-1) === undefined);
      on.ariaDisabled = String(stopTowards(1) === undefined);
    },

    /** Follows the table. @param {number} seq @param {number | null} eyes The seat that it is seen by. */
    show(seq, eyes) {
      if (!ready) return;
      fill(odds, chancesAt(ready.review, seq)?.map((chance, seat) =>
        h('span', { class: `who seat-${seat}` }, seatMark(seat), h('bdi', {}, nameOf(game, seat)), h('b', {}, percent(chance)))));
      fill(remark, ...remarkOn(ready.review, seq, eyes));
      remark.scrollTop = 0;
    },
  };
}
