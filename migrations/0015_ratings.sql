-- Ratings follow from the logs, and `fogwood rebuild` writes them again. They belong to their title.

-- Its row is the lock on a title's ratings.
CREATE TABLE rating_counts (
    title      text PRIMARY KEY,
    stale_from bytea -- the first `position` that has yet to be counted, or counted again
);

-- A row for each seat of each finished rated game.
CREATE TABLE rating_changes (
    title     text NOT NULL,
    game_id   uuid NOT NULL,
    seat      smallint NOT NULL,
    position  bytea NOT NULL, -- the game's end and then its id, as bytes that sort in that order
    ended_at  timestamptz NOT NULL,
    holder    text NOT NULL, -- a player's id, or a built-in bot's name
    program   boolean NOT NULL,
    rank      smallint NOT NULL,
    -- These are null until the game is counted. All but the first are as it left them.
    before    double precision,
    rating    double precision,
    deviation double precision,
    games     integer,
    PRIMARY KEY (title, game_id, seat)
);
CREATE INDEX rating_changes_in_order ON rating_changes (title, position, seat);
CREATE INDEX rating_changes_by_holder ON rating_changes (title, holder, position);

-- Each holder's latest change.
CREATE TABLE ratings (
    title       text NOT NULL,
    holder      text NOT NULL,
    program     boolean NOT NULL,
    rating      double precision NOT NULL,
    deviation   double precision NOT NULL,
    games       integer NOT NULL,
    provisional boolean NOT NULL,
    PRIMARY KEY (title, holder)
);
CREATE INDEX ratings_ranked ON ratings (title, program, provisional, rating DESC, holder);
