"""Plays a game through the client that openapi-python-client generates, and reports it as JSON.

Usage: python play.py [--allow-new-fields] SERVER TITLE SEED
"""

import json
import sys
from collections import Counter
from typing import TypeVar, assert_never

import attrs

from fogwood_client import AuthenticatedClient, Client
from fogwood_client import models as m
from fogwood_client.api.games import create_game, join
from fogwood_client.api.play import act, list_actions
from fogwood_client.api.players import register
from fogwood_client.api.record import export, replay
from fogwood_client.api.titles import get_title
from fogwood_client.types import Unset

T = TypeVar("T")
# For a client made from an older document, which cannot know the fields that were added since.
ALLOW_NEW_FIELDS = "--allow-new-fields" in sys.argv


def require_typed(value: object) -> None:
    """The generator keeps what it cannot place as a plain dict, whatever the annotation says."""
    if isinstance(value, dict):
        if value:
            raise TypeError(f"the document does not describe {value}")
    elif isinstance(value, list):
        for item in value:
            require_typed(item)
    elif attrs.has(kind := type(value)):
        for field in attrs.fields(kind):
            if not (ALLOW_NEW_FIELDS and field.name == "additional_properties"):
                require_typed(getattr(value, field.name))


def ok(answer: T | m.Problem | None) -> T:
    if answer is None or isinstance(answer, m.Problem):
        raise RuntimeError(f"the server answered {answer}")
    require_typed(answer)
    return answer


def dragonwood_worth(offer: m.LegalAction, state: m.DragonwoodState, seat: int) -> float:
    hand = state.players[seat].hand or []
    match offer.action:
        case m.DragonwoodCaptureAction(target=target, cards=cards) if not isinstance(offer.odds, Unset):
            assert target in state.landscape
            assert set(cards) <= set(hand)
            return offer.odds
        case m.DragonwoodDiscardAction(card=card) | m.DragonwoodGiveAction(card=card):
            assert card is None or card in hand
            return 0
        case m.DragonwoodReloadAction():
            return 0.5
    raise TypeError(f"{offer} is not for Dragonwood")


def adventure_land_worth(offer: m.LegalAction, state: m.AdventureLandState, seat: int) -> float:
    match offer.action:
        case m.AdventureLandMoveAction(from_=start, to=cell):
            assert any(party.seat == seat and party.at == start for party in state.parties)
            kinds = [piece.kind for piece in state.pieces if piece.cell == cell]
            return len(kinds) + (m.AdventureLandPieceKind.CREATURE in kinds)
        case m.AdventureLandFightAction(swords=swords):
            assert Counter(swords) <= Counter(state.players[seat].swords)
            return len(swords)
        case m.AdventureLandSpendHerbAction(value=value):
            assert value in (state.players[seat].herbs or [])
            return value
        case m.AdventureLandSpendGoldAction() | m.AdventureLandRerollAction():
            return 1
        case m.AdventureLandEndTurnAction() | m.AdventureLandGiveUpAction():
            return 0.5
    raise TypeError(f"{offer} is not for Adventure Land")


def worth(offer: m.LegalAction, state: m.DragonwoodState | m.AdventureLandState, seat: int) -> float:
    match state:
        case m.DragonwoodState():
            return dragonwood_worth(offer, state, seat)
        case m.AdventureLandState():
            return adventure_land_worth(offer, state, seat)
        case _:
            assert_never(state)


def new_game(title: m.TitleId, seed: str) -> m.DragonwoodNewGame | m.AdventureLandNewGame:
    match title:
        case m.TitleId.DRAGONWOOD:
            spell = m.DragonwoodChoices(dragon_spell=True)
            return m.DragonwoodNewGame(m.DragonwoodNewGameTitle.DRAGONWOOD, seed=seed, options=spell)
        case m.TitleId.ADVENTURE_LAND:
            escape = m.AdventureLandChoices(adventure=m.AdventureLandAdventure.ESCAPE)
            return m.AdventureLandNewGame(
                m.AdventureLandNewGameTitle.ADVENTURE_LAND, seed=seed, options=escape
            )


def dice_in(events: list[m.ActedEvent]) -> int:
    dice = 0
    for outcome in (outcome for event in events for outcome in event.outcomes):
        match outcome:
            case m.DragonwoodAttackRolledOutcome() | m.AdventureLandSwordsCommittedOutcome():
                dice += len(outcome.dice)
    return dice


def play(server: str, title: m.TitleId, seed: str) -> None:
    nobody = Client(server)
    tokens = [ok(register.sync(client=nobody, body=m.NameRequest(name))).token for name in ("Ada", "Ben")]
    seats = [AuthenticatedClient(server, token) for token in tokens]
    assert ok(get_title.sync(title, client=nobody)).components.title.value == title.value
    game = ok(create_game.sync(client=seats[0], body=new_game(title, seed)))
    game = ok(join.sync(game.id, client=seats[1], body=m.JoinRequest(seat=1)))
    while game.status is m.Status.PLAYING:
        seat = game.waiting_on[0]
        state = ok(replay.sync(game.id, client=seats[seat])).state
        turn = ok(list_actions.sync(game.id, client=seats[seat]))
        assert state is not None
        worths = [worth(offer, state, seat) for offer in turn.actions]
        move = m.ActRequest(turn.actions[worths.index(max(worths))].action, expected_seq=turn.seq)
        game = ok(act.sync(game.id, client=seats[seat], body=move, idempotency_key=str(turn.seq))).game
    acted = [e for e in ok(export.sync(game.id, client=seats[0])).events if isinstance(e, m.ActedEvent)]
    assert game.state is not None
    scores = [player.score for player in game.state.players]
    print(json.dumps({"id": str(game.id), "scores": scores, "dice": dice_in(acted)}))


if __name__ == "__main__":
    play(sys.argv[-3], m.TitleId(sys.argv[-2]), sys.argv[-1])
