CREATE TABLE tournaments (
    id         uuid PRIMARY KEY,
    host       uuid NOT NULL,
    public     boolean NOT NULL,
    title      text NOT NULL,
    settings   text NOT NULL, -- JSON
    invite     text NOT NULL,
    status     text NOT NULL DEFAULT 'open',
    round      smallint NOT NULL DEFAULT 0,
    version    integer NOT NULL DEFAULT 0, -- rises with every change to it, its entrants or its pairings
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX tournaments_by_status ON tournaments (status, id);
CREATE INDEX tournaments_by_host ON tournaments (host, id);

CREATE TABLE entrants (
    tournament_id uuid NOT NULL REFERENCES tournaments,
    player_id     uuid NOT NULL,
    lot           integer NOT NULL, -- orders players who are level, for pairing
    withdrawn     boolean NOT NULL,
    joined_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (tournament_id, player_id)
);
CREATE INDEX entrants_by_player ON entrants (player_id, tournament_id);

-- A game's id is fixed here before it is created, so that it can be created only once.
CREATE TABLE pairings (
    tournament_id uuid NOT NULL REFERENCES tournaments,
    game_id       uuid NOT NULL,
    round         smallint NOT NULL,
    players       uuid[] NOT NULL, -- by seat
    byes          uuid[] NOT NULL, -- of the whole round
    status        text NOT NULL, -- 'open' until the game is known to exist
    ranks         smallint[] NOT NULL, -- by seat; empty unless it has finished
    PRIMARY KEY (tournament_id, game_id)
);
CREATE INDEX pairings_by_game ON pairings (game_id);

-- Each `Idempotency-Key` that a tournament's routes have taken.
CREATE TABLE tournament_keys (
    key_digest     uuid PRIMARY KEY,
    request_digest uuid NOT NULL,
    tournament_id  uuid NOT NULL
);
