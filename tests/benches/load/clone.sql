-- Grows the archive to :games games by copying the rows of those that have finished, under older
-- ids. A copy would fail its audit, and has only the first ten events of its log.
CREATE TEMP TABLE originals AS
    SELECT game_id AS original, row_number() OVER () - 1 AS n FROM listings WHERE status = 'finished';
CREATE TEMP TABLE copies AS
    SELECT i, (lpad(to_hex(i), 12, '0') || left(md5(i::text), 20))::uuid AS copy, original,
        timestamptz '2020-01-01Z' + i * interval '1 minute' AS made_at
    FROM generate_series(1, :games - (SELECT count(*) FROM games)) i
    JOIN originals ON n = i % (SELECT count(*) FROM originals)
    ORDER BY i;
ANALYZE copies;
INSERT INTO games (id, seed, invite, seq, hash, updated_at, waits, asked)
    SELECT copy, seed, invite, seq, hash, updated_at, waits, asked FROM copies JOIN games ON id = original
    ORDER BY i;
INSERT INTO listings (game_id, title, status, public, summary, ruleset, seats, created_at)
    SELECT copy, title, status, i % 11 > 0, summary, CASE WHEN i % 7 = 0 THEN 'rulebook' ELSE 'house' END,
        2 + i % 3, made_at
    FROM copies JOIN listings ON game_id = original ORDER BY i;
INSERT INTO events (game_id, seq, at, key_digest, request_digest, hash, entry)
    SELECT copy, seq, at, key_digest, request_digest, hash, entry
    FROM copies, LATERAL (SELECT * FROM events WHERE game_id = original AND seq < 10 ORDER BY seq) log;

-- 20,000 copies, spread over the whole archive, keep the players who act and read. The others go to
-- new players, who have 100 games each, but for one player who has a hundredth of all games.
INSERT INTO members (game_id, player_id, ended_at, seat, hosts, invited, won, private, tally)
    SELECT copy,
        CASE
            WHEN i % 100 = 1 AND seat = 0 THEN md5('0')::uuid
            WHEN i % (:games / 20000) = 0 THEN player_id
            ELSE md5((1 + i % (:games / 100) * 2 + seat)::text)::uuid
        END,
        made_at, seat, hosts, invited, won, i % 11 = 0, CASE WHEN i % 11 > 0 THEN tally END
    FROM copies JOIN members ON game_id = original ORDER BY i;
INSERT INTO players (id, name) SELECT md5(i::text)::uuid, 'Player ' || i FROM generate_series(0, :games / 50) i;
INSERT INTO ratings (title, holder, program, rating, deviation, games, provisional)
    SELECT 'dragonwood', id, false, 1500 + hashtext(id::text) % 700, 60, 100, false FROM players;

-- A tenth as many clocks as games, none of them due.
INSERT INTO jobs (subject, slot, kind, owner, due_at)
    SELECT copy, '00000000-0000-0000-0000-000000000000', 'clock', md5((i / 100)::text)::uuid, now() + interval '1 day'
    FROM copies WHERE i % 10 = 0;
