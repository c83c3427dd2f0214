queued AS (
    INSERT INTO deliveries (webhook_id, kind, game_id, seq, created_at, next_attempt_at)
    SELECT webhook.id, kind, game_id, seq, due_at, due_at
    FROM unnest($19::uuid[], $20::uuid[], $21::text[], $22::int[], $23::timestamptz[])
            AS notice (game_id, player_id, kind, seq, due_at),
        LATERAL (SELECT id FROM webhooks WHERE player_id = notice.player_id OFFSET 0) webhook
    WHERE game_id = ANY (ARRAY(SELECT id FROM won))
    RETURNING game_id
),
