-- A channel is a webhook, a mail address or a push subscription.
ALTER TABLE webhooks RENAME TO channels;
ALTER TABLE channels RENAME url TO address;
ALTER TABLE deliveries RENAME webhook_id TO channel_id;
ALTER INDEX deliveries_by_webhook RENAME TO deliveries_by_channel;

-- Like all that is a player's, both are keyed by the player.
ALTER TABLE deliveries ADD player_id uuid;
UPDATE deliveries SET player_id = channels.player_id FROM channels WHERE channels.id = channel_id;
DELETE FROM deliveries WHERE player_id IS NULL;
ALTER TABLE channels DROP CONSTRAINT webhooks_pkey, ADD PRIMARY KEY (player_id, id);
DROP INDEX webhooks_by_player;
CREATE INDEX channels_by_id ON channels (id);
ALTER TABLE deliveries
    DROP CONSTRAINT deliveries_pkey,
    ADD PRIMARY KEY (player_id, id),
    ADD FOREIGN KEY (player_id, channel_id) REFERENCES channels ON DELETE CASCADE;

-- `secret` signs a webhook's posts, unsubscribes a mail address, or is a subscription's `auth`.
ALTER TABLE channels
    ADD medium      text NOT NULL DEFAULT 'webhook',
    ADD kinds       text[], -- null for the medium's own default
    ADD digest_hour smallint, -- null for each notice at once
    ADD time_zone   text,
    ADD confirmed   boolean NOT NULL DEFAULT true, -- a mail address starts without
    ADD push_key    bytea,
    ADD token_id    uuid; -- a subscription ends with the token that added it
CREATE INDEX channels_by_mail_address ON channels (lower(address)) WHERE medium = 'mail';

-- What waits for a channel's next digest.
CREATE TABLE held_notices (
    player_id  uuid NOT NULL,
    channel_id uuid NOT NULL,
    game_id    uuid NOT NULL,
    slot       text NOT NULL, -- a newer notice replaces the one in its slot
    created_at timestamptz NOT NULL,
    notice     text NOT NULL, -- JSON
    PRIMARY KEY (player_id, channel_id, game_id, slot),
    FOREIGN KEY (player_id, channel_id) REFERENCES channels ON DELETE CASCADE
);

-- A link that confirms an address, or resets a password.
CREATE TABLE mail_links (
    player_id  uuid NOT NULL,
    digest     bytea NOT NULL, -- SHA-256 of its token
    channel_id uuid NOT NULL,
    purpose    text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (player_id, digest),
    FOREIGN KEY (player_id, channel_id) REFERENCES channels ON DELETE CASCADE
);

-- How many links a player has asked for, and an address has been sent.
CREATE TABLE mail_allowances (
    subject bytea PRIMARY KEY, -- a digest
    full_at timestamptz NOT NULL
);
CREATE INDEX mail_allowances_by_age ON mail_allowances (full_at);

-- The key by which push services know this server. Browsers tie their subscriptions to it.
CREATE TABLE push_key (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    pkcs8    bytea NOT NULL
);
