-- What each name looks like. Not unique: names that looked alike before this table was made stay.
CREATE TABLE name_skeletons (
    skeleton text,
    player_id uuid REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (skeleton, player_id)
);
CREATE INDEX ON name_skeletons (player_id);

-- Of the rules that made the skeletons. When it changes, all are made again.
CREATE TABLE skeleton_edition (edition text NOT NULL);
INSERT INTO skeleton_edition VALUES ('');

-- Names whose skeletons have yet to be made, which SQL cannot do. A trigger fills it, so that it
-- holds the names that release 0.1 writes too. A guest's given name needs none: all are reserved.
CREATE TABLE new_names (player_id uuid PRIMARY KEY REFERENCES players ON DELETE CASCADE);

CREATE FUNCTION note_new_name() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO new_names VALUES (NEW.id) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
CREATE TRIGGER note_name AFTER INSERT ON players
    FOR EACH ROW WHEN (NEW.name !~ '^Guest [0-9]{8}$') EXECUTE FUNCTION note_new_name();
CREATE TRIGGER note_new_name AFTER UPDATE OF name ON players
    FOR EACH ROW WHEN (NEW.name <> OLD.name) EXECUTE FUNCTION note_new_name();

-- What may not be used for a while: a name's skeleton or an outside identity, as a SHA-256.
CREATE TABLE holds (
    digest bytea,
    cause text CHECK (cause IN ('deleted', 'banned', 'taken away')),
    -- Whose it was.
    player_id uuid NOT NULL,
    until timestamptz NOT NULL,
    PRIMARY KEY (digest, cause)
);
CREATE INDEX ON holds (player_id);
CREATE INDEX ON holds (until);

-- A copy of voice's word filter, so that names are checked while voice is away.
CREATE TABLE word_filter (listing bytea NOT NULL);
INSERT INTO word_filter VALUES ('');

CREATE TABLE declined_requests (
    player_id uuid REFERENCES players ON DELETE CASCADE,
    asker_id uuid REFERENCES players ON DELETE CASCADE,
    until timestamptz NOT NULL,
    PRIMARY KEY (player_id, asker_id)
);
CREATE INDEX ON declined_requests (asker_id);

-- Whoever has sat in a match that came to a result. A projection of table's whole log.
CREATE TABLE finishers (player_id uuid PRIMARY KEY REFERENCES players ON DELETE CASCADE);
