-- A batch of appends, in one commit. A game's rows are written only if the game is in `won`.
WITH created AS (
    INSERT INTO games (id, seed, invite, seq, hash, updated_at, waits, asked)
    SELECT id, seed, invite, seq, hash, updated_at, waits, asked
    FROM unnest($1::new_game[]) game JOIN unnest($2::new_head[]) head USING (id)
    ON CONFLICT (id) DO NOTHING
    RETURNING id
),
-- The appends whose parent is still the stored head. A locked game is left for its next try.
current AS (
    SELECT head.*
    FROM unnest($2::new_head[]) head,
        LATERAL (
            SELECT hash, side_state, damaged_seq FROM games WHERE id = head.id FOR NO KEY UPDATE SKIP LOCKED
        ) stored
    WHERE stored.hash = head.parent AND stored.damaged_seq IS NULL
        AND stored.side_state IS NOT DISTINCT FROM head.parent_side_state
),
moved AS (
    UPDATE games
    SET (seq, hash, updated_at, waits, asked, side_state)
        = (current.seq, current.hash, current.updated_at, current.waits, current.asked, current.side_state)
    FROM current WHERE games.id = current.id
    RETURNING games.id
),
won AS (
    SELECT array_agg(id) AS ids FROM (TABLE created UNION ALL TABLE moved) game
),
logged AS (
    INSERT INTO events (game_id, seq, at, hash, entry, key_digest, request_digest, ordered)
    SELECT game_id, seq, at, hash, entry::json, key_digest, request_digest, ordered
    FROM won, unnest($3::new_event[]) WHERE game_id = ANY (won.ids)
),
listed AS (
    INSERT INTO listings (game_id, title, status, public, summary, ruleset, seats, created_at)
    SELECT listing.* FROM won, unnest($4::new_listing[]) listing WHERE game_id = ANY (won.ids)
    ON CONFLICT (game_id) DO UPDATE
    SET (title, status, public, summary, ruleset, seats, created_at)
        = (excluded.title, excluded.status, excluded.public, excluded.summary, excluded.ruleset, excluded.seats, excluded.created_at)
    RETURNING game_id
),
members_added AS (
    INSERT INTO members (game_id, player_id, ended_at, seat, hosts, invited, won)
    SELECT game_id, player_id, coalesce(ended_at, 'infinity'), seat, hosts, invited, member.won
    FROM won, unnest($5::new_member[]) member WHERE game_id = ANY (won.ids)
    ON CONFLICT (game_id, player_id) DO UPDATE
    SET (ended_at, seat, hosts, invited, won)
        = (excluded.ended_at, excluded.seat, excluded.hosts, excluded.invited, excluded.won)
),
members_removed AS (
    DELETE FROM members USING listed
    WHERE members.game_id = listed.game_id
        AND (members.game_id, player_id) NOT IN (SELECT game_id, player_id FROM unnest($5::new_member[]))
),
jobs_added AS (
    INSERT INTO jobs (subject, slot, kind, owner, payload, due_at, ready)
    SELECT job.* FROM won, unnest($6::new_job[]) job WHERE subject = ANY (won.ids)
    ON CONFLICT (subject, slot) DO UPDATE
    SET (kind, owner, payload, due_at, ready, claim, failures)
        = (excluded.kind, excluded.owner, excluded.payload, excluded.due_at, excluded.ready, NULL, 0)
),
jobs_removed AS (
    DELETE FROM jobs USING current
    WHERE current.ends_job AND subject = current.id AND slot = '00000000-0000-0000-0000-000000000000'
)
SELECT coalesce(ids, '{}') FROM won
