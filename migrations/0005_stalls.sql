-- When a node last found that it could not store a move. No node pulses just after that.
ALTER TABLE pulse ADD refused_at timestamptz;

-- A time in which one game could not take a move, though others could. Its clock gives that back.
CREATE TABLE stalls (
    game_id  uuid NOT NULL,
    seq      integer NOT NULL, -- the game's head at the time
    began_at timestamptz NOT NULL,
    ended_at timestamptz NOT NULL,
    PRIMARY KEY (game_id, seq)
);
