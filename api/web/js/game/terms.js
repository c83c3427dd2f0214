// The rules and settings that one game is played under.

import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { dialog } from '../ui/feedback.js';
import { duration, spoken } from '../ui/words.js';

/** @import { Child, Game, Title, Tournament } from '../types.js' */

/** @param {Title['options'][number]} option @param {unknown} value */
function describe({ summary, values }, value) {
  switch (values.type) {
    case 'boolean':
      return `${value ? 'On' : 'Off'}. ${summary}`;
    case 'choice':
      return values.choices.find(({ id }) => id === value)?.summary;
    case 'grid':
      return String(value) === String(values.default) ? 'The usual one.' : 'The host’s own.';
    default:
      return `${value}. ${summary}`;
  }
}

/** What a game has in common with the others of a tournament. @param {Game | Tournament['game']} game @param {Title} title @returns {Child[][]} */
export function settingRows(game, title) {
  const { clock } = game;
  const chosen = new Map(Object.entries(game.options));
  const late = clock?.on_timeout === 'forfeit' ? 'the player resigns' : 'a bot plays that turn';
  return [
    [`${spoken(game.ruleset)} rules`, title.rulesets.find(({ id }) => id === game.ruleset)?.summary],
    ...title.options.filter(({ id }) => chosen.has(id)).map((it) => [spoken(it.id), describe(it, chosen.get(it.id))]),
    ['Clock', clock ? `${duration(clock.turn_seconds)} a turn, after which ${late}.${clock.holidays ? ' A player’s holiday stops their clock.' : ''}` : 'No time limit.'],
    ['Ratings', game.rated ? 'Rated. The result changes the players’ ratings.' : 'Not rated.'],
    ['Visibility', game.visibility === 'private' ? 'Private.' : 'Anyone may watch.'],
  ];
}

/** @param {Title} title @param {Child[][]} rows */
export const termList = (title, rows) => [
  h('dl', {}, rows.map(([term, meaning]) => [h('dt', {}, term), h('dd', {}, meaning)])),
  h('a', { class: 'link', href: `rules/${title.id}`, target: '_blank' }, `The full rules of ${title.name}`),
];

/** @param {Game} game @param {Title} title */
export const terms = (game, title) => termList(title, [
  ...settingRows(game, title),
  ['Seed', game.seeded
    ? 'Chosen by the host, who can therefore foresee every card and die.'
    : 'Drawn by the server, and shown when the game is over.'],
  ['Commitment to the seed', h('code', {}, game.commitment)],
]);

/** @param {Game} game @param {Title} title */
export const rulesButton = (game, title) =>
  button('Rules', () => dialog('The rules in force', terms(game, title)));
