-- A batch of appends, in one commit. It gives the ids of the games that it wrote.
--
-- Each statement names one game, which is what lets Citus run the whole call on the worker that
-- holds `first_game`.
CREATE FUNCTION append(
    first_game uuid, lock_wait text, new_heads new_head[], new_events new_event[],
    new_listings new_listing[], new_members new_member[], new_jobs new_job[]
) RETURNS uuid[] LANGUAGE plpgsql AS $$
DECLARE
    written uuid[] := '{}';
    staying uuid[];
    head    new_head;
    event   new_event;
    listing new_listing;
    member  new_member;
    job     new_job;
BEGIN
    lock_wait := set_config('lock_timeout', lock_wait, true);

    FOREACH head IN ARRAY new_heads LOOP
        IF head.parent IS NULL THEN
            INSERT INTO games (id, seed, invite, seq, hash, updated_at, waits, asked)
            VALUES (head.id, head.seed, head.invite, head.seq, head.hash, head.updated_at, head.waits, head.asked)
            ON CONFLICT (id) DO NOTHING;
            CONTINUE WHEN NOT FOUND;
        ELSE
            -- The parent must still be the stored head. A locked game is left for its next try.
            PERFORM FROM games
            WHERE id = head.id AND hash = head.parent AND damaged_seq IS NULL
                AND side_state IS NOT DISTINCT FROM head.parent_side_state
            FOR NO KEY UPDATE SKIP LOCKED;
            CONTINUE WHEN NOT FOUND;
            UPDATE games
            SET seq = head.seq, hash = head.hash, updated_at = head.updated_at, waits = head.waits,
                asked = head.asked, side_state = head.side_state
            WHERE id = head.id;
        END IF;
        IF head.ends_job THEN
            DELETE FROM jobs WHERE subject = head.id AND slot = '00000000-0000-0000-0000-000000000000';
        END IF;
        written := written || head.id;
    END LOOP;

    FOREACH event IN ARRAY new_events LOOP
        CONTINUE WHEN event.game_id <> ALL (written);
        INSERT INTO events (game_id, seq, at, hash, entry, key_digest, request_digest, ordered)
        VALUES (event.game_id, event.seq, event.at, event.hash, event.entry::json, event.key_digest,
            event.request_digest, event.ordered);
    END LOOP;

    FOREACH listing IN ARRAY new_listings LOOP
        CONTINUE WHEN listing.game_id <> ALL (written);
        INSERT INTO listings (game_id, title, status, public, summary, ruleset, seats, created_at)
        VALUES (listing.game_id, listing.title, listing.status, listing.public, listing.summary,
            listing.ruleset, listing.seats, listing.created_at)
        ON CONFLICT (game_id) DO UPDATE
        SET title = excluded.title, status = excluded.status, public = excluded.public,
            summary = excluded.summary, ruleset = excluded.ruleset, seats = excluded.seats,
            created_at = excluded.created_at;

        staying := '{}';
        FOREACH member IN ARRAY new_members LOOP
            CONTINUE WHEN member.game_id <> listing.game_id;
            INSERT INTO members (game_id, player_id, ended_at, seat, hosts, invited, won, private, tally)
            VALUES (member.game_id, member.player_id, coalesce(member.ended_at, 'infinity'),
                member.seat, member.hosts, member.invited, member.won, member.private, member.tally)
            ON CONFLICT (game_id, player_id) DO UPDATE
            SET ended_at = excluded.ended_at, seat = excluded.seat, hosts = excluded.hosts,
                invited = excluded.invited, won = excluded.won, private = excluded.private,
                tally = excluded.tally;
            staying := staying || member.player_id;
        END LOOP;
        DELETE FROM members WHERE game_id = listing.game_id AND player_id <> ALL (staying);
    END LOOP;

    FOREACH job IN ARRAY new_jobs LOOP
        CONTINUE WHEN job.subject <> ALL (written);
        INSERT INTO jobs (subject, slot, kind, owner, payload, due_at, ready)
        VALUES (job.subject, job.slot, job.kind, job.owner, job.payload, job.due_at, job.ready)
        ON CONFLICT (subject, slot) DO UPDATE
        SET kind = excluded.kind, owner = excluded.owner, payload = excluded.payload,
            due_at = excluded.due_at, ready = excluded.ready, claim = NULL, failures = 0,
            queued_at = excluded.queued_at;
    END LOOP;

    RETURN written;
END
$$;

-- Which worker holds a game, once `fogwood distribute` has replaced this.
CREATE FUNCTION worker_of(game uuid) RETURNS integer LANGUAGE sql AS 'SELECT NULL::integer';
