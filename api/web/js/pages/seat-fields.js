// Who is to sit where in a new game.

import { BOTS } from '../api/games.js';
import { me } from '../api/session.js';
import { field, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { showFault } from '../ui/forms.js';

export const PLAYER_ID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** @param {number} seat */
function seatField(seat) {
  const bots = Object.entries(BOTS);
  const who = select([['open', 'Anyone who joins'], ['reserved', 'Reserved for a player'], ...bots]);
  const id = h('input', { required: true, spellcheck: 'false', autocapitalize: 'off', 'data-about': 'unknown_player' });
  const reservation = field(`Player id for seat ${seat}`, id, 'Players find their id under Settings.');
  return { seat, who, id, reservation, element: h('div', { class: 'stack' }, field(`Seat ${seat}`, who), reservation) };
}

/** @param {number} most The most seats that the title takes. */
export function seatFields(most) {
  const fields = Array.from({ length: most }, (_, seat) => seatField(seat));
  let [inUse, hostSeated] = [fields, true];
  return {
    elements: fields.map(({ element }) => element),

    /** @param {number} seats @param {boolean} hostPlays */
    arrange(seats, hostPlays) {
      [inUse, hostSeated] = [fields.slice(hostPlays ? 1 : 0, seats), hostPlays];
      for (const it of fields) {
        it.element.hidden = !inUse.includes(it);
        it.reservation.hidden = it.id.disabled = it.element.hidden || it.who.value !== 'reserved';
      }
    },

    /** Whether each reservation could be right. The first that cannot says why. */
    check() {
      const seated = new Set(hostSeated ? [me()?.id] : []);
      for (const { id } of inUse.filter(({ id }) => !id.disabled)) {
        const player = id.value.trim().toLowerCase();
        const fault = PLAYER_ID.test(player)
          ? seated.has(player) && 'That player already has a seat.'
          : 'That is not a player id. Ask for theirs, or leave the seat open and send them the invite link.';
        if (fault) return (showFault(id, fault), false);
        seated.add(player);
      }
      return true;
    },

    reserved: () => inUse.filter(({ id }) => !id.disabled).map(({ seat, id }) => ({ seat, player: id.value.trim() })),

    /** A new game's `bots` take its last free seats. Those before an open seat must be seated afterwards. */
    bots() {
      const lastOpen = inUse.findLast(({ who }) => who.value === 'open')?.seat ?? -1;
      const bots = inUse.filter(({ who }) => who.value in BOTS).map(({ seat, who }) => ({ seat, bot: who.value }));
      return { last: bots.filter(({ seat }) => seat > lastOpen).map(({ bot }) => bot), others: bots.filter(({ seat }) => seat < lastOpen) };
    },
  };
}
