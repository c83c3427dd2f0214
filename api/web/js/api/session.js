// Who is signed in. The token is kept in local storage, and so is shared by this browser's windows.

/** @import { Player } from '../types.js' */

/** @typedef {{player: Player, token: string} | null} Session */

const KEY = 'fogwood.session';

/** @returns {Session} */
function restore() {
  try {
    const kept = JSON.parse(localStorage.getItem(KEY) ?? 'null');
    return kept?.token && kept.player ? kept : null;
  } catch {
    return null;
  }
}

let session = restore();

/**
 * Fires `change` when the token changes, and `rename` when only the name does. After `change` comes
 * `elsewhere` if another window made it, or `revoked` if the server refused the token. `banned` leaves the
 * token in place, since it works again if the ban is lifted.
 */
export const sessionEvents = new EventTarget();

export const me = () => session?.player ?? null;
export const token = () => session?.token ?? null;

/** @param {Session} next @param {'elsewhere' | 'revoked'} [cause] */
function adopt(next, cause) {
  const before = session;
  session = next;
  if (before?.token !== next?.token) {
    sessionEvents.dispatchEvent(new Event('change'));
    if (cause) sessionEvents.dispatchEvent(new Event(cause));
  } else if (before?.player.name !== next?.player.name) {
    sessionEvents.dispatchEvent(new Event('rename'));
  }
}

/** @param {Session} given @param {'revoked'} [cause] */
export function setSession(given, cause) {
  // Only these are stored, so that every release can read what any other wrote.
  const next = given && { player: { id: given.player.id, name: given.player.name }, token: given.token };
  try {
    localStorage.setItem(KEY, JSON.stringify(next));
  } catch {
    // With storage forbidden, the session lasts as long as the tab.
  }
  adopt(next, cause);
}

/** Keeps a player's name as the server gave it, if they are still the one signed in. @param {Player} player */
export function updatePlayer(player) {
  if (session?.player.id === player.id && session.player.name !== player.name) setSession({ ...session, player });
}

addEventListener('storage', ({ key }) => {
  if (key === KEY || key === null) adopt(restore(), 'elsewhere');
});
