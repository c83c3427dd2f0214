// The players whom a player has blocked.

import { get, send } from '../../api/http.js';
import { button, panel } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { playerLine } from '../../ui/people.js';

export async function blocksPanel() {
  const body = h('div');

  async function draw() {
    const { blocks } = await get('/v1/me/blocks');
    fill(body, blocks.length === 0
      ? h('p', { class: 'muted' }, 'Nobody. You can block a player from their profile.')
      : h('ul', { class: 'lines' }, blocks.map(({ player }) =>
        playerLine(player, button('Unblock', () => unblock(player.id), { 'data-key': `unblock-${player.id}` })))));
  }

  /** @param {string} player */
  async function unblock(player) {
    await send('delete', '/v1/me/blocks/{player}', { player });
    await draw();
  }

  await draw();
  return panel('Blocked players', body);
}
