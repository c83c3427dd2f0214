// Drops the presses that nobody meant: those aimed at something other than what they would now reach.

/** The longest gap within a double click or tap, and within a doubled key. */
const [DOUBLE_PRESS_MS, DOUBLE_KEY_MS] = [600, 400];

/** How far a finger may drift between the two taps of a double tap. */
const DRIFT_PX = 30;

/** @param {EventTarget | null} target */
const controlAt = (target) => (target instanceof Element ? target.closest('button, a') : null);

/** Tells controls apart, though a redraw replaces them. @param {Element | null} control */
const nameOf = (control) => control && (control.getAttribute('data-key') ?? control.textContent);

/** What a press would do. @param {Element | null} control */
const meaningOf = (control) => `${nameOf(control)} ${control?.getAttribute('data-move')}`;

/** @param {AbortSignal} signal */
export function guardPresses(signal) {
  /** What the press under way began on. @type {string | undefined} */
  let began;
  /** The last press that counted. @type {{name: string | null, time: number, point?: [number, number]} | undefined} */
  let last;

  /** Whether the control has come under the pointer, or the focus, since a press an instant ago. @param {MouseEvent} event @param {Element} control */
  function isEcho({ timeStamp, detail, clientX, clientY }, control) {
    if (!last || last.name === nameOf(control)) return false;
    if (!last.point) return detail === 0 && timeStamp - last.time < DOUBLE_KEY_MS;
    const [x, y] = last.point;
    // Only the prompt's buttons allow for drift, so that neighbouring cards can be picked quickly.
    const drifted = control.matches('.prompt .buttons *') && Math.hypot(clientX - x, clientY - y) < DRIFT_PX;
    return detail > 0 && timeStamp - last.time < DOUBLE_PRESS_MS && (drifted || controlAt(document.elementFromPoint(x, y)) === control);
  }

  const first = { capture: true, signal };
  addEventListener('pointerdown', ({ target }) => (began = meaningOf(controlAt(target))), first);
  addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' && event.key !== ' ') last = undefined;
    else if (event.repeat && controlAt(event.target)) event.preventDefault();
  }, first);
  addEventListener('click', (event) => {
    const [control, pointed, aimedAt] = [controlAt(event.target), event.detail > 0, began];
    if (pointed) began = undefined;
    if (!control) return;
    if ((pointed && aimedAt !== undefined && aimedAt !== meaningOf(control)) || isEcho(event, control)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = { name: nameOf(control), time: event.timeStamp, point: pointed ? [event.clientX, event.clientY] : undefined };
    }
  }, first);
}
