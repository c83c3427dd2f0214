// A strip that pictures the latest things to have happened at a table.

import { fill, h } from '../ui/dom.js';

/** @import { Outcome, Scene } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

const MOST_SHOWN = 3;

/** @param {Child} picture @param {Child} heading @param {Child} detail @param {'omen'} [kind] */
export const happening = (picture, heading, detail, kind) =>
  h('li', { class: ['happening', kind] }, picture,
    h('div', {}, h('p', { class: 'strong' }, heading), h('div', { class: 'detail' }, detail)));

/**
 * @template View
 * @param {(scene: Scene<View>, outcome: Outcome) => HTMLElement | null | false} depict
 */
export function createHappenings(depict) {
  const element = h('ul', { class: 'happenings', tabindex: 0, 'aria-label': 'What has just happened' });
  return {
    element,
    /** @param {Scene<View>} scene */
    show(scene) {
      const pictures = scene.recent.flatMap(({ seq, outcomes }) => outcomes.flatMap((outcome) => {
        const picture = depict(scene, outcome) || [];
        if (picture instanceof Element && seq === scene.seq) picture.classList.add('fresh');
        return picture;
      }));
      // What is not worth a picture is still worth a line.
      const words = scene.recent.at(-1)?.narration?.join(' ');
      fill(element, pictures.length > 0 ? pictures.slice(-MOST_SHOWN) : h('li', { class: 'happening muted' }, words));
      const fresh = element.querySelector('.fresh');
      element.scrollTo({ left: fresh instanceof HTMLElement ? fresh.offsetLeft : element.scrollWidth });
    },
  };
}
