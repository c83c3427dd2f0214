-- Finds players by the start of their name, whatever the database's collation.
CREATE INDEX players_by_name ON players ((lower(name) COLLATE "C"));
