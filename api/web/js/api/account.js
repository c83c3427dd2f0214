// The signed-in player's own name and token.

import { Problem, TOKEN_HEADER, get, send } from './http.js';
import { me, setSession, token, updatePlayer } from './session.js';

/** @import { Player } from '../types.js' */

/** Learns of a name that was changed on another device. A failure leaves the name as it was. */
export async function refreshName() {
  const before = me();
  const player = before && (await get('/v1/me').catch(() => null));
  // A rename in the meantime is newer than this answer.
  if (player && me() === before) updatePlayer(player);
}

let signingOut = false;

/** While this is so, a refusal of the token is expected. */
export const isSigningOut = () => signingOut;

/** @template Result @param {() => Promise<Result>} task It may end the session's token. */
async function endingToken(task) {
  signingOut = true;
  try {
    return await task();
  } finally {
    signingOut = false;
  }
}

/** Any token can revoke itself. One that the server refuses can only be forgotten. @param {string | null} secret */
async function revoke(secret) {
  if (!secret) return;
  try {
    const { token_id } = await get('/v1/me', {}, { [TOKEN_HEADER]: secret });
    await send('delete', '/v1/me/tokens/{token_id}', { token_id }, undefined, { token: secret });
  } catch (error) {
    if (!(error instanceof Problem && ['unauthorized', 'banned'].includes(error.code))) throw error;
  }
}

/** Revokes this device's token, and then forgets it. If the server cannot be told, it rejects and forgets nothing. */
export async function signOut() {
  await endingToken(() => revoke(token()));
  setSession(null);
}

/**
 * Signs in with the token that `obtain` makes, and revokes the one that it replaces.
 * @template {Player & {token: string}} Made
 * @param {() => Promise<Made>} obtain
 */
export async function signInWith(obtain) {
  const replaced = token();
  const made = await endingToken(obtain);
  setSession({ player: made, token: made.token });
  // The new token must not be lost to a failure here. The old one stays listed under its owner's Settings.
  revoke(replaced).catch(() => {});
  return made;
}

export async function deleteAccount() {
  await endingToken(() => send('delete', '/v1/me'));
  setSession(null);
}
