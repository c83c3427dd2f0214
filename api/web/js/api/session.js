// Who is signed in. The token is kept in local storage, and so is shared by this browser's tabs.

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

/** Fires `change` when someone signs in or out, or is renamed. */
export const sessionEvents = new EventTarget();

export const me = () => session?.player ?? null;
export const token = () => session?.token ?? null;

/** @param {Session} next */
export function setSession(next) {
  session = next;
  try {
    localStorage.setItem(KEY, JSON.stringify(next));
  } catch {
    // With storage forbidden, the session lasts as long as the tab.
  }
  sessionEvents.dispatchEvent(new Event('change'));
}

addEventListener('storage', ({ key }) => {
  if (key === KEY) location.reload();
});
