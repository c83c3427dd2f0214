// Settings: a panel for each thing that this device's token may change.

import { get } from '../../api/http.js';
import { me, updatePlayer } from '../../api/session.js';
import { column, panel } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { signOutButton } from '../sign-in/leaving.js';
import { accountPanel } from './account.js';
import { appsPanel } from './apps.js';
import { blocksPanel } from './blocks.js';
import { dataPanel } from './data.js';
import { namePanel } from './name.js';
import { scopeList } from './scopes.js';
import { tokensPanel } from './tokens.js';
import { webhooksPanel } from './webhooks.js';

/** @import { Me, Visit } from '../../types.js' */

/** @param {Me} player */
const limitedPanel = ({ name, scopes }) => panel('A limited token',
  h('p', {}, 'This device plays as ', h('bdi', { class: 'strong' }, name), ' with a token that allows only this:'),
  scopeList(scopes),
  h('p', {}, 'To change the account, sign in with its password or with a sign-in link.'),
  h('div', { class: 'row' }, h('a', { class: 'button primary', href: '#/sign-in' }, 'Sign in'), signOutButton()));

/** @param {Visit} visit */
export async function settingsPage({ root, signal }) {
  if (!me()) return location.replace('#/sign-in');
  const player = await get('/v1/me');
  updatePlayer(player);
  /** Lets one panel tell another that its list is out of date. */
  const changes = new EventTarget();
  const webhooks = player.scopes.includes('notices') && webhooksPanel(changes);
  const panels = player.scopes.includes('account')
    ? [namePanel(player, signal), accountPanel(player), tokensPanel(player), appsPanel(changes), webhooks, blocksPanel(), dataPanel()]
    : [limitedPanel(player), webhooks];
  return fill(root, column('Settings', await Promise.all(panels)));
}
