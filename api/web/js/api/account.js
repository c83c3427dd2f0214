// The signed-in player's own name and token.

import { get, send } from './http.js';
import { me, setSession, updatePlayer } from './session.js';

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

/** Revokes this device's token, and then forgets it. If the server cannot be told, it rejects and forgets nothing. */
export async function signOut() {
  signingOut = true;
  try {
    const own = (await get('/v1/me/tokens')).tokens.find(({ current }) => current);
    if (own) await send('delete', '/v1/me/tokens/{token_id}', { token_id: own.id });
  } catch (error) {
    if (me()) throw error;
  } finally {
    signingOut = false;
  }
  setSession(null);
}
