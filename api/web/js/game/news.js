// What has happened since the viewer last decided: a line for each run of one player's deeds.

import { nameOf } from '../api/games.js';
import { artistOf } from '../titles.js';
import { seatMark } from '../ui/art.js';
import { h } from '../ui/dom.js';

/** @import { Game, GameEvent, Report, Scene } from '../types.js' */

/** A player who has left the game has no last move to count from. */
const MOST_RECENT = 40;

/** Enough to fill a tall screen. */
const MOST_EARLIER = 24;

/**
 * The viewer's last run of moves by hand, and all that followed, their orders included. A spectator
 * gets about a round.
 * @param {GameEvent[]} log @param {Game} game
 */
export function recentIn(log, { you, seats, last_action_seq }) {
  /** @param {GameEvent | undefined} event */
  const own = (event) => event?.type === 'acted' && event.seat === you && event.by === 'player';
  let since = last_action_seq ?? -1;
  while (own(log[since - 1]) && !log[since - 1]?.outcomes.some(({ type }) => type === 'turn_started')) since--;
  return log.slice(Math.max(since, 0, log.length - (you === null ? 2 * seats : MOST_RECENT)));
}

/** What any title's events can tell. @param {Scene} scene @param {GameEvent} event @returns {Report[]} */
function common(scene, event) {
  if (event.type === 'resigned' && event.claimed) {
    const alarm = event.seat === scene.seat ? 'You were silent for 30 days, so another player had you resign.' : undefined;
    return [{ seat: event.seat, content: 'had to resign, after 30 days of silence', alarm }];
  }
  if (event.type === 'resigned') return [{ seat: event.seat, content: 'resigned' }];
  if (event.type !== 'timed_out') {
    return event.outcomes.flatMap((it) => (it.type === 'first_seat_settled' ? [{ seat: it.seat, content: 'got the first turn' }] : []));
  }
  const cost = event.on_timeout === 'forfeit' ? 'lost the game' : 'a bot played the turn';
  return [{ seat: event.seat, content: 'ran out of time', alarm: event.seat === scene.seat ? `You ran out of time, and ${cost}.` : undefined }];
}

/** @param {Scene} scene @param {GameEvent[]} events */
function reportsOf(scene, events) {
  const { report } = artistOf(scene.game.title);
  return events.flatMap((event) =>
    [...common(scene, event), ...event.outcomes.flatMap((outcome) => report(scene, outcome, event) || [])]
      .map((it) => ({ ...it, seq: event.seq })));
}

/** @param {Scene} scene @param {ReturnType<typeof reportsOf>} reports @param {'recent' | 'earlier'} age */
function linesOf({ game, seq: now }, reports, age) {
  /** @type {HTMLElement[]} */
  const lines = [];
  reports.forEach(({ seat, content, minor, seq }, i) => {
    if (seat === undefined) lines.push(h('li', { class: [age, 'omen'] }));
    else if (seat !== reports[i - 1]?.seat) {
      lines.push(h('li', { class: age }, seatMark(seat), h('bdi', {}, seat === game.you ? 'You' : nameOf(game, seat))));
    }
    lines.at(-1)?.append(' ', h('span', { class: ['deed', seq === now ? 'fresh' : minor && 'minor'] }, content));
  });
  return lines;
}

/** @param {Scene} scene @param {GameEvent[]} log What it has before the recent events is told too. */
export function newsOf(scene, log) {
  const earlier = reportsOf(scene, log.slice(0, scene.recent[0]?.seq).slice(-MOST_EARLIER));
  const recent = reportsOf(scene, scene.recent);
  return {
    lines: [linesOf(scene, earlier, 'earlier'), linesOf(scene, recent, 'recent')],
    alarms: recent.flatMap(({ alarm, seq }) => (alarm ? [{ id: `${seq} ${alarm}`, text: alarm }] : [])),
  };
}
