-- Links to matches. They are no projection, so a rebuild leaves them. `reach` is a Reach.
-- A link works only in the `epoch` of table's log that it was made in: a backup does not know
-- which links were withdrawn after it, and must not bring one back.
CREATE TABLE shares (
    player_id uuid,
    match_id uuid,
    code text NOT NULL UNIQUE,
    seat smallint NOT NULL,
    reach smallint NOT NULL,
    epoch integer NOT NULL,
    shared_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (player_id, match_id)
);
