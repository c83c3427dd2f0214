-- A game's table talk. Its row is locked by each change, so ids and versions commit in order.
CREATE TABLE talks (
    game_id    uuid PRIMARY KEY,
    last_id    integer NOT NULL,
    version    integer NOT NULL, -- counts messages and deletions
    changed_at timestamptz NOT NULL
);
CREATE INDEX talks_by_change ON talks (changed_at);

CREATE TABLE messages (
    game_id        uuid NOT NULL,
    id             integer NOT NULL,
    player_id      uuid NOT NULL,
    at             timestamptz NOT NULL,
    seq            integer NOT NULL, -- the head of the game's log at the time
    text           text, -- null once it is deleted
    version        integer NOT NULL, -- of its talk, when it was written or deleted
    changed_at     timestamptz NOT NULL,
    key_digest     uuid,
    request_digest uuid, -- erased with the text, which could be guessed from it
    PRIMARY KEY (game_id, id)
);
CREATE INDEX messages_by_player ON messages (player_id) WHERE text IS NOT NULL;

CREATE TABLE messages_read (
    game_id   uuid NOT NULL,
    player_id uuid NOT NULL,
    last_id   integer NOT NULL,
    PRIMARY KEY (game_id, player_id)
);
CREATE INDEX messages_read_by_player ON messages_read (player_id);
