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

/** @typedef {{id: string, name: string}} Player */
/** @typedef {Schemas['Player']} Me */
/** @typedef {Schemas['Scope']} Scope */
/** @typedef {Answer<'/v1/games/{id}', 'get'>} Game */
/** @typedef {Answer<'/v1/games/{id}/actions', 'get'>['actions'][number]} Offer */
/** @typedef {Schemas['GameSummary']} Summary */
/** @typedef {Schemas['TitleInfo']} Title */
/** @typedef {Schemas['Event']} GameEvent */
/** @typedef {GameEvent['outcomes'][number]} Outcome */
/** @typedef {Offer['action']} Action */
/** @typedef {NonNullable<Game['state']>} State */
/** @typedef {Schemas['ScoreLine']} ScoreLine */
/** @typedef {Schemas['Message']} Message */
/** @typedef {Schemas['Orders']} Orders */
/** @typedef {Schemas['Receipt']} Receipt */
/** @typedef {Schemas['Tournament']} Tournament */
/** @typedef {Extract<Answer<'/v1/games/{id}/review', 'get'>, {decisions: unknown}>} Review */
/** @typedef {import('./ui/dom.js').Child} Child */

/** What names a game or a tournament in a request, and lets a stranger see a private one. @typedef {{id: string, invite?: string}} Pass */

/** A title's die, and the faces that an outcome holds, in the order of their rolls. @typedef {{faces: number[], facesIn(outcome: Outcome): number[]}} Dice */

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
 * @property {Action[]} [ordered] What the viewer's standing orders have yet to play.
 */

/**
 * What the confirming button would play.
 * @typedef {object} Move
 * @property {Action[]} actions Sent one after another.
 * @property {{until_odds?: number}} [orders] With this, they are given as standing orders instead.
 * @property {string} name
 * @property {string} [verb] The button's word, if not "Confirm".
 * @property {boolean} [grave] It is sure to lose something.
 */

/**
 * What a table has to say about the viewer's draft.
 * @typedef {object} Ask
 * @property {string} [heading] What is wanted, until there is a move.
 * @property {Child} [detail] How to choose, what the move will do, or what the pressed thing is.
 * @property {Child} [buttons] Choices that have no place on the table.
 * @property {Child} [orderButton] Begins a draft of standing orders. It is left out while some stand.
 * @property {Move} [move]
 */

/**
 * Replaces the draft, and plays nothing. If that makes a move, the keyboard goes on to the
 * confirming button, unless `stay`.
 * @template Draft
 * @typedef {(draft: Draft | undefined, stay?: boolean) => void} Pick
 */

/**
 * A title's part of the screen. A draft is whatever it needs to remember of the viewer's presses.
 * @template [View=State]
 * @template [Draft=any]
 * @typedef {object} Table
 * @property {HTMLElement} field What the players share.
 * @property {HTMLElement} tray What the viewer holds.
 * @property {(scene: Scene<View>) => void} lay Draws what does not depend on the draft, once for each moment.
 * @property {(scene: Scene<View>, draft: Draft | undefined, pick: Pick<Draft>) => Ask} offer
 */

/**
 * One piece of news.
 * @typedef {object} Report
 * @property {number} [seat] Who did it.
 * @property {Child} content
 * @property {boolean} [minor] It can be left out where the news does not fit.
 * @property {string} [alarm] What the viewer must not miss.
 */

/** @typedef {{id: string, text: string, due: boolean}} Hint */

/** What the viewer must not miss. A `calm` one is no bad news. @typedef {{id: string, text: string, calm?: boolean}} Alarm */

/**
 * How one title is drawn and explained.
 * @template [View=State]
 * @typedef {object} Artist
 * @property {() => Table<View>} table
 * @property {Dice} dice
 * @property {(scene: Scene<View>, action: Action) => unknown} draftOf The draft that shows an action on the table.
 * @property {(scene: Scene<View>) => Child} facts How far the game has come, in a few words.
 * @property {(scene: Scene<View>, seat: number) => Child} holdings At a glance.
 * @property {(scene: Scene<View>, seat: number) => Child} inventory In full.
 * @property {(scene: Scene<View>, seat: number) => string | false} [unscored] What a shown score leaves out.
 * @property {(scene: Scene<View>, outcome: Outcome, event: GameEvent) => Report | false} report
 * @property {(scene: Scene<View>, orders: Orders) => string} describeOrders Completes "Your orders: …".
 * @property {(scene: Scene<View>, orders: Orders) => string} whyStopped Completes "Your orders stopped: …".
 * @property {(scene: Scene<View>) => Hint[]} hints In the order that a newcomer meets them.
 * @property {(scene: Scene<View>) => Child} key What the table's signs mean, and what lies off it.
 * @property {(scene: Scene<View>, seat: number) => [string, Child][]} [tieBreaks] In order, each with what the seat has.
 * @property {(scene: Scene<View>, line: ScoreLine) => {name?: string, note?: string}} scoreLine Words better than the catalogue's.
 */

/**
 * What the router gives a page.
 * @typedef {object} Visit
 * @property {HTMLElement} root
 * @property {Record<string, string | undefined>} params From the path and the query.
 * @property {AbortSignal} signal Aborted when the page is left.
 */

export {};
