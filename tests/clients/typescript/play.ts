// Plays a game through the types that openapi-typescript generates, and reports it as JSON.
// Usage: node play.js SERVER TITLE SEED

import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { components, paths } from "./generated/fogwood.js";

type Schemas = components["schemas"];
type Offer = Schemas["LegalAction"];

function ok<T>({ data, error }: { data?: T; error?: Schemas["Problem"] }): T {
  assert(data !== undefined, error?.detail);
  return data;
}

function dragonwoodWorth({ action, odds }: Offer, state: Schemas["DragonwoodState"], seat: number): number {
  const hand = state.players[seat]?.hand ?? [];
  switch (action.type) {
    case "capture":
      assert(state.landscape.includes(action.target) && action.cards.every((card) => hand.includes(card)));
      assert(odds !== undefined);
      return odds;
    case "discard":
    case "give":
      assert(action.card === null || hand.includes(action.card));
      return 0;
    case "reload":
      return 0.5;
    default:
      throw new TypeError(`${action.type} is not for Dragonwood`);
  }
}

function adventureLandWorth({ action }: Offer, state: Schemas["AdventureLandState"], seat: number): number {
  const me = state.players[seat];
  switch (action.type) {
    case "move": {
      assert(state.parties.some((party) => party.seat === seat && party.at === action.from));
      const kinds = state.pieces.filter((piece) => piece.cell === action.to).map((piece) => piece.kind);
      return kinds.length + Number(kinds.includes("creature"));
    }
    case "fight":
      assert(action.swords.every((sword) => me?.swords?.includes(sword)));
      return action.swords.length;
    case "spend_herb":
      assert(me?.herbs?.includes(action.value));
      return action.value;
    case "spend_gold":
    case "reroll":
      return 1;
    case "end_turn":
    case "give_up":
      return 0.5;
    default:
      throw new TypeError(`${action.type} is not for Adventure Land`);
  }
}

function worth(offer: Offer, state: Schemas["State"], seat: number): number {
  switch (state.title) {
    case "dragonwood":
      return dragonwoodWorth(offer, state, seat);
    case "adventure_land":
      return adventureLandWorth(offer, state, seat);
  }
}

function newGame(title: Schemas["TitleId"], seed: string): Schemas["NewGame"] {
  switch (title) {
    case "dragonwood":
      return { title, seed, options: { dragon_spell: true } };
    case "adventure_land":
      return { title, seed, options: { adventure: "escape" } };
  }
}

function diceIn(outcome: Schemas["Outcome"]): number[] {
  return outcome.type === "attack_rolled" || outcome.type === "swords_committed" ? outcome.dice : [];
}

const [baseUrl, wanted, seed] = process.argv.slice(2);
const nobody = createClient<paths>({ baseUrl });

async function register(name: string) {
  const { token } = ok(await nobody.POST("/v1/players", { body: { name } }));
  return createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
}

const title = ok(await nobody.GET("/v1/titles")).titles.find(({ id }) => id === wanted);
assert(title && seed, "usage: node play.js SERVER TITLE SEED");
const [ada, ben] = [await register("Ada"), await register("Ben")];
const path = { id: ok(await ada.POST("/v1/games", { body: newGame(title.id, seed) })).id };
let game = ok(await ben.POST("/v1/games/{id}/join", { params: { path }, body: { seat: 1 } }));

while (game.status === "playing") {
  const client = game.waiting_on[0] === 0 ? ada : ben;
  const { state, you } = ok(await client.GET("/v1/games/{id}", { params: { path } }));
  const turn = ok(await client.GET("/v1/games/{id}/actions", { params: { path, query: { wait: 30 } } }));
  assert(state && you !== null);
  const worths = turn.actions.map((offer) => worth(offer, state, you));
  const best = turn.actions[worths.indexOf(Math.max(...worths))];
  assert(best);
  const params = { path, header: { "Idempotency-Key": String(turn.seq) } };
  const body = { action: best.action, expected_seq: turn.seq };
  game = ok(await client.POST("/v1/games/{id}/actions", { params, body })).game;
}

const { events } = ok(await nobody.GET("/v1/games/{id}/export", { params: { path } }));
const dice = events.flatMap((event) => (event.type === "acted" ? event.outcomes.flatMap(diceIn) : [])).length;
console.log(JSON.stringify({ id: game.id, scores: game.state?.players.map(({ score }) => score), dice }));
