// "Play from here": a new game against bots, from the position that a replay shows.

import { pageLink } from '../api/games.js';
import { send } from '../api/http.js';
import { askName } from '../pages/naming.js';
import { button } from '../ui/controls.js';
import { toast } from '../ui/feedback.js';

/** @import { Game, GameEvent, Pass } from '../types.js' */

/** @param {Game} game One that is over. @param {GameEvent[]} log @param {Pass} pass */
export function createFork(game, log, pass) {
  /** @type {{at: number, seat: number} | undefined} */
  let position;

  /** @param {number} seat @param {number} at */
  const hasLeft = (seat, at) => log.slice(0, at + 1).some((event) =>
    (event.type === 'resigned' || (event.type === 'timed_out' && event.on_timeout === 'forfeit')) && event.seat === seat);

  async function fork() {
    const chosen = position;
    if (!chosen) return toast('The game was not in play here. Go to one of its moves first.');
    if (!(await askName('Play from here'))) return undefined;
    const made = await send('post', '/v1/games/{id}/fork', pass, chosen);
    location.hash = pageLink(`/games/${made.id}`, { parent: pass.invite });
    return undefined;
  }

  const element = button('Play from here', fork, { class: 'fork', title: 'Play on against bots, with all that was hidden dealt again' });
  return {
    element,
    /** @param {number} at @param {number | undefined} mover Who was to move, if the game was in play. */
    point(at, mover) {
      const own = game.you !== null && !hasLeft(game.you, at) ? game.you : undefined;
      position = mover === undefined ? undefined : { at, seat: own ?? mover };
      element.ariaDisabled = String(!position);
    },
  };
}
