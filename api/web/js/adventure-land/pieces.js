// What stands on the land: pieces, parties and the water sprite, and the trails of recent moves.

import { nameOf } from '../api/games.js';
import { stamp } from '../ui/art.js';
import { svg } from '../ui/dom.js';
import { count, listed } from '../ui/words.js';
import { SIDE, centreOf, placeOf, terrainOf } from './geometry.js';

/** @import { Schemas } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { LandScene } from './geometry.js' */

/** @param {Pick<Schemas['AdventureLandParty'], 'adventurers' | 'companions'>} party */
export const members = ({ adventurers, companions }) =>
  count(adventurers, 'adventurer') + (companions > 0 ? ` with ${count(companions, 'companion')}` : '');

/** All that is on a space, in words. @param {LandScene} scene @param {string} space */
export function describe(scene, space) {
  const { pieces, parties, sprite } = scene.state;
  const whose = (/** @type {number} */ seat) => (seat === scene.game.you ? 'your' : `${nameOf(scene.game, seat)}’s`);
  const contents = [
    ...pieces.filter(({ cell }) => cell === space).map(({ kind, value }) => `a ${kind}${value === null ? '' : ` of ${value}`}`),
    ...parties.filter(({ at }) => at === space).map((party) => `${whose(party.seat)} ${members(party)}`),
    ...(sprite === space ? ['the water sprite'] : []),
  ];
  return `${space}, ${terrainOf(scene, space) ?? 'a start space'}${contents.length > 0 ? `: ${listed(contents)}` : ''}`;
}

/** @param {number} figure */
const label = (figure) =>
  svg('g', { class: 'label', transform: 'translate(15 15)' }, svg('circle', { r: 14 }), svg('text', {}, figure));

/** @param {LandScene} scene */
export function pieces(scene) {
  const { state, recent } = scene;
  const [lately, latest] = [recent.flatMap(({ outcomes }) => outcomes), recent.at(-1)?.outcomes ?? []];
  const sinceSetUp = lately.slice(Math.max(0, lately.findIndex(({ type }) => type === 'turn_started')));

  /**
   * @param {string} space @param {string} classes @param {Child} drawing
   * @param {string} [from] Where it has just come from, to slide from there.
   */
  function token(space, classes, drawing, from) {
    const [[x, y], [fromX, fromY]] = [centreOf(space), centreOf(from ?? space)];
    return svg('g', { transform: `translate(${x} ${y})` },
      svg('g', { class: [classes, from && 'sliding'], vars: { dx: `${fromX - x}px`, dy: `${fromY - y}px` } }, drawing));
  }

  /** @param {Schemas['AdventureLandPiece']} piece */
  function lying({ cell, kind, value }) {
    /** @param {typeof latest} outcomes */
    const placedIn = (outcomes) => outcomes.some((it) => (it.type === 'piece_placed' || it.type === 'creature_appeared') && it.cell === cell);
    const ring = placedIn(sinceSetUp) && svg('circle', { class: 'new', r: 26 });
    const drawing = kind === 'creature' ? stamp(kind, 0, 0, 52) : [svg('circle', { r: 21 }), stamp(kind, 0, 0, 31)];
    return token(cell, `piece${placedIn(latest) ? ' fresh' : ''}`, [ring, drawing, value !== null && label(value)]);
  }

  /** @param {Schemas['AdventureLandParty']} party */
  function standing({ seat, at, adventurers, companions }) {
    const { column, row } = placeOf(at);
    if (column === 0 || row === 0) {
      const y = state.players.length > 2 ? Math.floor(seat / 2) * 26 - 13 : 0;
      return token(at, `party seat-${seat}`, stamp(`seat-${seat}`, (seat % 2) * 26 - 13, y, 26));
    }
    const move = latest.findLast((it) => it.type === 'party_moved' && it.to === at);
    const figure = [stamp(`seat-${seat}`, 0, 0, 52), svg('text', {}, adventurers + companions)];
    // In a fight, the creature on the same cell has to stay in sight.
    const aside = state.fight?.cell === at ? svg('g', { transform: 'translate(-14 -14) scale(.7)' }, figure) : figure;
    return token(at, `party seat-${seat}`, aside, move?.type === 'party_moved' ? move.from : undefined);
  }

  /** @param {{cell: string, seat: number}} loss */
  const fallen = ({ cell, seat }) =>
    token(cell, `party fallen seat-${seat}`, [stamp(`seat-${seat}`, -16, 16, 28), ['casing', 'cross'].map((part) => svg('path', { class: part, d: 'M-26 6l20 20m0-20l-20 20' }))]);

  const trails = lately.map((it) => {
    if (it.type === 'party_moved') {
      return svg('path', { class: `trail seat-${it.seat}`, d: `M${centreOf(it.from)}L${centreOf(it.to)}` });
    }
    const stops = it.type === 'sprite_moved' && it.from ? [it.from, ...it.path] : [];
    return stops.length > 0 && svg('path', { class: 'trail wake', d: `M${stops.map(centreOf).join('L')}` });
  });
  const swam = latest.some(({ type }) => type === 'sprite_moved');
  return [
    trails,
    state.fight && token(state.fight.cell, 'arena', svg('circle', { r: 36 })),
    state.pieces.map(lying),
    state.parties.map(standing),
    state.sprite && token(state.sprite, `sprite${swam ? ' fresh' : ''}`, stamp('sprite', -10, -11, 42)),
    lately.map((it) => (it.type === 'fight_lost' || it.type === 'party_swept_away') && fallen(it)),
    state.adventure === 'escape' && state.cities.map(({ cells: [first = ''], points }) =>
      token(first, 'prize', svg('text', { y: -SIDE / 2 }, points.join('·')))),
  ];
}
