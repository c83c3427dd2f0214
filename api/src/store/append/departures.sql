departed AS (
    DELETE FROM members
    WHERE game_id = ANY (ARRAY(SELECT id FROM won WHERE id = ANY ($22)))
        AND (game_id, player_id) NOT IN (SELECT unnest($27), unnest($28))
),
