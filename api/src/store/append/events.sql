logged AS (
    INSERT INTO events (game_id, seq, at, hash, entry, key_digest, request_digest)
    SELECT *
    FROM (
        SELECT unnest($10::uuid[]) AS game_id, unnest($11::int[]), unnest($12::timestamptz[]),
            unnest($13::bytea[]), unnest($14::text[])::json, unnest($15::uuid[]), unnest($16::uuid[])
    ) event
    WHERE game_id = ANY (ARRAY(SELECT id FROM won))
)
