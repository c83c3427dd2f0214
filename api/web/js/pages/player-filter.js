// Choosing a player to filter the archive by: oneself, or someone by name or id.

import { get } from '../api/http.js';
import { PLAYER_ID } from '../api/players.js';
import { me } from '../api/session.js';
import { button, field } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { botMark } from '../ui/people.js';
import { dated, listed } from '../ui/words.js';

/** @import { Player } from '../types.js' */

/** @param {string} player */
const newestGame = async (player) => (await get('/v1/games', { player, limit: 1 })).games[0];

/** Nothing, for someone with no game that the visitor may see. @param {string} id */
async function playerOf(id) {
  const own = me();
  if (own?.id === id) return own;
  const name = PLAYER_ID.test(id) && (await newestGame(id))?.players.find((player) => player.id === id)?.name;
  return name ? { id, name } : undefined;
}

/** The player that a link names, if only by their id. @param {string | undefined} id */
export const linkedPlayer = async (id) => (id ? ((await playerOf(id)) ?? { id, name: id }) : undefined);

/** Names are not unique, so each is shown with its owner's newest game. @param {Player} player @param {() => unknown} choose */
async function namesake(player, choose) {
  const { id, name } = player;
  const game = await newestGame(id);
  const company = game?.players.filter((it) => it.id !== id).map((it) => `\u2068${it.name}\u2069`) ?? [];
  return h('li', {}, h('button', { type: 'button', class: 'namesake', onclick: choose }, h('span', { class: 'about' },
    h('span', {}, h('bdi', {}, name), botMark(player), id === me()?.id && ' (you)'),
    game && h('small', {}, company.length > 0 && `With ${listed(company)} · `, dated(game.updated_at)))));
}

/** @param {string} label @param {Player | undefined} chosen @param {() => void} onChange @param {string} [ownLabel] For a button that chooses the visitor. */
export function playerFilter(label, chosen, onChange, ownLabel) {
  const own = me();
  const input = h('input', { type: 'search', placeholder: 'Anyone', maxlength: 64, autocomplete: 'off', 'data-about': 'name' });
  const mine = own && ownLabel ? button(ownLabel, () => choose(chosen?.id === own.id ? undefined : own), { class: 'toggle' }) : undefined;
  const choices = h('div', { class: 'stack player-choices', hidden: true, 'aria-live': 'polite' });

  function show() {
    input.value = chosen?.name ?? '';
    mine?.setAttribute('aria-pressed', String(chosen?.id === own?.id));
    choices.hidden = true;
  }

  /** @param {Player | undefined} player */
  function choose(player) {
    chosen = player;
    show();
    onChange();
  }

  /** Settles on the player that the field names, or asks which is meant. */
  async function search() {
    const name = input.value.trim();
    if (!name || name === chosen?.name) return choose(name ? chosen : undefined);
    const found = PLAYER_ID.test(name) ? [await playerOf(name.toLowerCase())].flatMap((it) => it ?? []) : (await get('/v1/players', { name })).players;
    if (found.length === 1) return choose(found[0]);
    const items = await Promise.all(found.map((player) => namesake(player, () => (choose(player), input.focus()))));
    choices.hidden = false;
    return fill(choices, items.length > 0
      ? [h('p', {}, 'Which player do you mean?'), h('ul', { class: 'namesakes', 'aria-label': 'Players' }, items)]
      : h('p', {}, 'Nobody called ', h('bdi', { class: 'strong' }, name), ' has a game that you can see.'));
  }

  input.addEventListener('input', () => input.value === '' && choose(undefined));
  show();
  return {
    element: h('div', { class: 'row inline' }, field(label, input), h('button', {}, 'Find'), mine),
    choices,
    search,
    chosen: () => chosen,
    isEdited: () => input.value.trim() !== (chosen?.name ?? ''),
  };
}
