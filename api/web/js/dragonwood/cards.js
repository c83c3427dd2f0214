// The faces of Dragonwood's cards, as the catalogue describes them.

import { art } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { count, spoken } from '../ui/words.js';

/** @import { Scene, Schemas } from '../types.js' */
/** @import { Child, Props } from '../ui/dom.js' */

/** @typedef {Scene<Schemas['DragonwoodState']>} WoodScene */
/** @typedef {Schemas['DragonwoodCard']} Card */
/** @typedef {Schemas['DragonwoodLandscapeCard']} WoodCard */

/** @param {WoodScene} scene */
export const componentsOf = ({ title }) => /** @type {Schemas['DragonwoodComponents']} */ (title.components);

/** @param {WoodScene} scene @param {WoodCard} id */
export function faceOf(scene, id) {
  const face = componentsOf(scene).cards.find((card) => card.id === id);
  if (!face) throw new Error(`The catalogue has no card called ${id}.`);
  return face;
}

/** An Adventure card: a button if it has an `onclick`. @param {Card} card @param {Props} [props] */
export function adventureCard(card, { class: extra, ...props } = {}) {
  const [colour = '', number] = card.split('-');
  const named = { class: ['card', colour, extra], 'aria-label': spoken(card), role: props.onclick ? null : 'img' };
  return h(props.onclick ? 'button' : 'span', { ...named, ...props }, h('b', {}, number), art(colour));
}

/** @param {Card[]} cards */
export const smallCards = (cards) => h('span', { class: 'small-cards' }, cards.map((card) => adventureCard(card)));

/** A captured card, as a picture that names itself. @param {WoodScene} scene @param {WoodCard} id */
export function trophy(scene, id) {
  const { name, kind, points, effect } = faceOf(scene, id);
  const meaning = `${name}. ${kind === 'creature' ? count(points, 'point') : effect}`;
  return h('span', { class: ['trophy', kind], role: 'img', title: meaning, 'aria-label': meaning }, art(id));
}

/** @param {WoodScene} scene @param {WoodCard} id @param {Child} attacks @param {boolean} fresh */
export function landscapeCard(scene, id, attacks, fresh) {
  const { name, kind, points, effect } = faceOf(scene, id);
  return h('li', { class: ['wood-card', kind, fresh && 'fresh'], 'data-card': id },
    h('div', { class: 'picture' }, art(id),
      points > 0 && h('b', { class: 'points', role: 'img', 'aria-label': count(points, 'point') }, points)),
    h('div', { class: 'caption' }, h('h3', {}, name), effect && h('small', {}, effect)),
    h('div', { class: 'attacks' }, attacks));
}
