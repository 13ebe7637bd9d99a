-- What ai measured of a match: a trickhall.ai.v1.Conduct. It names nobody, and outlasts a rebuild.
CREATE TABLE examined (
    match_id uuid PRIMARY KEY,
    conduct bytea NOT NULL
);

-- The replica whose turn it is to look for cheats, and the last announcement that has been studied.
CREATE TABLE examiner (
    name uuid,
    until timestamptz NOT NULL,
    position bigint NOT NULL
);
INSERT INTO examiner VALUES (NULL, now(), 0);
