// Table talk: a panel in the waiting room, and a button with a dialog at the table.

import { followTalk } from '../api/talk.js';
import { me } from '../api/session.js';
import { seatMark } from '../ui/art.js';
import { button } from '../ui/controls.js';
import { fill, h, svg } from '../ui/dom.js';
import { confirmed, dialog, explain } from '../ui/feedback.js';
import { form } from '../ui/forms.js';
import { count, dated } from '../ui/words.js';

/** @import { Game, Message } from '../types.js' */

const LONGEST = 1000;
const COUNT_FROM = 900;
/** A reader who is this near the end is following the talk. */
const NEAR_END_PX = 40;

/** @param {Game} game @param {Message} message */
function authorOf(game, { player }) {
  const seated = game.players.find(({ id }) => id === player);
  const name = player === me()?.id ? 'You' : (seated?.name ?? (player === game.host ? 'The host' : 'A former player'));
  return { name, seat: seated?.seat };
}

/** Who wrote a message. @param {Game} game @param {Message} message */
export function byline(game, message) {
  const { name, seat } = authorOf(game, message);
  return h('b', { class: 'author' }, seat !== undefined && seatMark(seat), h('bdi', {}, name));
}

/** @param {(text: string) => Promise<void>} say */
function composer(say) {
  const box = h('textarea', { rows: 2, dir: 'auto', enterkeyhint: 'send', placeholder: 'Say something', 'aria-label': 'Message' });
  const counter = h('small', { class: 'counter', role: 'status' });
  // The server counts code points, which `maxlength` does not.
  const length = () => [...box.value.trim()].length;
  function recount() {
    const left = LONGEST - length();
    counter.textContent = length() < COUNT_FROM ? '' : `${count(Math.abs(left), 'character')} ${left < 0 ? 'too many' : 'left'}`;
    counter.classList.toggle('refused', left < 0);
  }
  async function submit() {
    const typed = box.value;
    if (length() > LONGEST) throw new Error('A message can have at most 1,000 characters.');
    if (length() > 0) await say(typed.trim());
    // What was typed while the message was on its way is kept.
    if (box.value.startsWith(typed)) box.value = box.value.slice(typed.length);
    recount();
  }
  const element = form({ class: 'composer', oninput: recount }, submit, box, h('button', { class: 'primary' }, 'Send'), counter);
  box.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    element.requestSubmit();
  });
  return { element, box };
}

/** @param {Game} first @param {AbortSignal} signal */
export function createTalk(first, signal) {
  let game = first;
  const talk = followTalk(() => game, signal, draw);
  const [list, note] = [h('ol'), h('p', { class: 'muted' }, 'Loading…')];
  const scroller = h('div', { class: 'messages', role: 'log', tabindex: 0, 'aria-label': 'Messages' }, list);
  const writing = composer(async (text) => {
    await talk.say(text);
    scroller.scrollTop = scroller.scrollHeight;
  });
  const element = h('div', { class: 'talk' }, note, scroller, writing.element);
  const badge = h('b', { class: 'badge', hidden: true });
  const opener = h('button', { class: 'talk-button', 'data-key': 'talk', 'aria-label': 'Talk', title: 'Talk', 'aria-haspopup': 'dialog', onclick: open },
    svg('svg', { viewBox: '0 0 24 24', 'aria-hidden': true }, svg('path', { d: 'M5 4h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-8l-5 4v-4H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z' })), badge);
  const announcer = h('span', { class: 'spoken', 'aria-live': 'polite' });
  /** @type {Map<number, HTMLElement>} */
  const items = new Map();

  const sightings = new IntersectionObserver((entries) => {
    const ids = entries.filter((entry) => entry.isIntersecting).map(({ target }) => Number(target.getAttribute('data-id')));
    if (!document.hidden) talk.markSeen(Math.max(0, ...ids));
  }, { threshold: 0.25 });
  signal.addEventListener('abort', () => sightings.disconnect());
  document.addEventListener('visibilitychange', () => {
    // Observing afresh reports what came into view while the window was hidden.
    sightings.disconnect();
    for (const item of items.values()) sightings.observe(item);
  }, { signal });

  /** @param {Message} message */
  function itemOf(message) {
    const own = message.player === me()?.id;
    const erase = async () => (await confirmed('Delete', 'Nobody will be able to read this message.')) && talk.erase(message);
    return h('li', { class: [own && 'own'], 'data-id': message.id },
      h('div', {}, byline(game, message), ' ', h('small', {}, dated(message.at)), h('p', { class: 'said', dir: 'auto' }, message.text)),
      (own || game.host === me()?.id) && button('Delete', erase, { class: 'quiet' }));
  }

  /** Scrolls to the first message that is unread, or else to the end. */
  function showUnread() {
    scroller.scrollTop = items.get(talk.unread()[0]?.id ?? 0)?.offsetTop ?? scroller.scrollHeight;
  }

  /** Messages that stay are left in place, so that a screen reader does not repeat them. */
  function drawList() {
    const [wasEmpty, atEnd] = [items.size === 0, scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX];
    const ids = new Set(talk.messages.map(({ id }) => id));
    for (const [id, item] of items) {
      if (ids.has(id)) continue;
      if (item.contains(document.activeElement)) writing.box.focus();
      sightings.unobserve(item);
      item.remove();
      items.delete(id);
    }
    const before = items.size;
    talk.messages.forEach((message, i) => {
      if (items.has(message.id)) return;
      const item = list.insertBefore(itemOf(message), list.children[i] ?? null);
      items.set(message.id, item);
      sightings.observe(item);
    });
    scroller.hidden = items.size === 0;
    if (items.size > before && (wasEmpty || atEnd)) showUnread();
  }

  function draw() {
    drawList();
    const unread = talk.unread();
    note.hidden = items.size > 0;
    note.textContent = talk.loaded ? 'Nothing has been said yet. Only the players and the host can read this.' : `The messages did not load. ${explain(talk.failure)}`;
    badge.hidden = unread.length === 0;
    fill(badge, unread.length);
    opener.ariaLabel = unread.length > 0 ? `Talk, ${unread.length} unread` : 'Talk';
    const latest = element.isConnected ? undefined : unread.at(-1);
    const news = latest ? `${count(unread.length, 'unread message')}, the latest from ${authorOf(game, latest).name}.` : '';
    if (announcer.textContent !== news) announcer.textContent = news;
  }

  function open() {
    dialog('Table talk', element);
    showUnread();
    // On a touch screen, the keyboard would cover the messages.
    if (matchMedia('(hover: hover)').matches) writing.box.focus();
  }

  return {
    element,
    opener: [opener, announcer],
    messages: () => talk.messages,
    /** @param {Game} now */
    show(now) {
      game = now;
    },
  };
}
