CREATE TABLE holidays (
    player_id uuid PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    spans     text NOT NULL -- JSON: [{began, ended}], in order. The last may not have ended yet.
);
