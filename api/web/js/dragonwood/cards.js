// The faces of Dragonwood's cards, as the catalogue describes them.

import { art, glossary } from '../ui/art.js';
import { h } from '../ui/dom.js';
import { count, spoken } from '../ui/words.js';

/** @import { Scene, Schemas } from '../types.js' */
/** @import { Props } from '../ui/dom.js' */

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

/** What a card of the Dragonwood deck is good for. @param {WoodScene} scene @param {WoodCard} id */
export function worthOf(scene, id) {
  const { points, effect } = faceOf(scene, id);
  return [points > 0 && `${count(points, 'point')}.`, effect].filter(Boolean).join(' ');
}

/** A captured card, as a picture that names itself. @param {WoodScene} scene @param {WoodCard} id */
export function trophy(scene, id) {
  const { name, kind } = faceOf(scene, id);
  const meaning = `${name}. ${worthOf(scene, id)}`;
  return h('span', { class: ['trophy', kind], role: 'img', title: meaning, 'aria-label': meaning }, art(id));
}

/** @param {WoodScene} scene @param {WoodCard[]} ids */
export const cardList = (scene, ids) => glossary(ids.map((id) => [id, faceOf(scene, id).name, worthOf(scene, id)]));

/** The attacks of this game's rules, with the set that each takes. @param {WoodScene} scene */
export const attacksOf = (scene) => componentsOf(scene).attacks.filter(({ ruleset }) => ruleset === scene.game.ruleset);

/** @param {WoodScene} scene @param {Schemas['DragonwoodAttack']} attack */
export const setFor = (scene, attack) =>
  attacksOf(scene).find((it) => it.attack === attack)?.summary ?? 'a run of three in one colour';

/** The dragon spell is the same against either dragon, so no card shows it. */
export const SPELL = { dice: 2, needs: 6 };

/** What an enhancement adds to a roll, which the catalogue has only in words. @type {Partial<Record<WoodCard, {adds: number, only?: string}>>} */
const BONUSES = {
  silver_sword: { adds: 2, only: 'strike' },
  bucket_of_spinach: { adds: 2, only: 'stomp' },
  ghost_disguise: { adds: 2, only: 'scream' },
  magical_unicorn: { adds: 1 },
  cloak_of_darkness: { adds: 2 },
  lightning_bolt: { adds: 4 },
};

/** @param {WoodCard[]} enhancements @param {Schemas['DragonwoodAttack']} attack */
export const bonusOf = (enhancements, attack) =>
  enhancements.flatMap((id) => BONUSES[id] ?? []).reduce((total, { adds, only = attack }) => total + (only === attack ? adds : 0), 0);

/** The total that an attack must reach. @param {WoodScene} scene @param {WoodCard} target @param {Schemas['DragonwoodAttack']} attack */
export const neededFor = (scene, target, attack) => (attack === 'dragon_spell' ? SPELL.needs : faceOf(scene, target)[attack]);

/** @param {WoodCard} id */
export const isDragon = (id) => id.endsWith('_dragon');

/** @param {WoodScene} scene */
export const allowsSpell = ({ game: { options } }) => options.title === 'dragonwood' && options.dragon_spell;
