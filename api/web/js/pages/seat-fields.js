// Who is to sit where in a new game.

import { BOTS } from '../api/games.js';
import { Problem, randomHex } from '../api/http.js';
import { PLAYER_ID, bareHandle, findByHandle } from '../api/players.js';
import { coalesced } from '../api/refresh.js';
import { me } from '../api/session.js';
import { field, select } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { VERBATIM, showFault } from '../ui/forms.js';

/** @import { Player } from '../types.js' */

export const NO_SUCH_HANDLE = 'Nobody has that handle. Ask for theirs, or leave the seat open and send them the invite link.';
export const BLOCKED = 'One of you has blocked the other, so you cannot invite this player.';

/** @param {Player & {kind?: string}} player */
const optionOf = ({ id, name, kind }) => h('option', { value: id }, kind === 'bot' ? `${name} (bot)` : name);

/** Suggests the handles that start with what is typed. @param {HTMLInputElement} input */
export function suggestions(input) {
  const list = h('datalist', { id: `handles-${randomHex()}` });
  input.setAttribute('list', list.id);
  input.addEventListener('input', coalesced(async () => {
    const found = await findByHandle(input.value).catch(() => []);
    const at = input.value.trim().startsWith('@') ? '@' : '';
    fill(list, found.filter(({ id }) => id !== me()?.id).map(({ handle, name, kind }) => optionOf({ id: at + handle, name, kind })));
  }));
  return list;
}

/** @param {number} seat @param {Player | undefined} challenged */
function seatField(seat, challenged) {
  const who = select([['open', 'Anyone who joins'], ['reserved', 'Reserved for a player'], ...Object.entries(BOTS)]);
  if (challenged) who.add(optionOf(challenged), 1);
  if (challenged && seat === 1) who.value = challenged.id;
  const typed = h('input', { ...VERBATIM, required: true, autocomplete: 'off' });
  const reservation = field(`Handle or player id for seat ${seat}`, typed, 'A guest has no handle, and finds their id under Settings.');
  return { seat, who, typed, reservation, element: h('div', { class: 'stack' }, field(`Seat ${seat}`, who), reservation, suggestions(typed)) };
}

/** @param {ReturnType<typeof seatField>} seat */
const isReserved = ({ who, typed }) => !typed.disabled || PLAYER_ID.test(who.value);

/** The id of the player whom a handle or an id names. @param {string} text */
export async function idOf(text) {
  const wanted = bareHandle(text);
  return PLAYER_ID.test(wanted) ? wanted : (await findByHandle(wanted)).find(({ handle }) => handle === wanted)?.id;
}

/** @param {number} most The most seats that the title takes. @param {Player} [challenged] Gets seat 1. */
export function seatFields(most, challenged) {
  const fields = Array.from({ length: most }, (_, seat) => seatField(seat, challenged));
  let [inUse, hostSeated] = [fields, true];
  /** As `check` last found them. @type {{seat: number, player: string, control: HTMLElement}[]} */
  let reservations = [];
  return {
    elements: fields.map(({ element }) => element),

    /** @param {Player[]} opponents */
    offer(opponents) {
      const others = opponents.filter(({ id }) => id !== challenged?.id);
      if (others.length > 0) for (const { who } of fields) who.append(h('optgroup', { label: 'Recent opponents' }, others.map(optionOf)));
    },

    /** @param {number} seats @param {boolean} hostPlays */
    arrange(seats, hostPlays) {
      [inUse, hostSeated] = [fields.slice(hostPlays ? 1 : 0, seats), hostPlays];
      for (const it of fields) {
        it.element.hidden = !inUse.includes(it);
        it.reservation.hidden = it.typed.disabled = it.element.hidden || it.who.value !== 'reserved';
      }
    },

    anyReserved: () => inUse.some(isReserved),

    /** Finds the player of each reservation. The first that cannot be right says why. */
    async check() {
      reservations = [];
      for (const { seat, who, typed } of inUse.filter(isReserved)) {
        const control = typed.disabled ? who : typed;
        const player = await idOf(control.value);
        if (!player) return (showFault(control, NO_SUCH_HANDLE), false);
        const seated = (hostSeated && player === me()?.id) || reservations.some((it) => it.player === player);
        if (seated) return (showFault(control, 'That player already has a seat.'), false);
        reservations.push({ seat, player, control });
      }
      return true;
    },

    reserved: () => reservations.map(({ seat, player }) => ({ seat, player })),

    /** Shows the server's refusal of a reservation beside it, and throws any other error. @param {unknown} error */
    blame(error) {
      const refused = error instanceof Problem && reservations.find(({ player }) => error.message.includes(player));
      if (!refused) throw error;
      showFault(refused.control, error.code === 'blocked' ? BLOCKED : error);
    },

    /** A new game's `bots` take its last free seats. Those before an open seat must be seated afterwards. */
    bots() {
      const lastOpen = inUse.findLast(({ who }) => who.value === 'open')?.seat ?? -1;
      const bots = inUse.filter(({ who }) => who.value in BOTS).map(({ seat, who }) => ({ seat, bot: who.value }));
      return { last: bots.filter(({ seat }) => seat > lastOpen).map(({ bot }) => bot), others: bots.filter(({ seat }) => seat < lastOpen) };
    },
  };
}
