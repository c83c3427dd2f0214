// The page that a player was on before they went to sign in.

const KEY = 'fogwood.return';

/** @param {string} fragment */
export const isSignInPage = (fragment) => /^#\/(sign-in|recover)(\?|$)/.test(fragment);

/** Notes the page to come back to, in a way that outlasts a reload. @param {string} fragment */
export function returnTo(fragment) {
  try {
    sessionStorage.setItem(KEY, fragment);
  } catch {
    // With storage forbidden, signing in leads to the lobby.
  }
}

function wayBack() {
  try {
    return sessionStorage.getItem(KEY) || '#/';
  } catch {
    return '#/';
  }
}

export function goBack() {
  location.replace(wayBack());
  returnTo('');
}

/** Where a newcomer gives their name. An app's request takes one too, and must not be lost. */
export const wayToRegister = () => (/^#\/(authorize|device)\b/.test(wayBack()) ? wayBack() : '#/');
