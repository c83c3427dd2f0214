-- JSON, or null if there is none: what a game has outside its chain that an append may change, such
-- as standing orders. An append is written only if this is still what it was decided on.
ALTER TABLE games ADD side_state text;
ALTER TYPE new_head ADD ATTRIBUTE parent_side_state text, ADD ATTRIBUTE side_state text;

-- The action was played from its player's standing orders. No hash covers this.
ALTER TABLE events ADD ordered boolean NOT NULL DEFAULT false;
ALTER TYPE new_event ADD ATTRIBUTE ordered boolean;
