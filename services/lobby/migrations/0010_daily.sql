-- One game's contest on one day. Scores are in tenths of a percent.
CREATE TABLE daily_days (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    game text NOT NULL,
    day date NOT NULL,
    secret bytea NOT NULL,
    entrants integer NOT NULL DEFAULT 0,
    -- A match that ends after this counts for nothing.
    closed_at timestamptz,
    -- The places are final, and table has opened the seal.
    revealed boolean NOT NULL DEFAULT false,
    -- The standings below are out of date while `scored` is behind `changes`.
    changes bigint NOT NULL DEFAULT 0,
    scored bigint NOT NULL DEFAULT 0,
    rescore_at timestamptz NOT NULL DEFAULT now(),
    -- Of everyone with a place, rising. A place is found by bisecting it.
    scores smallint[] NOT NULL DEFAULT '{}',
    -- Entrants' numbers, best first.
    leaders integer[] NOT NULL DEFAULT '{}',
    UNIQUE (game, day)
);
CREATE INDEX ON daily_days (day) WHERE NOT revealed;
CREATE INDEX ON daily_days (rescore_at) WHERE scored < changes;

-- A deleted player's entry stays with no name, as others were scored against it.
CREATE TABLE daily_entries (
    day_id integer REFERENCES daily_days,
    number integer,
    player_id uuid REFERENCES players ON DELETE SET NULL,
    -- False if its player was banned or deleted before the day closed.
    counts boolean NOT NULL DEFAULT true,
    -- The sums of its matches' columns.
    ended smallint NOT NULL DEFAULT 0,
    played smallint NOT NULL DEFAULT 0,
    excused smallint NOT NULL DEFAULT 0,
    -- Set once the day is closed.
    score smallint,
    place integer,
    PRIMARY KEY (day_id, number),
    UNIQUE (player_id, day_id)
);
CREATE INDEX ON daily_entries (day_id, number) WHERE NOT counts;

CREATE TABLE daily_matches (
    day_id integer,
    number integer,
    match smallint,
    match_id uuid NOT NULL UNIQUE,
    deals smallint NOT NULL,
    -- These four come from the log. `void_reason` is a trickhall.game.v1.VoidReason.
    ended boolean NOT NULL DEFAULT false,
    completed smallint NOT NULL DEFAULT 0,
    aborted boolean NOT NULL DEFAULT false,
    void_reason smallint,
    played smallint GENERATED ALWAYS AS (CASE WHEN void_reason IS NULL THEN completed ELSE 0 END) STORED,
    -- The last deals, which the server kept from being played or from counting.
    excused smallint GENERATED ALWAYS AS (CASE
        WHEN void_reason = 2 THEN deals
        WHEN void_reason IS NULL AND aborted THEN deals - completed
        ELSE 0 END) STORED,
    PRIMARY KEY (day_id, number, match),
    FOREIGN KEY (day_id, number) REFERENCES daily_entries
);
CREATE INDEX ON daily_matches (day_id) WHERE NOT ended;

-- The variants that someone has been dealt from, and whether the expert has played them yet.
CREATE TABLE daily_variants (
    day_id integer REFERENCES daily_days,
    match smallint,
    variant integer,
    measured boolean NOT NULL DEFAULT false,
    PRIMARY KEY (day_id, match, variant)
);
CREATE INDEX ON daily_variants (day_id) WHERE NOT measured;

-- From the log, but for number 0. That is the expert's, which a later release might play otherwise.
CREATE TABLE daily_results (
    day_id integer,
    variant integer,
    number integer,
    deal smallint,
    points smallint NOT NULL,
    tricks smallint NOT NULL,
    bid smallint,
    declared boolean,
    voided boolean NOT NULL DEFAULT false,
    PRIMARY KEY (day_id, deal, variant, number)
);

CREATE TABLE daily_weeks (
    game text,
    monday date,
    player_id uuid REFERENCES players ON DELETE CASCADE,
    score integer NOT NULL,
    days smallint NOT NULL,
    place integer NOT NULL,
    field integer NOT NULL,
    PRIMARY KEY (player_id, game, monday)
);
CREATE INDEX ON daily_weeks (game, monday, place);

-- A trigger, so that it holds whichever release bans or deletes the player.
CREATE FUNCTION recount_daily_entries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH changed AS (
        UPDATE daily_entries SET counts = TG_OP = 'UPDATE' AND NEW.ban_reason IS NULL
        WHERE player_id = OLD.id
          AND (SELECT closed_at IS NULL FROM daily_days WHERE id = day_id)
        RETURNING day_id
    )
    UPDATE daily_days SET changes = changes + 1 WHERE id IN (SELECT day_id FROM changed);
    RETURN OLD;
END $$;
CREATE TRIGGER daily_ban AFTER UPDATE OF ban_reason ON players FOR EACH ROW
    EXECUTE FUNCTION recount_daily_entries();
CREATE TRIGGER daily_deletion BEFORE DELETE ON players FOR EACH ROW
    EXECUTE FUNCTION recount_daily_entries();

-- Each `summary` is a trickhall.events.v1.MatchSummary.
CREATE TABLE challenges (
    match_id uuid PRIMARY KEY,
    code text NOT NULL UNIQUE,
    sender_id uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    summary bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON challenges (sender_id);

CREATE TABLE challenge_tries (
    challenge_id uuid REFERENCES challenges ON DELETE CASCADE,
    player_id uuid REFERENCES players ON DELETE CASCADE,
    match_id uuid NOT NULL UNIQUE,
    -- From the log, once the match has ended.
    summary bytea,
    began_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (challenge_id, player_id)
);
CREATE INDEX ON challenge_tries (player_id);
