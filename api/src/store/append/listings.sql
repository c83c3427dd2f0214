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
