// The story of a game, with a link for every move, and beside it what was said then.

import { replayLink } from '../api/games.js';
import { h } from '../ui/dom.js';
import { dated } from '../ui/words.js';
import { byline } from './talk.js';

/** @import { Game, GameEvent, Message } from '../types.js' */

/** @param {Game} game @param {Message[]} messages @param {string} [invite] */
export function createJournal(game, messages, invite) {
  const list = h('ol');
  const scroller = h('div', { class: 'journal', role: 'group', tabindex: 0, 'aria-label': 'Moves' }, list);

  /** @param {GameEvent} event */
  const entry = ({ seq, at, narration }) => h('li', {},
    h('a', { href: replayLink(game, { seq, invite }), tabindex: -1, title: dated(at), 'aria-label': `Replay move ${seq}` }, seq),
    h('span', {}, narration?.join(' ')),
    messages.filter((message) => message.seq === seq).map((message) =>
      h('blockquote', { title: dated(message.at) }, byline(game, message), h('p', { class: 'said', dir: 'auto' }, message.text))));

  return {
    element: scroller,

    /** @param {GameEvent[]} log */
    extend(log) {
      list.append(...log.slice(list.children.length).map(entry));
    },

    /** Puts a label before an entry's words. @param {number} seq @param {HTMLElement} label */
    label: (seq, label) => list.children[seq]?.querySelector('span')?.prepend(label, ' '),

    /**
     * Marks one entry, and brings it into view.
     * @param {number} seq
     * @param {'unseen' | 'current'} mark `unseen` starts what has happened since the viewer's last move.
     */
    mark(seq, mark) {
      list.querySelector(`.${mark}`)?.classList.remove(mark);
      const marked = list.children[seq];
      marked?.classList.add(mark);
      const top = marked instanceof HTMLElement ? marked.offsetTop - scroller.clientHeight / 6 : scroller.scrollHeight;
      scroller.scrollTo({ top });
    },
  };
}
