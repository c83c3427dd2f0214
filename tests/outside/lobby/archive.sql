-- An archive of $games games, copied from the one listing that exists, in which every filter has a
-- long way to look. The rare title and statuses are among the oldest games, and the newest fifth are
-- all private. Player 0 hosts most public games, and player 1 has a seat in those. Players 2 to 1001
-- share the rest.
CREATE TEMP TABLE made AS
    SELECT lpad(to_hex(i), 32, '0')::uuid AS id, i,
        CASE WHEN i % 100 < 3 AND i < $games / 5 THEN 'adventure_land' ELSE 'dragonwood' END AS title,
        CASE WHEN i % 101 < 3 AND i < $games / 5 THEN (ARRAY['open', 'playing', 'aborted'])[i % 101 + 1]
            ELSE 'finished' END AS status,
        i % 7 <> 0 AND i < $games / 5 * 4 AS public
    FROM generate_series(1, $games) i;
INSERT INTO games (id, seed, invite, seq, hash, updated_at, waits, asked)
    SELECT made.id, seed, invite, seq, hash, updated_at, waits, asked FROM made, games;
INSERT INTO listings (game_id, title, status, public, summary, ruleset, seats, created_at)
    SELECT id, made.title, made.status, made.public, summary,
        CASE WHEN i % 103 < 3 AND i < $games / 5 THEN 'rulebook' ELSE 'house' END,
        CASE WHEN i % 107 < 3 AND i < $games / 5 THEN 3 ELSE 2 END,
        '2020-01-01T00:00Z'::timestamptz + i * interval '1 hour'
    FROM made, listings;
INSERT INTO members (game_id, player_id, ended_at, seat, hosts, invited, won, private, tally)
    SELECT id, ('f' || lpad(to_hex(player), 31, '0'))::uuid,
        CASE WHEN status IN ('open', 'playing') THEN 'infinity' ELSE now() END, seat, seat = 0, false,
        status = 'finished' AND seat = i % 2, NOT public,
        CASE WHEN public AND status = 'finished' THEN title END
    FROM made, generate_series(0, 1) seat,
        LATERAL (SELECT CASE WHEN public AND i % 3 <> 0 AND title = 'dragonwood' THEN seat
                             ELSE 2 + (i / 3 + seat) % 1000 END) it (player);
ANALYZE;
