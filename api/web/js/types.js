// Names for the API's types, which `npm run lint` generates from the OpenAPI document. Only the
// type checker reads this module.

/** @typedef {import('#openapi').components['schemas']} Schemas */
/** @typedef {import('#openapi').paths} Paths */

/**
 * The JSON that a route answers with when it succeeds.
 * @template {keyof Paths} Route
 * @template {keyof Paths[Route]} Method
 * @typedef {Paths[Route][Method] extends {responses: infer All}
 *   ? All[keyof All & (200 | 201 | 202)] extends {content: {'application/json': infer Json}}
 *     ? Json : unknown : never} Answer
 */

/** @typedef {Answer<'/v1/me', 'get'>} Player */
/** @typedef {Answer<'/v1/games/{id}', 'get'>} Game */
/** @typedef {Answer<'/v1/games/{id}/actions', 'get'>['actions'][number]} Offer */
/** @typedef {Schemas['GameSummary']} Summary */
/** @typedef {Schemas['TitleInfo']} Title */
/** @typedef {Schemas['Event']} GameEvent */
/** @typedef {GameEvent['outcomes'][number]} Outcome */
/** @typedef {Offer['action']} Action */
/** @typedef {NonNullable<Game['state']>} State */

/**
 * One moment of a game, live or replayed: all that a table needs to draw it.
 * @template [View=State]
 * @typedef {object} Scene
 * @property {Game} game Its settings and players.
 * @property {Title} title
 * @property {number} seq
 * @property {View} state
 * @property {number[]} waitingOn
 * @property {number | null} seat Whose side of the table it is seen from.
 * @property {GameEvent[]} recent The events that led here, oldest first.
 * @property {Offer[]} offers What the viewer may do.
 * @property {(action: Action) => void} act
 */

/**
 * How one title is drawn.
 * @template [View=State]
 * @typedef {object} Artist
 * @property {(root: HTMLElement) => (scene: Scene<View>) => void} table
 * @property {(scene: Scene<View>, seat: number) => import('./ui/dom.js').Child} holdings
 */

/**
 * What the router gives a page.
 * @typedef {object} Visit
 * @property {HTMLElement} root
 * @property {Record<string, string | undefined>} params From the path and the query.
 * @property {AbortSignal} signal Aborted when the page is left.
 */

export {};
