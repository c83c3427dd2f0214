queued AS (
    INSERT INTO deliveries (webhook_id, kind, game_id, seq, created_at, next_attempt_at)
    SELECT webhook.id, kind, game_id, seq, due_at, due_at
    FROM unnest($33::uuid[], $34::uuid[], $35::text[], $36::int[], $37::timestamptz[])
            AS notice (game_id, player_id, kind, seq, due_at),
        LATERAL (SELECT id FROM webhooks WHERE player_id = notice.player_id OFFSET 0) webhook
    WHERE game_id = ANY (ARRAY(SELECT id FROM won))
    RETURNING game_id
),
