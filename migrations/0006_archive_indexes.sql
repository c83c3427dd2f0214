-- An index for each filter of the archive, in the order of its pages. Public and private games are
-- looked for apart, so `public` leads.
CREATE INDEX listings_by_age ON listings (public, game_id);
CREATE INDEX listings_by_title ON listings (public, title, game_id);
DROP INDEX listings_by_status;
CREATE INDEX listings_by_status ON listings (public, status, game_id);
CREATE INDEX listings_by_title_and_status ON listings (public, title, status, game_id);

CREATE INDEX members_by_host ON members (player_id, game_id) WHERE hosts;
