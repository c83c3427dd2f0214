-- One batch of appends, in one commit. Each game's events and side effects are written only where
-- its stored head is the parent that they were decided on.
WITH head AS NOT MATERIALIZED (
    -- In a select list, `unnest` needs no temporary store.
    SELECT unnest($1::uuid[]) AS id, unnest($2::bytea[]) AS parent, unnest($3::uuid[]) AS epoch,
        unnest($4::int[]) AS seq, unnest($5::bytea[]) AS hash,
        unnest($6::timestamptz[]) AS updated_at, unnest($7::text[]) AS waits,
        unnest($8::smallint[]) AS asked, unnest($9::timestamptz[]) AS due_at
),
moved AS (
    UPDATE games
    SET (seq, hash, updated_at, waits, asked, due_at)
        = (head.seq, head.hash, head.updated_at, head.waits, head.asked, head.due_at)
    FROM head
    -- Unlike `=`, this leaves one plan: a lookup for each input, in turn, and so in order of id.
    WHERE games.id BETWEEN head.id AND head.id AND games.hash = head.parent
        -- An append that was decided from a node's memory alone needs that to be confirmed too.
        AND (head.epoch IS NULL
             OR (head.epoch = (SELECT id FROM epoch WHERE only_row) AND damaged_seq IS NULL))
    RETURNING games.id
),
