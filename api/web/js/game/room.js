// A game that has not started: its seats, and the ways to fill and free them.

import { BOTS, gameLink } from '../api/games.js';
import { send } from '../api/http.js';
import { refreshInbox } from '../api/inbox.js';
import { me } from '../api/session.js';
import { addEntropy, joinGame, startGame } from '../api/starting.js';
import { naming } from '../pages/naming.js';
import { askAccount } from '../pages/settings/account.js';
import { stakesInFull } from '../ratings/words.js';
import { seatMark } from '../ui/art.js';
import { button, copyable, field, panel, select } from '../ui/controls.js';
import { fill, fullLink, h, redraw } from '../ui/dom.js';
import { attempt, confirmed, toast } from '../ui/feedback.js';
import { botMark, toProfile } from '../ui/people.js';
import { askWhom } from './reserve.js';
import { terms } from './terms.js';
import { rematchButton } from './tools.js';

/** @import { Frame } from './feed.js' */
/** @import { Game, GameEvent, Title } from '../types.js' */

/** Who declined a seat that is now free, in the story's words. @param {GameEvent[]} log @param {number} seat */
function declined(log, seat) {
  const last = log.findLast((event) => 'seat' in event && event.seat === seat);
  return last?.type === 'left' && last.reason === 'declined' && last.narration?.join(' ');
}

/**
 * @param {Title} title
 * @param {string | undefined} invite
 * @param {() => Promise<void>} sync
 */
export function createRoom(title, invite, sync) {
  // The talk has a place of its own, so that a redraw of the seats does not scroll it.
  const [seating, talking, rules] = [h('div', { class: 'contents' }), h('div', { class: 'contents' }), h('div', { class: 'contents' })];
  const element = h('div', { class: 'narrow' }, h('h1', {}, title.name), seating, talking, rules);
  const name = naming();
  const bot = select(Object.entries(BOTS), 'greedy');

  /** @param {Promise<unknown>} change */
  const shown = (change) => change.finally(sync).finally(refreshInbox);

  /** @param {Game} game @param {'leave' | 'bots' | 'abort' | 'reserve' | 'invite'} deed @param {object} [body] */
  const ask = ({ id }, deed, body) => shown(send('post', `/v1/games/{id}/${deed}`, { id }, body));

  /** @param {Frame} frame @param {number} seat */
  function place({ game, log }, seat) {
    const player = game.players.find((player) => player.seat === seat);
    const holder = player ?? game.invited.find((guest) => guest.seat === seat);
    const [own, hosting] = [holder && holder.id === me()?.id, game.host === me()?.id];
    const free = () => ask(game, 'leave', { seat });
    const reserve = () => askWhom(game, seat, (player) => ask(game, 'reserve', { seat, player }));
    const refusal = !holder && declined(log, seat);
    return h('li', { class: 'row' }, seatMark(seat),
      toProfile(holder, { class: 'about', 'data-key': `holder-${seat}` },
        holder ? h('span', {}, h('bdi', {}, holder.name), botMark(holder)) : h('span', { class: 'muted' }, 'Free'),
        h('small', {}, `Seat ${seat}`, own && ', you', holder?.id === game.host && ', host', holder && !player && ', invited'),
        refusal && h('small', { class: 'refused' }, refusal)),
      !holder && hosting && button('Reserve', reserve, { 'aria-label': `Reserve seat ${seat}`, 'data-key': `reserve-${seat}` }),
      own && !(hosting && game.host_plays) && button(player ? 'Leave' : 'Decline', free),
      holder && !own && hosting && button('Remove', free));
  }

  /** @param {Frame} frame */
  function controls({ game, log }) {
    const hosting = game.host === me()?.id;
    const free = game.seats - game.players.length - game.invited.length;
    const mayJoin = game.you === null && (free > 0 || game.invited.some(({ id }) => id === me()?.id));
    const join = async () => (await name.enrol()) && (!game.rated || (await askAccount())) && shown(joinGame(game, invite));
    // The bot may start the game, which is the last chance for a host who has added no entropy.
    async function addBot() {
      if (!log.some((event) => 'entropy' in event && event.caused_by === game.host)) await addEntropy(game);
      await ask(game, 'bots', { bots: [bot.value] });
    }
    const abort = async () => (await confirmed('Call off', 'The game will not be played.')) && ask(game, 'abort');
    async function renew() {
      if (!(await confirmed('Renew the link', 'The old link stops working. Everyone keeps their seat.'))) return;
      await ask(game, 'invite');
      toast('The invite link is new.');
    }
    const link = fullLink(gameLink(game, game.invite));
    return [
      mayJoin && h('form', { class: 'row inline', onsubmit: attempt(join) },
        !me() && name.element, h('button', { class: 'primary' }, 'Take a seat')),
      (hosting || game.you !== null) && free > 0 && copyable('Invite link', link),
      hosting && h('div', { class: 'row inline' },
        free > 0 && [field('Bot', bot), button('Add a bot', addBot)],
        game.players.length === game.seats &&
          button('Start the game', () => shown(startGame(game)), { class: 'primary' }),
        free > 0 && game.invite && button('Renew the link', renew),
        button('Call off', abort)),
    ];
  }

  return {
    element,
    /** @param {Frame} frame @param {HTMLElement | undefined} talk */
    show(frame, talk) {
      const { game } = frame;
      const open = game.status === 'open';
      const when = game.auto_start ? 'as soon as its seats are full' : 'when its host says so';
      redraw(seating, () => [
        panel(open ? 'Taking seats' : 'Called off',
          h('p', { class: 'muted' }, open ? `The game starts ${when}.` : 'This game never started.'),
          open && stakesInFull(game) && h('p', { class: 'stakes' }, stakesInFull(game)),
          open && h('ul', { class: 'lines' }, Array.from({ length: game.seats }, (_, seat) => place(frame, seat))),
          open ? controls(frame) : game.rematch_of && rematchButton(game))]);
      if (!talking.contains(talk ?? null)) fill(talking, talk && panel('Table talk', talk));
      fill(rules, panel('The rules in force', terms(game, title)));
    },
  };
}
