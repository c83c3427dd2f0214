// Zooming the map: by its buttons, by a pinch, or by the wheel with Ctrl. Scrolling then pans it.

import { art } from '../ui/art.js';
import { h } from '../ui/dom.js';

const MOST = 3;

/** One step makes a phone's cells as big as a fingertip. */
const STEP = 1.6;

/** @param {TouchList} touches */
function spread([a, b]) {
  return a && b && { width: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 };
}

/** Gives the buttons. @param {HTMLElement} viewport @param {HTMLElement} board */
export function createZoom(viewport, board) {
  let zoom = 1;
  let pinched = 0;

  /** Keeps what is under a point of the screen there. @param {number} factor @param {{x: number, y: number}} point */
  function scale(factor, { x, y }) {
    const before = board.getBoundingClientRect();
    zoom = Math.min(MOST, Math.max(1, zoom * factor));
    board.style.setProperty('--zoom', String(zoom));
    const after = board.getBoundingClientRect();
    const grown = after.width / before.width;
    viewport.scrollBy(after.left + (x - before.left) * grown - x, after.top + (y - before.top) * grown - y);
    [smaller.ariaDisabled, larger.ariaDisabled] = [String(zoom === 1), String(zoom === MOST)];
  }

  /** Zooms about the picked party, or else the middle. @param {number} factor */
  function step(factor) {
    const { left, top, width, height } = (board.querySelector('[aria-selected="true"]') ?? viewport).getBoundingClientRect();
    scale(factor, { x: left + width / 2, y: top + height / 2 });
  }

  const smaller = h('button', { 'aria-label': 'Zoom out', 'aria-disabled': true, 'data-key': 'zoom-out', onclick: () => step(1 / STEP) }, art('zoom-out'));
  const larger = h('button', { 'aria-label': 'Zoom in', 'data-key': 'zoom-in', onclick: () => step(STEP) }, art('zoom-in'));
  viewport.addEventListener('wheel', (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    scale(Math.exp(-event.deltaY / 200), event);
  }, { passive: false });
  viewport.addEventListener('touchstart', ({ touches }) => (pinched = spread(touches)?.width ?? 0), { passive: true });
  viewport.addEventListener('touchmove', (event) => {
    const pinch = spread(event.touches);
    if (!pinch || !pinched) return;
    if (event.cancelable) event.preventDefault();
    scale(pinch.width / pinched, pinch);
    pinched = pinch.width;
  }, { passive: false });
  return h('div', { class: 'zoom' }, smaller, larger);
}
