-- A deleted player keeps their row, since logs name them by its id.
ALTER TABLE players
    ADD kind    text NOT NULL DEFAULT 'person',
    ADD handle  text,
    ADD banned  boolean NOT NULL DEFAULT false,
    ADD deleted boolean NOT NULL DEFAULT false;
CREATE INDEX players_that_are_bots ON players (id) WHERE kind = 'bot';

CREATE TABLE handles (
    handle    text COLLATE "C" PRIMARY KEY, -- in lower case
    player_id uuid NOT NULL
);

CREATE TABLE passwords (
    player_id     uuid PRIMARY KEY REFERENCES players,
    hash          text NOT NULL, -- Argon2id, as a PHC string
    recovery_code bytea NOT NULL, -- its SHA-256
    set_at        timestamptz NOT NULL DEFAULT now()
);

-- Wrong guesses at one secret. Each takes some time to be forgiven.
CREATE TABLE guesses (
    subject     bytea NOT NULL, -- a digest of what is guessed at
    network     bytea NOT NULL, -- a digest of that and the guesser's network, or empty for all strangers
    forgiven_at timestamptz NOT NULL,
    known       boolean NOT NULL DEFAULT false, -- the right password has come from this network
    kept_until  timestamptz NOT NULL,
    PRIMARY KEY (subject, network)
);
CREATE INDEX guesses_by_age ON guesses (kept_until);

-- A program that a player has let in by OAuth.
CREATE TABLE apps (
    player_id  uuid NOT NULL REFERENCES players,
    id         uuid NOT NULL,
    client_id  text NOT NULL,
    host       text, -- of its redirect URI; null after the device flow
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (player_id, id)
);

-- `tokens` is keyed by the digest alone.
ALTER TABLE tokens
    DROP CONSTRAINT tokens_id_key,
    DROP CONSTRAINT tokens_player_id_fkey,
    ADD scopes       text[], -- null for all, those of later releases too
    ADD expires_at   timestamptz,
    ADD last_used_at timestamptz,
    ADD app_id       uuid,
    ADD signed_in    boolean NOT NULL DEFAULT false, -- it was given for a password
    ADD suspended    boolean NOT NULL DEFAULT false; -- its player is banned
CREATE INDEX tokens_by_id ON tokens (id);

-- An authorization code, or a device's request.
CREATE TABLE grants (
    digest       bytea PRIMARY KEY, -- of the authorization code, or of the device's user code
    proof        text NOT NULL, -- the PKCE challenge, or the same digest of the device code
    client_id    text NOT NULL,
    redirect_uri text, -- null for a device
    scopes       text[] NOT NULL,
    expires_at   timestamptz NOT NULL,
    polled_at    timestamptz,
    refused      boolean NOT NULL DEFAULT false,
    player_id    uuid, -- who allowed it
    allowed_with bytea, -- the digest of their token, which must still hold when it is redeemed
    token_id     uuid -- what it was redeemed for
);
CREATE INDEX grants_by_age ON grants (expires_at);

CREATE TABLE blocks (
    player_id  uuid NOT NULL REFERENCES players,
    blocked_id uuid NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (player_id, blocked_id)
);

-- Programs that hold a stream. Their node renews the row while they do.
CREATE TABLE presence (
    player_id uuid PRIMARY KEY,
    until     timestamptz NOT NULL
);

-- An app's webhooks end with it.
ALTER TABLE webhooks
    ADD app_id uuid,
    ADD FOREIGN KEY (player_id, app_id) REFERENCES apps ON DELETE CASCADE;
