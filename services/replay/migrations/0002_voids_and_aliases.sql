-- `void_reason` is a trickhall.game.v1.VoidReason, and `former_players` is as in `Match`.
ALTER TABLE matches
    ADD COLUMN void_reason smallint NOT NULL DEFAULT 0,
    ADD COLUMN former_players bigint[] NOT NULL DEFAULT '{}';

-- The number that stands for a deleted player: their first matchmade match's, times four, plus
-- their seat in it. So a rebuild finds the same one.
CREATE TABLE aliases (
    player_id uuid PRIMARY KEY,
    alias bigint NOT NULL
);
