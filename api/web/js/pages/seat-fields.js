// Who is to sit where in a new game.

import { BOTS } from '../api/games.js';
import { field, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';

/** @param {number} seat */
function seatField(seat) {
  const bots = Object.entries(BOTS);
  const who = select([['open', 'Anyone who joins'], ['reserved', 'Reserved for a player'], ...bots]);
  const id = h('input', { required: true, spellcheck: 'false' });
  const reservation = field(`Player id for seat ${seat}`, id, 'Players find their id under Settings.');
  return { seat, who, id, reservation, element: h('div', { class: 'stack' }, field(`Seat ${seat}`, who), reservation) };
}

/** @param {number} most The most seats that the title takes. */
export function seatFields(most) {
  const fields = Array.from({ length: most }, (_, seat) => seatField(seat));
  let inUse = fields;
  return {
    elements: fields.map(({ element }) => element),

    /** @param {number} seats @param {boolean} hostPlays */
    arrange(seats, hostPlays) {
      inUse = fields.slice(hostPlays ? 1 : 0, seats);
      for (const it of fields) {
        it.element.hidden = !inUse.includes(it);
        it.reservation.hidden = it.id.disabled = it.element.hidden || it.who.value !== 'reserved';
      }
    },

    read: () => ({
      bots: inUse.map(({ who }) => who.value).filter((value) => value in BOTS),
      reserved: inUse.filter(({ id }) => !id.disabled).map(({ seat, id }) => ({ seat, player: id.value.trim() })),
    }),
  };
}
