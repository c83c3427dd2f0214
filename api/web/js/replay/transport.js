// The ways to move through a replay: a slider, buttons and the arrow keys.

import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';

const AUTOPLAY_MS = 1400;

/**
 * @param {number} last The number of the last move.
 * @param {(seq: number) => void} onSeek
 * @param {(direction: number) => void} onLeap For Shift and an arrow.
 * @param {AbortSignal} signal
 */
export function createTransport(last, onSeek, onLeap, signal) {
  const slider = h('input', { type: 'range', min: 0, max: last, 'aria-label': 'Move' });
  const position = h('span', { class: 'position' });
  const play = button('Play', () => (timer ? pause() : start()), { class: 'primary' });
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let timer;

  /** @param {number} seq The slider keeps it within the game. */
  function go(seq) {
    slider.valueAsNumber = seq;
    position.textContent = `Move ${slider.value} of ${last}`;
    onSeek(slider.valueAsNumber);
  }

  /** @param {number} seq */
  function seek(seq) {
    pause();
    go(seq);
  }

  /** @param {number} moves */
  const step = (moves) => seek(slider.valueAsNumber + moves);

  function pause() {
    clearInterval(timer);
    timer = undefined;
    play.textContent = 'Play';
  }

  function start() {
    const advance = () => (slider.valueAsNumber < last ? go(slider.valueAsNumber + 1) : pause());
    go(slider.valueAsNumber < last ? slider.valueAsNumber + 1 : 0);
    timer = setInterval(advance, AUTOPLAY_MS);
    play.textContent = 'Pause';
  }

  slider.addEventListener('input', () => step(0));
  signal.addEventListener('abort', pause);
  addEventListener('keydown', (event) => {
    const moves = { ArrowLeft: -1, ArrowRight: 1, Home: -last, End: last }[event.key];
    const taken = event.target instanceof Element && event.target.closest('input, select, dialog, .scrolls');
    if (moves === undefined || taken || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    (event.shiftKey && event.key.startsWith('Arrow') ? onLeap : step)(moves);
  }, { signal });

  return {
    element: h('div', { class: 'transport' },
      button('‹', () => step(-1), { 'aria-label': 'Previous move' }), play,
      button('›', () => step(1), { 'aria-label': 'Next move' }), slider, position),
    seek,
    /** Shows the same move again, without stopping the play. */
    refresh: () => go(slider.valueAsNumber),
  };
}
