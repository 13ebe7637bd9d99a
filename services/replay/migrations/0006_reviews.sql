-- What ai has worked out from ended matches, under keys of its choosing. A review names no player,
-- and any may be deleted: it is made again when it is next asked for.
CREATE TABLE reviews (
    key text PRIMARY KEY,
    review bytea NOT NULL
);
