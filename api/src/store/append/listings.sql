listed AS (
    INSERT INTO listings (game_id, title, status, public, summary)
    SELECT *
    FROM (
        SELECT unnest($22::uuid[]) AS game_id, unnest($23::text[]), unnest($24::text[]),
            unnest($25::boolean[]), unnest($26::text[])
    ) listing
    WHERE game_id = ANY (ARRAY(SELECT id FROM won))
    ON CONFLICT (game_id) DO UPDATE
    SET title = excluded.title, status = excluded.status, public = excluded.public,
        summary = excluded.summary
),
enrolled AS (
    INSERT INTO members (game_id, player_id, ended_at, seat, hosts, invited)
    SELECT game_id, player_id, coalesce(ended_at, 'infinity'), seat, hosts, invited
    FROM (
        SELECT unnest($27::uuid[]) AS game_id, unnest($28::uuid[]) AS player_id,
            unnest($29::timestamptz[]) AS ended_at, unnest($30::smallint[]) AS seat,
            unnest($31::boolean[]) AS hosts, unnest($32::boolean[]) AS invited
    ) member
    WHERE game_id = ANY (ARRAY(SELECT id FROM won))
    ON CONFLICT (game_id, player_id) DO UPDATE
    SET ended_at = excluded.ended_at, seat = excluded.seat, hosts = excluded.hosts,
        invited = excluded.invited
),
