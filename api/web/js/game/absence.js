// Opponents who are away: on holiday, slow, or gone for good.

import { nameOf } from '../api/games.js';
import { send, serverNow } from '../api/http.js';
import { button } from '../ui/controls.js';
import { confirmed, toast } from '../ui/feedback.js';
import { dated, listed } from '../ui/words.js';

/** @import { Game, Schemas } from '../types.js' */

/** The server's clock is known here only to a second or two. */
const LEEWAY_MS = 3000;

/** @param {string | undefined} time */
const hasCome = (time) => time !== undefined && Date.parse(time) <= serverNow() + LEEWAY_MS;

/** The other people whom the game waits on. @param {Game} game */
const awaited = (game) => game.players.filter(({ seat, id }) => id && seat !== game.you && game.waiting_on.includes(seat));

/** @param {Schemas['SeatedPlayer']} player @param {number | null} you */
export const holidayOf = ({ seat, name, holiday_until }, you) =>
  holiday_until && `${seat === you ? 'You are' : `${name} is`} on holiday until ${dated(holiday_until)}.`;

/** What the viewer should know as they wait. @param {Game} game */
export function whileWaiting(game) {
  if (hasCome(game.claim_at)) return 'Nothing has been played for 30 days. You can use Claim to have the absent player resign.';
  return game.players.flatMap((player) => holidayOf(player, game.you) || []).join(' ');
}

/** @param {Game} game @param {() => unknown} refresh Neither a nudge nor a refusal logs an event. */
export function absenceButtons(game, refresh) {
  const { id } = game;
  const names = listed(awaited(game).map(({ seat }) => nameOf(game, seat)));
  async function nudge() {
    await send('post', '/v1/games/{id}/nudge', { id }).finally(refresh);
    toast(`You nudged ${names}. You can do that once a day.`);
  }
  const claim = async () =>
    (await confirmed('Claim', `The game is waiting for ${names}. Whoever has been silent for 30 days resigns, and the story says that you claimed it. This cannot be undone.`))
    && send('post', '/v1/games/{id}/claim', { id }).finally(refresh);
  return [
    hasCome(game.claim_at) && button('Claim', claim),
    hasCome(game.nudge_at) && button('Nudge', nudge, { title: `Remind ${names} that the game is waiting` }),
  ];
}
