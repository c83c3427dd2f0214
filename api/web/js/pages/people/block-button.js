// Blocking a player, and taking it back.

import { get, send } from '../../api/http.js';
import { me } from '../../api/session.js';
import { button } from '../../ui/controls.js';
import { confirmed, toast } from '../../ui/feedback.js';

const CONSEQUENCE = 'They cannot invite you, join a game that you host, or reach you with a notice or a message. Games that you are both in play on.';

/** Nothing, for a visitor who cannot block. @param {string} player @param {(blocked: boolean) => void} onState Is also told the first state. */
export async function blockButton(player, onState) {
  if (!me() || !(await get('/v1/me')).scopes.includes('account')) return null;
  let blocked = (await get('/v1/me/blocks')).blocks.some((block) => block.player.id === player);

  const element = button('Block', async () => {
    if (!blocked && !(await confirmed('Block', CONSEQUENCE))) return;
    await send(blocked ? 'delete' : 'put', '/v1/me/blocks/{player}', { player });
    blocked = !blocked;
    toast(blocked ? 'The player is blocked.' : 'The player is unblocked.');
    show();
  });

  function show() {
    element.textContent = blocked ? 'Unblock' : 'Block';
    onState(blocked);
  }

  show();
  return element;
}
