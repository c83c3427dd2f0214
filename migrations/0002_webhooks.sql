CREATE TABLE webhooks (
    id         uuid PRIMARY KEY,
    player_id  uuid NOT NULL REFERENCES players,
    url        text NOT NULL,
    format     text NOT NULL,
    secret     bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX webhooks_by_player ON webhooks (player_id);
CREATE TRIGGER webhooks_end_the_epoch AFTER INSERT OR UPDATE OF player_id ON webhooks
    FOR EACH STATEMENT EXECUTE FUNCTION end_epoch();

-- No foreign key: a webhook that is removed at the wrong moment must not fail a batch of appends.
CREATE TABLE deliveries (
    id              uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    webhook_id      uuid NOT NULL,
    kind            text NOT NULL,
    game_id         uuid,
    seq             integer,
    created_at      timestamptz NOT NULL, -- in the future, for a reminder that is not yet due
    next_attempt_at timestamptz, -- null once it is delivered or given up
    attempts        integer NOT NULL DEFAULT 0,
    delivered       boolean NOT NULL DEFAULT false,
    last_status     smallint,
    last_error      text
);
CREATE INDEX deliveries_by_webhook ON deliveries (webhook_id, created_at);
CREATE INDEX deliveries_pending ON deliveries (next_attempt_at) WHERE next_attempt_at IS NOT NULL;
