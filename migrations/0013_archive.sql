-- More filters for the archive. This rewrites `listings` and `members`. The summaries are matched as
-- text, so that a damaged one cannot stop the upgrade.
ALTER TABLE listings ADD ruleset text, ADD seats smallint, ADD created_at timestamptz;
UPDATE listings SET
    ruleset = substring(summary FROM '"ruleset":"(\w+)"'),
    seats = substring(summary FROM '"seats":(\d),"visibility"')::smallint,
    created_at = (SELECT at FROM events WHERE events.game_id = listings.game_id AND seq = 0);
CREATE INDEX listings_by_ruleset ON listings (public, ruleset, game_id);
CREATE INDEX listings_by_seats ON listings (public, seats, game_id);
CREATE INDEX listings_by_creation ON listings (public, created_at, game_id);
ALTER TYPE new_listing
    ADD ATTRIBUTE ruleset text, ADD ATTRIBUTE seats smallint, ADD ATTRIBUTE created_at timestamptz;

-- With these, a player's private games and their record are found without reading their listings.
ALTER TABLE members
    ADD won boolean NOT NULL DEFAULT false, -- alone or level with others
    ADD private boolean NOT NULL DEFAULT false,
    ADD tally text; -- the title, if the game counts in the player's profile
UPDATE members SET
    won = status = 'finished' AND seat IS NOT NULL
        AND seat::text = ANY (SELECT (regexp_matches(summary, '"seat":(\d),"score":-?\d+,"rank":1,', 'g'))[1]),
    private = NOT public,
    tally = CASE WHEN public AND status = 'finished' AND seat IS NOT NULL THEN title END
    FROM listings WHERE listings.game_id = members.game_id;
-- The games in which a player has a seat are then found from the index alone.
DROP INDEX members_by_player;
CREATE INDEX members_by_player ON members (player_id, game_id) INCLUDE (seat, invited);
CREATE INDEX members_by_win ON members (player_id, game_id) WHERE won;
CREATE INDEX members_in_private ON members (player_id, game_id) WHERE private;
CREATE INDEX members_by_tally ON members (player_id, tally, won) WHERE tally IS NOT NULL;
ALTER TYPE new_member ADD ATTRIBUTE won boolean, ADD ATTRIBUTE private boolean, ADD ATTRIBUTE tally text;

-- A player's link to a private game that is over.
CREATE TABLE shares (
    game_id   uuid NOT NULL,
    player_id uuid NOT NULL,
    invite    text NOT NULL,
    PRIMARY KEY (game_id, player_id)
);
CREATE INDEX shares_by_player ON shares (player_id);

-- Games from files. They stay out of the log, so that they count for nothing and can be deleted.
CREATE TABLE imports (
    game_id     uuid PRIMARY KEY, -- version 8, which no game of this server has
    player_id   uuid NOT NULL,
    signature   bytea NOT NULL, -- of its receipt, by which a repeat is known
    summary     text NOT NULL, -- JSON
    names       text NOT NULL, -- JSON: by each id in its log, and by each seat's placeholder
    export      text NOT NULL, -- as Fogwood writes it
    imported_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX imports_by_player ON imports (player_id);
