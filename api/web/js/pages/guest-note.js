// Tells a guest how to keep their games.

import { get } from '../api/http.js';
import { fill, h } from '../ui/dom.js';

/** Empty for an account, and until the server has said which the player is. */
export function guestNote() {
  const element = h('div', { class: 'contents' });
  get('/v1/me').then(({ handle, kind, scopes }) => {
    if (handle || kind === 'bot' || !scopes.includes('account')) return;
    fill(element, h('div', { class: 'panel guest-note' },
      h('p', {}, 'You play as a guest. If this browser forgets you, you can lose your games. A handle and a password keep them.'),
      h('a', { class: 'button', href: '#/settings' }, 'Keep my games')));
  }, () => {});
  return element;
}
