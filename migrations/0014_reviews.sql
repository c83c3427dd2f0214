-- Any row can be deleted: a review is computed again when it is next asked for.
CREATE TABLE reviews (
    game_id  uuid PRIMARY KEY,
    basis    text NOT NULL, -- the release that computes it, and the hash of the game's last event
    progress double precision NOT NULL DEFAULT 0,
    review   text -- JSON, once it is done
);
