-- Grows the archive to :games games by copying the rows of those that have finished, under older
-- ids. A copy would fail its audit, but weighs on every table and index as a real game does, and
-- belongs to the same players.
CREATE TEMP TABLE originals AS
    SELECT game_id AS original, row_number() OVER () - 1 AS n FROM listings WHERE status = 'finished';
CREATE TEMP TABLE copies AS
    SELECT (lpad(to_hex(i), 12, '0') || left(md5(i::text), 20))::uuid AS copy, original
    FROM generate_series(1, :games - (SELECT count(*) FROM games)) i
    JOIN originals ON n = i % (SELECT count(*) FROM originals)
    ORDER BY i;
ANALYZE copies;
INSERT INTO games (id, seed, invite, seq, hash, updated_at, waits, asked)
    SELECT copy, seed, invite, seq, hash, updated_at, waits, asked FROM copies JOIN games ON id = original;
INSERT INTO listings (game_id, title, status, public, summary, ruleset, seats, created_at)
    SELECT copy, title, status, public, summary, ruleset, seats, created_at
    FROM copies JOIN listings ON game_id = original;
INSERT INTO members (game_id, player_id, ended_at, seat, hosts, invited, won)
    SELECT copy, player_id, ended_at, seat, hosts, invited, won FROM copies JOIN members ON game_id = original;
INSERT INTO events (game_id, seq, at, key_digest, request_digest, hash, entry)
    SELECT copy, seq, at, key_digest, request_digest, hash, entry
    FROM copies, LATERAL (SELECT * FROM events WHERE game_id = original ORDER BY seq) log;
