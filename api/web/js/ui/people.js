// How a player is shown, wherever they are named.

import { h } from './dom.js';

/** @import { Child, Props } from './dom.js' */

/** @param {{id: string}} player */
export const profileLink = ({ id }) => `#/players/${id}`;

/** Marks a registered program. A built-in bot has no id, and its name says what it is. @param {{id: string | null, kind?: string} | undefined} player */
export const botMark = (player) => (player?.id && player.kind === 'bot' ? [' ', h('span', { class: 'bot-mark' }, 'bot')] : []);

/** A link to a player's profile, or plain contents if there is none. @param {{id: string | null} | undefined} player @param {Props} props @param {Child[]} children */
export function toProfile(player, props, ...children) {
  if (!player?.id) return h('span', props, ...children);
  return h('a', { ...props, class: ['person', props.class], href: profileLink({ id: player.id }) }, ...children);
}

/** A line in a list of players. @param {{id: string, name: string, kind: string, handle?: string | null}} player @param {Child} action */
export const playerLine = (player, action) => h('li', { class: 'row' },
  toProfile(player, { class: 'about', 'data-key': player.id },
    h('span', {}, h('bdi', {}, player.name), botMark(player)), player.handle && h('small', {}, `@${player.handle}`)),
  action);

/** @param {{id: string}} player @param {Props} [props] */
export const challengeLink = ({ id }, props = {}) =>
  h('a', { class: 'button', href: `#/new?opponent=${id}`, 'data-key': `challenge-${id}`, ...props }, 'Challenge');
