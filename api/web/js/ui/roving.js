// A group of buttons that is one stop for Tab, and is crossed with the arrow keys.

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** How much worse a pixel to the side is than a pixel ahead. */
const SIDEWAYS = 4;

/**
 * The nearest button in a direction, as they lie on the screen, which depends on its shape.
 * @param {HTMLElement} from @param {HTMLElement[]} buttons @param {[number, number]} direction
 */
function nearest(from, buttons, [x, y]) {
  const start = from.getBoundingClientRect();
  const ahead = buttons.flatMap((button) => {
    const box = button.getBoundingClientRect();
    const [dx, dy] = [box.left + box.right - start.left - start.right, box.top + box.bottom - start.top - start.bottom];
    const [along, aside] = [dx * x + dy * y, Math.abs(dx * y + dy * x)];
    return along > (x ? start.width : start.height) ? [{ button, distance: along + aside * SIDEWAYS }] : [];
  });
  return ahead.sort((a, b) => a.distance - b.distance)[0]?.button;
}

/** @param {HTMLElement} group Its buttons each have a `data-key`. Page Up and Page Down visit those with `data-lit`. */
export function roving(group) {
  const buttons = () => [...group.querySelectorAll('button')];
  /** @type {string | undefined} */
  let key;

  /** @param {HTMLElement | undefined} stop */
  function stopAt(stop) {
    for (const button of buttons()) button.tabIndex = button === stop ? 0 : -1;
  }

  group.addEventListener('focusin', ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    key = target.dataset.key;
    stopAt(target);
  });
  group.addEventListener('keydown', (event) => {
    const [from, all, arrow] = [event.target, buttons(), ARROWS[event.key]];
    if (!(from instanceof HTMLButtonElement) || event.altKey || event.ctrlKey || event.metaKey) return;
    const place = all.indexOf(from);
    const lit = [...all.slice(place + 1), ...all.slice(0, place)].filter((button) => 'lit' in button.dataset);
    const jump = { Home: all[0], End: all.at(-1), PageDown: lit[0], PageUp: lit.at(-1) }[event.key];
    if (!arrow && !jump) return;
    event.preventDefault();
    (arrow ? nearest(from, all, arrow) : jump)?.focus();
  });

  /** Changes the buttons. The keyboard keeps its place, or takes the first that is lit. @param {() => void} change */
  return function redraw(change) {
    const focused = group.contains(document.activeElement);
    change();
    const all = buttons();
    const stop = all.find((button) => key && button.dataset.key === key) ?? all.find((button) => 'lit' in button.dataset) ?? all[0];
    stopAt(stop);
    if (focused) stop?.focus({ preventScroll: true });
  };
}
