// What the prompt says in Dragonwood: what is wanted, and what the picked cards would do.

import { button } from '../ui/controls.js';
import { count, listed, percent, spoken } from '../ui/words.js';
import { SPELL, bonusOf, componentsOf, faceOf, neededFor, setFor, worthOf } from './cards.js';
import { ONCE_ONLY } from './hand.js';
import { askOrders, orderButton } from './orders.js';
import { NOTHING, aimedAt, attemptsIn, madeBy } from './picks.js';

/** @import { Ask, Pick, Schemas } from '../types.js' */
/** @import { WoodCard, WoodScene } from './cards.js' */
/** @import { Attempt, Picks } from './picks.js' */

/** @type {Partial<Record<Schemas['DragonwoodPhase'], [string, string]>>} */
const DEMANDS = {
  miss: ['You missed: discard a card', 'You keep the cards that you attacked with, but lose any one card.'],
  hand_limit: ['Too many cards: discard one', 'Your hand is over the limit.'],
  thunder_storm: ['Thunder storm: discard a card', 'Everyone loses a card.'],
  wind_storm: ['Wind storm: give a card away', 'Everyone passes a card to the player before them.'],
};

/** @type {Record<Schemas['DragonwoodAttack'], string>} */
const DEEDS = { strike: 'Strike', stomp: 'Stomp on', scream: 'Scream at', dragon_spell: 'Spell on' };

/** What the last thing pressed is. @param {WoodScene} scene @param {Picks} picks */
function about(scene, { cards: [card], use: [boost], aim }) {
  if (aim) {
    const needed = neededFor(scene, aim.target, aim.attack);
    if (aim.attack === 'dragon_spell') return `A spell spends ${setFor(scene, aim.attack)}, hit or miss, and must roll ${needed} on ${SPELL.dice} dice.`;
    return `A ${spoken(aim.attack)} takes ${setFor(scene, aim.attack)}. Against the ${faceOf(scene, aim.target).name} it must roll ${needed}.`;
  }
  const id = /** @type {WoodCard | undefined} */ (boost);
  if (id) return `${faceOf(scene, id).name}. ${worthOf(scene, id)} Pick it with your cards to attack a creature.`;
  return card && `${spoken(card)} earns one die in an attack.`;
}

/** @param {WoodScene} scene @param {Attempt} attempt @returns {Ask} */
function attack(scene, { action, odds }) {
  const { name, kind } = faceOf(scene, action.target);
  const use = action.use ?? [];
  const spell = action.attack === 'dragon_spell';
  const dice = spell ? SPELL.dice : action.cards.length + use.filter((id) => id !== 'lightning_bolt').length;
  const held = scene.state.players[scene.seat ?? 0]?.enhancements ?? [];
  const helping = spell || kind !== 'creature' ? [] : [...held.filter((id) => !ONCE_ONLY[id]), ...use];
  const bonus = bonusOf(helping, action.attack);
  const thrown = `${count(dice, 'die', 'dice')}${bonus > 0 ? ` + ${bonus}` : ''}${helping.includes('lucky_mushroom') ? ', with a reroll,' : ''}`;
  const roll = `${thrown} must make ${neededFor(scene, action.target, action.attack)}.`;
  const cost = spell
    ? 'It costs these three cards even if it misses, and a miss costs one more.'
    : odds === 0
      ? 'That cannot happen, and a miss costs one card.'
      : `A hit spends ${action.cards.length === 1 ? 'the card' : 'the cards'}${odds < 1 ? '; a miss costs one card' : ''}.`;
  return {
    move: { actions: [action], name: `${DEEDS[action.attack]} the ${name}: ${percent(odds)}`, verb: 'Roll', grave: odds === 0 },
    detail: [roll, use.length > 0 && ` Uses up the ${listed(use.map((id) => faceOf(scene, id).name))}.`, ` ${cost}`],
  };
}

/** @param {WoodScene} scene @param {Picks} picks @returns {Ask} */
function turn(scene, picks) {
  const reload = scene.offers.find(({ action }) => action.type === 'reload');
  if (picks.drawing && reload) {
    const { hand_limit } = componentsOf(scene);
    const full = (scene.state.players[scene.seat ?? 0]?.hand_size ?? 0) >= hand_limit;
    const detail = full ? `That ends your turn. You can keep only ${hand_limit} cards, so you will have to discard.` : 'That ends your turn.';
    return { move: { actions: [reload.action], name: 'Draw a card' }, detail };
  }
  const made = madeBy(attemptsIn(scene.offers), picks);
  const [attempt] = aimedAt(made, picks.aim);
  if (attempt) return attack(scene, attempt);
  const kinds = [...new Set(made.map(({ action }) => `a ${spoken(action.attack)}`))];
  const advice = () => {
    if (picks.aim && picks.use.length > 0 && (picks.aim.attack === 'dragon_spell' || faceOf(scene, picks.aim.target).kind !== 'creature')) {
      return 'Enhancements help only a Strike, Stomp or Scream against a creature.';
    }
    if (picks.aim || (picks.cards.length === 0 && picks.use.length > 0)) return about(scene, picks);
    if (picks.cards.length === 0) return 'Press an attack to see its cards, or draw a card.';
    if (kinds.length === 0) return 'Those cards are not a set.';
    if (picks.cards.length === 1 && picks.use.length === 0) return `${about(scene, picks)} Add bright cards, or press an attack.`;
    return `That makes ${listed(kinds)}. Press an attack to aim it.`;
  };
  return { heading: 'Your turn', detail: advice() };
}

/** @param {WoodScene} scene @param {Picks} picks @param {[string, string]} demand @returns {Ask} */
function parting(scene, picks, [heading, detail]) {
  const { action } = scene.offers.find(({ action }) => 'card' in action && action.card === picks.cards[0]) ?? {};
  if (!action) return { heading, detail: about(scene, picks) ?? `${detail} Pick one from your hand.` };
  const verb = action.type === 'give' ? 'Give' : 'Discard';
  return { move: { actions: [action], name: `${verb} ${spoken(picks.cards[0] ?? '').toLowerCase()}`, verb }, detail };
}

/** @param {WoodScene} scene @param {Picks} picks @param {Pick<Picks>} pick @returns {Ask} */
export function ask(scene, picks, pick) {
  if (picks.ordering) return askOrders(scene, picks.ordering, pick);
  const demand = DEMANDS[scene.state.phase];
  const mayDraw = scene.offers.some(({ action }) => action.type === 'reload');
  const draw = button('Draw a card', () => mayDraw && pick({ ...NOTHING, drawing: true }),
    { 'aria-disabled': !mayDraw, 'aria-pressed': Boolean(picks.drawing) });
  const controls = { buttons: draw, orderButton: orderButton(scene, pick) };
  if (scene.offers.length === 0) return { detail: about(scene, picks), ...controls };
  return { ...(demand ? parting(scene, picks, demand) : turn(scene, picks)), ...controls };
}
