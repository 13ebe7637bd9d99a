-- Every ended match, under its number in table's log. `summary` is a MatchSummary and `log` a
-- deflated PackedLog, both without player ids: those stand in `players`, by seat, so that
-- forgetting a person rewrites neither. A game or mode that this release does not know is 0.
CREATE TABLE matches (
    sequence bigint PRIMARY KEY,
    ended_ms bigint NOT NULL,
    match_id uuid NOT NULL UNIQUE,
    mode smallint NOT NULL,
    game smallint NOT NULL,
    voided boolean NOT NULL DEFAULT false,
    unreadable boolean NOT NULL,
    players uuid[] NOT NULL,
    summary bytea NOT NULL,
    log bytea NOT NULL
);
ALTER TABLE matches ALTER log SET STORAGE EXTERNAL, ALTER summary SET STORAGE MAIN;

-- A search reads one range of this index, or of the next table's key, for each mode and game that
-- it admits. A page then costs the same however rare its matches are.
CREATE INDEX matches_by_kind ON matches (mode, game, ended_ms, sequence);
CREATE INDEX unreadable_matches ON matches (sequence) WHERE unreadable;

CREATE TABLE histories (
    ended_ms bigint,
    sequence bigint,
    player_id uuid,
    mode smallint,
    game smallint,
    PRIMARY KEY (player_id, mode, game, ended_ms, sequence)
);

-- Deleted accounts. Table's log still has their ids, which are dropped as its entries come in.
CREATE TABLE forgotten (
    player_id uuid PRIMARY KEY
);
