-- A node of the first release needs the `epoch` row, and does not read `jobs`. It calls itself
-- `fogwood`, which no later release does.
DO $$
BEGIN
    IF EXISTS (
        SELECT FROM pg_stat_activity
        WHERE datname = current_database() AND application_name = 'fogwood'
    ) THEN
        RAISE EXCEPTION 'a node of an older release is running on it: stop those nodes, then start this one';
    END IF;
END
$$;

DROP FUNCTION end_epoch CASCADE;
DROP TABLE epoch;

-- Each row reserves a game's id before the game is created, so its game may not exist yet.
CREATE TABLE creation_keys (
    key_digest uuid PRIMARY KEY,
    game_id    uuid NOT NULL
);
INSERT INTO creation_keys
    SELECT creation_key, id FROM games WHERE creation_key IS NOT NULL AND rematch_of IS NULL;

CREATE TABLE rematches (
    rematch_of uuid PRIMARY KEY,
    game_id    uuid NOT NULL
);
INSERT INTO rematches SELECT rematch_of, id FROM games WHERE rematch_of IS NOT NULL;

CREATE TABLE jobs (
    subject  uuid NOT NULL, -- the game that it is about, or else the player
    slot     uuid NOT NULL, -- a new job replaces the one in its slot; a game's own slot is all zeros
    kind     text NOT NULL,
    owner    uuid NOT NULL, -- owners take turns
    payload  text NOT NULL DEFAULT '',
    due_at   timestamptz, -- null once it is set aside
    ready    boolean NOT NULL DEFAULT false, -- it has come due, and waits for its owner's turn
    claim    uuid, -- set while a node runs it
    failures integer NOT NULL DEFAULT 0,
    cause    text, -- of the latest failure
    PRIMARY KEY (subject, slot)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
CREATE INDEX jobs_by_due_at ON jobs (kind, due_at) WHERE NOT ready;
CREATE INDEX jobs_by_owner ON jobs (kind, ready, owner, due_at);

INSERT INTO jobs (subject, slot, kind, owner, due_at)
    SELECT id, '00000000-0000-0000-0000-000000000000',
        CASE
            WHEN status = 'open' THEN 'expiry'
            WHEN waits NOT LIKE '%"bot":true%' THEN 'clock'
            WHEN summary LIKE '%"player":"%' THEN 'bot'
            ELSE 'bots_alone'
        END,
        coalesce((SELECT player_id FROM members WHERE game_id = id AND hosts LIMIT 1), id),
        CASE WHEN status = 'open' THEN updated_at ELSE due_at END
    FROM games LEFT JOIN listings ON game_id = id
    WHERE status = 'open' OR due_at IS NOT NULL;
ALTER TABLE games DROP creation_key, DROP rematch_of, DROP due_at;

-- A delivery is a job until it is done. Its row in `deliveries` records its attempts.
INSERT INTO jobs (subject, slot, kind, owner, due_at, payload)
    SELECT coalesce(game_id, player_id), d.id,
        CASE WHEN kind = 'time_running_out' AND attempts = 0 THEN 'reminder' ELSE 'delivery' END,
        webhook_id, next_attempt_at,
        json_build_object(
            'id', d.id, 'webhook', webhook_id, 'player', player_id, 'kind', kind,
            'created_at', d.created_at,
            'event', CASE WHEN game_id IS NOT NULL THEN json_build_array(game_id, seq) END)
    FROM deliveries d JOIN webhooks w ON w.id = webhook_id
    WHERE next_attempt_at IS NOT NULL;
DELETE FROM deliveries WHERE kind = 'time_running_out' AND attempts = 0;
DROP INDEX deliveries_pending;
ALTER TABLE deliveries DROP seq;

-- The rows that a batch of appends is sent as.
CREATE TYPE new_head AS (
    id uuid, seed bytea, invite text, parent bytea, seq integer, hash bytea,
    updated_at timestamptz, waits text, asked smallint, ends_job boolean
);
CREATE TYPE new_event AS (
    game_id uuid, seq integer, at timestamptz, hash bytea, entry text, key_digest uuid,
    request_digest uuid
);
CREATE TYPE new_listing AS (game_id uuid, title text, status text, public boolean, summary text);
CREATE TYPE new_member AS (
    game_id uuid, player_id uuid, ended_at timestamptz, seat smallint, hosts boolean,
    invited boolean
);
CREATE TYPE new_job AS (
    subject uuid, slot uuid, kind text, owner uuid, payload text, due_at timestamptz, ready boolean
);
