// Builds the page from nodes. A string is only ever text, so a player's name cannot become markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | ReadonlyArray<Leaf | ReadonlyArray<Leaf | ReadonlyArray<Leaf>>>} Child */

/**
 * Attributes, besides: `on…` for listeners, `class` as a list whose false entries are dropped, and
 * `vars` for CSS custom properties, which the content security policy allows only from script.
 * @typedef {Record<string, unknown>} Props
 */

/** @param {Child[]} children */
const nodes = (children) =>
  children
    .flat(4)
    .filter((child) => child !== false && child !== null && child !== undefined)
    .map((child) => (child instanceof Node ? child : String(child)));

/**
 * @template {HTMLElement | SVGElement} Built
 * @param {Built} element @param {Props} props @param {Child[]} children
 */
function build(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (value === undefined || value === null) continue;
    if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (name === 'vars') {
      for (const [key, it] of Object.entries(value)) element.style.setProperty(`--${key}`, it);
    } else if (Array.isArray(value)) {
      element.setAttribute(name, value.filter(Boolean).join(' '));
    } else if (typeof value === 'boolean' && !name.startsWith('aria-')) {
      element.toggleAttribute(name, value);
    } else {
      element.setAttribute(name, String(value));
    }
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Props} [props] @param {Child[]} children
 */
export const h = (tag, props = {}, ...children) =>
  build(document.createElement(tag), props, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Props} [props] @param {Child[]} children
 */
export const svg = (tag, props = {}, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), props, children);

/**
 * Replaces an element's contents without losing the keyboard's place: focus returns to the control
 * with the same `data-key`, or else waits on the element itself.
 * @param {HTMLElement | SVGElement} element @param {Child[]} children
 */
export const fill = (element, ...children) => redraw(element, () => children);

/**
 * A `fill` whose contents reuse a control. Building them takes it out of the page, and so takes its focus.
 * @param {HTMLElement | SVGElement} element @param {() => Child[]} contents
 */
export function redraw(element, contents) {
  const focused = document.activeElement;
  const inside = focused && focused !== element && element.contains(focused);
  element.replaceChildren(...nodes(contents()));
  if (!inside) return;
  const key = CSS.escape(focused.getAttribute('data-key') ?? '');
  const twin = focused.isConnected ? focused : element.querySelector(`[data-key="${key}"]:not(:disabled)`);
  if (!twin) element.tabIndex = -1;
  (twin instanceof HTMLElement ? twin : element).focus({ preventScroll: true });
}

/** One of the page's fixed elements. @param {string} selector */
export const fixture = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** A link to hand on, which keeps the path that a proxy serves the page under. @param {string} fragment */
export const fullLink = (fragment) => `${location.origin}${location.pathname}${fragment}`;

/** Has the browser save a file. @param {string} name @param {Blob} contents */
export function saveFile(name, contents) {
  const href = URL.createObjectURL(contents);
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const prefersStillness = () => matchMedia('(prefers-reduced-motion: reduce)').matches;
