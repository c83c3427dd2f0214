// What a token may do, in a player's words.

import { h } from '../../ui/dom.js';
import { dated } from '../../ui/words.js';

/** @import { Scope } from '../../types.js' */

/** @type {Record<Scope, string>} */
export const SCOPES = {
  read: 'See your games and your inbox, your cards included',
  play: 'Join and leave games, move, resign and talk',
  host: 'Create games and run them',
  notices: 'Be told when something happens in your games',
  account: 'Change or delete your account, and make more tokens',
};

/** @param {Scope[]} scopes */
export const scopeList = (scopes) => h('ul', { class: 'bullets' }, scopes.map((scope) => h('li', {}, SCOPES[scope] ?? scope)));

/** @param {Scope[]} scopes */
export const scopeLine = (scopes) =>
  h('small', {}, `Allows ${Object.keys(SCOPES).every((scope) => scopes.some((it) => it === scope)) ? 'everything' : scopes.join(', ') || 'nothing now'}`);

/** @param {{created_at: string, last_used_at: string | null, expires_at?: string | null}} grant */
export const datesLine = ({ created_at, last_used_at, expires_at }) => h('small', {},
  `Added ${dated(created_at)} · `, last_used_at ? `Last used ${dated(last_used_at)}` : 'Not used yet', expires_at && ` · Expires ${dated(expires_at)}`);
