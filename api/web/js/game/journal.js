// The story of a game, with a link for every move.

import { replayLink } from '../api/games.js';
import { h } from '../ui/dom.js';
import { dated } from '../ui/words.js';

/** @import { GameEvent } from '../types.js' */

/** @param {{id: string}} game */
export function createJournal(game) {
  const list = h('ol');
  const scroller = h('div', { class: 'journal', role: 'group', tabindex: 0, 'aria-label': 'Moves' }, list);

  /** @param {GameEvent} event */
  const entry = ({ seq, at, narration }) => h('li', {},
    h('a', { href: replayLink(game, seq), tabindex: -1, title: dated(at), 'aria-label': `Replay move ${seq}` }, seq),
    h('span', {}, narration?.join(' ')));

  return {
    element: scroller,

    /** @param {GameEvent[]} log */
    extend(log) {
      list.append(...log.slice(list.children.length).map(entry));
    },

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
