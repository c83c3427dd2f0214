// What signing out would cost whoever is signed in.

import { signOut } from '../../api/account.js';
import { Problem, get } from '../../api/http.js';
import { me } from '../../api/session.js';
import { button } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { confirmed, explain } from '../../ui/feedback.js';

export const COST_WHILE_BANNED = 'This device forgets you. Without a password or another device, you cannot get your games back if the ban is lifted.';

async function cost() {
  const { handle, scopes } = await get('/v1/me');
  if (!scopes.includes('account')) return 'This revokes the token, so it stops working for every program that uses it.';
  if (handle) return `You can sign in again as @${handle} with your password. If this device signed in with a link, that link stops working.`;
  const { tokens } = await get('/v1/me/tokens');
  return tokens.some(({ current, scopes, expires_at }) => !current && !expires_at && scopes.includes('account'))
    ? 'You have no password, and the link that this device signed in with stops working. To come back, you need a link from another device.'
    : 'This is your only device, and you have no password. Unless you first choose a handle and a password under Settings, you lose your games.';
}

export const signOutButton = () => button('Sign out', async () => {
  if (!(await confirmed('Sign out', await cost()))) return;
  await signOut().catch((error) => Promise.reject(new Error(`You are still signed in. ${explain(error)}`)));
  location.hash = '#/';
});

/** Nothing, for an account or for a token that no longer works. */
async function costToGuest() {
  try {
    return (await get('/v1/me')).handle ? undefined : await cost();
  } catch (error) {
    if (error instanceof Problem && error.code === 'unauthorized') return undefined;
    if (error instanceof Problem && error.code === 'banned') return COST_WHILE_BANNED;
    throw error;
  }
}

/** Whether to go on with signing in. It asks first if that would sign out someone who may have no way back. */
export async function mayReplaceSession() {
  const current = me();
  const warning = current && await costToGuest();
  return !warning || confirmed('Sign out', [h('p', {}, 'Signing in signs out ', h('bdi', { class: 'strong' }, current.name), '.'), h('p', {}, warning)]);
}
