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
