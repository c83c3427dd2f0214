// The one place that says what is wanted now, with the buttons beside it.

import { fill, h } from '../ui/dom.js';

/** @import { Pending } from './decision.js' */
/** @import { Ask, Child } from '../types.js' */

/** @param {Pending} pending */
function progress({ retrying, pressed }) {
  if (pressed) return `Nothing else can be chosen until this is played.${retrying ? ' The server is not answering.' : ''}`;
  return retrying ? 'The server is not answering. This move will be played as soon as it does.' : 'Waiting for the server to store it.';
}

/** @param {{onConfirm(): void, onClear(): void}} page */
export function createPrompt({ onConfirm, onClear }) {
  const [heading, detail] = [h('h2', { class: 'status' }), h('p', { class: 'detail', id: 'prompt-detail' })];
  const [clock, options] = [h('span', { class: 'clock' }), h('div', { class: 'options' })];
  // These two never move or leave, and `aria-disabled` lets them keep the focus.
  const clear = h('button', { class: 'clear', 'data-key': 'clear', onclick: onClear }, 'Clear');
  const confirm = h('button', { class: 'confirm', 'data-key': 'confirm', 'aria-describedby': 'prompt-detail', onclick: onConfirm });
  const element = h('section', { class: 'prompt', 'aria-label': 'Prompt' },
    h('div', { class: 'words', role: 'status' }, heading, detail), clock, h('div', { class: 'buttons' }, options, clear, confirm));

  /** Leaves unchanged words alone, so that a screen reader does not repeat them. @param {HTMLElement} place @param {Child} words */
  function say(place, words) {
    const next = h('span', {}, words);
    if (!place.firstChild?.isEqualNode(next)) place.replaceChildren(next);
  }

  return {
    element,
    confirm,
    /**
     * @param {Ask} ask
     * @param {{phase: string, playing: boolean, drafted: boolean, pending?: Pending, refusal?: string, time: Child}} now
     */
    show({ move, ...ask }, { phase, playing, drafted, pending, refusal, time }) {
      const ready = pending ? undefined : move;
      element.dataset.phase = phase;
      say(heading, pending ? `Sending: ${pending.move.name}` : (move?.name ?? ask.heading));
      say(detail, pending ? progress(pending) : refusal ? h('strong', { class: 'refused' }, refusal) : ask.detail);
      fill(clock, time);
      fill(options, ask.buttons, ask.orderButton);
      clear.hidden = confirm.hidden = !playing;
      clear.ariaDisabled = String(!drafted || Boolean(pending));
      confirm.ariaDisabled = String(!ready);
      confirm.textContent = pending ? 'Sending…' : (move?.verb ?? 'Confirm');
      confirm.dataset.move = JSON.stringify(ready?.orders ? [ready.actions, ready.orders] : (ready?.actions ?? []));
      confirm.classList.toggle('primary', Boolean(ready && !ready.grave));
      confirm.classList.toggle('danger', Boolean(ready?.grave));
    },
  };
}
