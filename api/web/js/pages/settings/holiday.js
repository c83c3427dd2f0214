// Stopping a player's clocks while they are away.

import { get, send, serverNow } from '../../api/http.js';
import { button, field, folded, panel } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { toast } from '../../ui/feedback.js';
import { form } from '../../ui/forms.js';
import { count, dated } from '../../ui/words.js';

/** @import { Schemas } from '../../types.js' */

/** The day of a moment in the browser's time zone, as a date field has it. @param {number} ms */
const dayOf = (ms) => new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** The last day that is over by a moment. @param {number} ms */
const dayBefore = (ms) => dayOf(new Date(ms).setHours(0, 0, 0, 0) - 1);

/** The midnight that ends a day. @param {string} day */
const endOf = (day) => new Date(new Date(`${day}T12:00`).setHours(24, 0, 0, 0));

/** @param {number} seconds */
function allowance(seconds) {
  const [days, hours] = [Math.floor(seconds / 86_400), Math.floor(seconds / 3600) % 24];
  return [days > 0 && count(days, 'day'), hours > 0 && count(hours, 'hour')].filter(Boolean).join(' and ') || 'no time';
}

export async function holidayPanel() {
  const body = h('div', { class: 'stack' });

  /** @param {Schemas['Holiday']} holiday */
  function dateForm({ until, remaining_seconds }) {
    const back = until ? Date.parse(until) : serverNow();
    const [min, max] = [dayOf(serverNow()), dayBefore(back + remaining_seconds * 1000)];
    if (max < min) return h('p', { class: 'muted' }, 'That is too little for another day. Each holiday’s time comes back after a year.');
    const day = h('input', { type: 'date', required: true, min, max, value: until && dayBefore(back), 'data-about': 'until' });
    async function submit() {
      draw(await send('put', '/v1/me/holiday', {}, { until: endOf(day.value).toISOString() }));
      toast('Enjoy your holiday.');
    }
    const element = form({ class: 'row inline' }, submit,
      field('Last day away', day), h('button', { 'data-key': 'switch' }, until ? 'Change the day' : 'Go on holiday'));
    return until ? folded('Change your last day', element) : element;
  }

  /** @param {Schemas['Holiday']} holiday */
  function draw(holiday) {
    const { until, remaining_seconds } = holiday;
    fill(body,
      until && h('div', { class: 'row spread' },
        h('p', { class: 'about strong' }, `You are on holiday. Your clocks start again on ${dated(until)}.`),
        button('Come back now', end, { class: 'primary', 'data-key': 'switch' })),
      h('p', {}, 'You have ', h('b', {}, allowance(remaining_seconds)), ' of holiday left', until && ' after this one', '.'),
      dateForm(holiday));
  }

  async function end() {
    await send('delete', '/v1/me/holiday');
    draw(await get('/v1/me/holiday'));
    toast('Welcome back. Your clocks are running.');
  }

  draw(await get('/v1/me/holiday'));
  return panel('Holiday',
    h('p', { class: 'muted' }, 'Stop your clocks from now, in every game that allows holidays. You can still move, and your opponents see when you are back.'),
    body);
}
