born AS (
    INSERT INTO games (id, seed, invite, creation_key, rematch_of,
                       seq, hash, updated_at, waits, asked, due_at)
    SELECT id, decode(seed, 'hex'), invite, creation_key, rematch_of,
        ($4)[i], ($5)[i], ($6)[i], ($7)[i], ($8)[i], ($9)[i]
    FROM json_to_recordset($17::json)
            AS birth (id uuid, seed text, invite text, creation_key uuid, rematch_of uuid),
        array_position($1, id) i
    ON CONFLICT DO NOTHING
    RETURNING id
),
won AS MATERIALIZED (SELECT id FROM moved UNION ALL SELECT id FROM born),
relisted AS MATERIALIZED (
    SELECT *
    FROM json_to_recordset($18::json)
        AS listing (game_id uuid, title text, status text, public boolean, summary text,
                    ended_at timestamptz, members json)
    WHERE game_id = ANY (ARRAY(SELECT id FROM won))
),
listed AS (
    INSERT INTO listings (game_id, title, status, public, summary)
    SELECT game_id, title, status, public, summary FROM relisted
    ON CONFLICT (game_id) DO UPDATE
    SET title = excluded.title, status = excluded.status, public = excluded.public,
        summary = excluded.summary
),
present AS (
    INSERT INTO members (game_id, player_id, ended_at, seat, hosts, invited)
    SELECT game_id, player_id, coalesce(ended_at, 'infinity'), seat, hosts, invited
    FROM relisted,
        json_to_recordset(members)
            AS member (player_id uuid, seat smallint, hosts boolean, invited boolean)
    ON CONFLICT (game_id, player_id) DO UPDATE
    SET ended_at = excluded.ended_at, seat = excluded.seat, hosts = excluded.hosts,
        invited = excluded.invited
    RETURNING game_id, player_id
),
departed AS (
    DELETE FROM members
    WHERE game_id = ANY (ARRAY(SELECT game_id FROM relisted))
        AND (game_id, player_id) NOT IN (SELECT game_id, player_id FROM present)
),
queued AS (
    INSERT INTO deliveries (webhook_id, kind, game_id, seq, created_at, next_attempt_at)
    SELECT webhook.id, kind, game_id, seq, due_at, due_at
    FROM unnest($19::uuid[], $20::uuid[], $21::text[], $22::int[], $23::timestamptz[])
            AS notice (game_id, player_id, kind, seq, due_at),
        LATERAL (SELECT id FROM webhooks WHERE player_id = notice.player_id OFFSET 0) webhook
    WHERE game_id = ANY (ARRAY(SELECT id FROM won))
    RETURNING game_id
),
