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
import { holidayPanel } from './holiday.js';
import { mailPanel } from './mail.js';
import { namePanel } from './name.js';
import { pushPanel } from './push.js';
import { scopeList } from './scopes.js';
import { tokensPanel } from './tokens.js';
import { webhooksPanel } from './webhooks.js';

/** @import { Me, Scope, Visit } from '../../types.js' */

/** @param {Me} player */
const limitedPanel = ({ name, scopes }) => panel('A limited token',
  h('p', {}, 'This device plays as ', h('bdi', { class: 'strong' }, name), ' with a token that allows only this:'),
  scopeList(scopes),
  h('p', {}, 'To change the account, sign in with its password or with a sign-in link.'),
  h('div', { class: 'row' }, h('a', { class: 'button primary', href: '#/sign-in' }, 'Sign in'), signOutButton()));

/** @param {Visit} visit */
export async function settingsPage({ root, signal }) {
  if (!me()) return location.replace('#/sign-in');
  const [player, server] = await Promise.all([get('/v1/me'), get('/v1/server')]);
  updatePlayer(player);
  /** Lets one panel tell another that its list is out of date. */
  const changes = new EventTarget();
  /** @param {Scope} scope */
  const may = (scope) => player.scopes.includes(scope);
  const push = may('notices') && pushPanel(signal);
  const holiday = may('read') && may('play') && holidayPanel();
  const webhooks = may('notices') && webhooksPanel(changes);
  const panels = may('account')
    ? [namePanel(player, signal), push, server.mail && mailPanel(player, changes, signal), holiday,
      accountPanel(player, changes), tokensPanel(player), appsPanel(changes), webhooks, blocksPanel(), dataPanel()]
    : [limitedPanel(player), push, holiday, webhooks];
  return fill(root, column('Settings', await Promise.all(panels)));
}
