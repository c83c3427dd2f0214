-- Primary data: players, tokens, the log, what stands beside it in `games`, keys and downtime.
-- Derived data, which `fogwood rebuild` writes again from the log: the head of each row of
-- `games`, `listings` and `members`.

CREATE TABLE players (
    id         uuid PRIMARY KEY,
    name       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE tokens (
    digest     bytea PRIMARY KEY, -- SHA-256 of the token
    id         uuid NOT NULL UNIQUE,
    player_id  uuid NOT NULL REFERENCES players,
    label      text,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX tokens_by_player ON tokens (player_id);

-- Changes whenever a token is revoked, a name is changed or a webhook is added, so that one read
-- tells a node whether all that it remembers of them still holds.
CREATE TABLE epoch (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    id       uuid NOT NULL DEFAULT gen_random_uuid()
);
INSERT INTO epoch DEFAULT VALUES;

CREATE FUNCTION end_epoch() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE epoch SET id = DEFAULT;
    RETURN NULL;
END
$$;
CREATE TRIGGER players_end_the_epoch AFTER UPDATE OR DELETE OR TRUNCATE ON players
    FOR EACH STATEMENT EXECUTE FUNCTION end_epoch();
CREATE TRIGGER tokens_end_the_epoch AFTER UPDATE OR DELETE OR TRUNCATE ON tokens
    FOR EACH STATEMENT EXECUTE FUNCTION end_epoch();

CREATE TABLE games (
    id           uuid PRIMARY KEY, -- version 7, so in order of creation
    seed         bytea NOT NULL,
    invite       text NOT NULL,
    creation_key uuid, -- digest of the Idempotency-Key that created it
    rematch_of   uuid,
    damaged_seq  integer, -- the first bad event that an audit found; the game is then not served

    -- The head. An append moves it only from the hash that it was decided on.
    seq          integer NOT NULL,
    hash         bytea NOT NULL,
    updated_at   timestamptz NOT NULL,
    waits        text NOT NULL, -- JSON: the seats that are waited on, and since when
    asked        smallint NOT NULL, -- a bit for each seat whose own player must decide
    due_at       timestamptz -- when a bot or a clock next needs a node's attention
) WITH (fillfactor = 70); -- room for each action's update to stay on its page
CREATE UNIQUE INDEX games_by_creation_key ON games (creation_key) WHERE creation_key IS NOT NULL;
CREATE UNIQUE INDEX games_by_rematch_of ON games (rematch_of) WHERE rematch_of IS NOT NULL;
CREATE INDEX games_by_due_at ON games (due_at) WHERE due_at IS NOT NULL;

-- No foreign key: the one statement that inserts here holds the game's row, and a key would check
-- it again for every event.
CREATE TABLE events (
    at             timestamptz NOT NULL,
    game_id        uuid NOT NULL,
    seq            integer NOT NULL,
    key_digest     uuid, -- on the last event of a request that had an Idempotency-Key
    request_digest uuid,
    hash           bytea NOT NULL,
    entry          json NOT NULL, -- not jsonb, which cannot hold \u0000
    PRIMARY KEY (game_id, seq)
);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'events are append-only';
END
$$;
CREATE TRIGGER events_are_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE listings (
    game_id uuid PRIMARY KEY,
    title   text NOT NULL,
    status  text NOT NULL,
    public  boolean NOT NULL,
    summary text NOT NULL -- JSON
);
CREATE INDEX listings_by_status ON listings (status, game_id);

-- Each game's host, players and invited players.
CREATE TABLE members (
    game_id   uuid NOT NULL,
    player_id uuid NOT NULL,
    ended_at  timestamptz NOT NULL, -- 'infinity' until the game is over
    seat      smallint,
    hosts     boolean NOT NULL,
    invited   boolean NOT NULL, -- the seat is reserved, and not yet taken
    PRIMARY KEY (game_id, player_id)
);
CREATE INDEX members_by_player ON members (player_id, game_id);
CREATE INDEX members_by_end ON members (player_id, ended_at);

CREATE TABLE signing_keys (
    key        bytea PRIMARY KEY, -- Ed25519, public
    created_at timestamptz NOT NULL DEFAULT now()
);

-- When any node last ran. A gap in it is downtime, which clocks give back.
CREATE TABLE pulse (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    at       timestamptz NOT NULL
);

CREATE TABLE downtime (
    began_at timestamptz NOT NULL,
    ended_at timestamptz PRIMARY KEY
);
