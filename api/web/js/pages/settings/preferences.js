// What a channel of notices is told of, and when: the same control for mail, push and webhooks.

import { randomHex } from '../../api/http.js';
import { field, select } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { toast } from '../../ui/feedback.js';
import { VERBATIM, form } from '../../ui/forms.js';

/** @import { Schemas } from '../../types.js' */
/** @typedef {{kinds: string[], digest: Schemas['Digest'] | null}} Preferences */

const KINDS = {
  your_turn: 'It is my turn',
  time_running_out: 'My time is running out',
  timed_out: 'My time has run out',
  message: 'Someone talks at my table',
  invited: 'I am invited to a game',
  declined: 'My invitation is declined',
  ready_to_start: 'My game is ready to start',
  game_over: 'A game is over',
};

const USUAL_HOUR = 8;

/** @param {number} hour */
const oClock = (hour) => `${String(hour).padStart(2, '0')}:00`;

/** @param {Preferences} preferences */
function inBrief({ kinds, digest }) {
  if (kinds.length === 0) return 'nothing';
  const all = Object.keys(KINDS).length;
  const when = digest ? `daily at ${oClock(digest.hour)} (${digest.time_zone})` : 'at once';
  return `${kinds.length >= all ? 'everything' : `${kinds.length} of ${all} kinds`}, ${when}`;
}

/** @param {Preferences['digest']} digest */
function timing(digest) {
  const pace = select([['once', 'Each notice at once'], ['digest', 'One digest a day']], digest ? 'digest' : 'once', { onchange: reveal });
  const hour = select(Array.from({ length: 24 }, (_, hour) => [hour, oClock(hour)]), digest?.hour ?? USUAL_HOUR);
  const zones = h('datalist', { id: `zones-${randomHex()}` });
  const zone = h('input', {
    ...VERBATIM, required: true, autocomplete: 'off', list: zones.id, 'data-about': 'digest.time_zone',
    value: digest?.time_zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
  zone.addEventListener('focus', () => zones.append(...Intl.supportedValuesOf('timeZone').map((value) => h('option', { value }))), { once: true });
  const daily = h('div', { class: 'contents' }, field('Hour', hour), field('Time zone', zone), zones);

  function reveal() {
    daily.hidden = zone.disabled = pace.value !== 'digest';
  }

  reveal();
  return {
    element: h('div', { class: 'timing' }, field('Send', pace), daily),
    read: () => (daily.hidden ? null : { hour: Number(hour.value), time_zone: zone.value.trim() }),
  };
}

/** @param {Preferences} current @param {(wishes: Preferences) => Promise<Preferences>} save It gives what the server kept. */
export function preferences(current, save) {
  const brief = h('span', {}, inBrief(current));
  const boxes = Object.entries(KINDS).map(([kind, words]) => ({ kind, words, box: h('input', { type: 'checkbox', checked: current.kinds.includes(kind) }) }));
  const when = timing(current.digest);

  async function submit() {
    const kinds = boxes.filter(({ box }) => box.checked).map(({ kind }) => kind);
    brief.textContent = inBrief(await save({ kinds, digest: when.read() }));
    toast('Your choices are saved.');
  }

  return h('details', { class: 'preferences' }, h('summary', {}, 'What is sent: ', brief),
    form({ class: 'stack' }, submit,
      h('fieldset', { class: 'scopes' }, h('legend', {}, 'Tell me when'), h('div', { class: 'kinds' }, boxes.map(({ words, box }) => field(words, box)))),
      when.element,
      h('div', { class: 'row' }, h('button', { class: 'primary' }, 'Save'))));
}
