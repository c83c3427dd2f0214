born AS (
    INSERT INTO games (id, seed, invite, creation_key, rematch_of,
                       seq, hash, updated_at, waits, asked, due_at)
    SELECT ($1)[i], seed, invite, creation_key, rematch_of,
        ($4)[i], ($5)[i], ($6)[i], ($7)[i], ($8)[i], ($9)[i]
    FROM (
        SELECT unnest($17::int[]) AS i, unnest($18::bytea[]) AS seed, unnest($19::text[]) AS invite,
            unnest($20::uuid[]) AS creation_key, unnest($21::uuid[]) AS rematch_of
    ) birth
    WHERE ($3)[i] IS NULL OR ($3)[i] = (SELECT id FROM epoch WHERE only_row)
    ON CONFLICT DO NOTHING
    RETURNING id
),
won AS MATERIALIZED (SELECT id FROM moved UNION ALL SELECT id FROM born),
