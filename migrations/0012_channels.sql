-- A channel is a webhook, a mail address or a push subscription.
ALTER TABLE webhooks RENAME TO channels;
ALTER INDEX webhooks_by_player RENAME TO channels_by_player;
ALTER TABLE channels RENAME url TO address;
ALTER TABLE deliveries RENAME webhook_id TO channel_id;
ALTER INDEX deliveries_by_webhook RENAME TO deliveries_by_channel;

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
    channel_id uuid NOT NULL REFERENCES channels ON DELETE CASCADE,
    game_id    uuid NOT NULL,
    slot       text NOT NULL, -- a newer notice replaces the one in its slot
    created_at timestamptz NOT NULL,
    notice     text NOT NULL, -- JSON
    PRIMARY KEY (player_id, channel_id, game_id, slot)
);
CREATE INDEX held_notices_by_channel ON held_notices (channel_id);

-- A link that confirms an address, or resets a password.
CREATE TABLE mail_links (
    player_id  uuid NOT NULL,
    digest     bytea NOT NULL, -- SHA-256 of its token
    channel_id uuid NOT NULL REFERENCES channels ON DELETE CASCADE,
    purpose    text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (player_id, digest)
);
CREATE INDEX mail_links_by_channel ON mail_links (channel_id);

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
