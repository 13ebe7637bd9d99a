CREATE TABLE tournament_series (
    id uuid PRIMARY KEY,
    request_key bytea UNIQUE,
    plan bytea NOT NULL,
    every interval NOT NULL,
    time_zone text NOT NULL,
    -- The starts of the first tournament, and of the latest that has been made.
    first_at timestamptz NOT NULL,
    last_at timestamptz NOT NULL
);

-- Whatever changes a tournament, its entrants or its tables locks this row first.
CREATE TABLE tournaments (
    id uuid PRIMARY KEY,
    code text NOT NULL UNIQUE,
    request_key bytea UNIQUE,
    organiser uuid REFERENCES players ON DELETE SET NULL,
    official boolean NOT NULL,
    series_id uuid REFERENCES tournament_series ON DELETE SET NULL,
    -- Apart from the plan, since it is a player's own words and must go with them.
    name text NOT NULL,
    plan bytea NOT NULL,
    public boolean NOT NULL,
    secret bytea NOT NULL,
    -- A `trickhall.lobby.v1.TournamentState`. From 5 on, it is over.
    state smallint NOT NULL,
    round smallint NOT NULL DEFAULT 0,
    opened_round smallint NOT NULL DEFAULT 0,
    next_at timestamptz NOT NULL,
    wake_at timestamptz NOT NULL,
    -- When any replica may take its next step. Null if there is nothing left to do.
    due_at timestamptz,
    version bigint NOT NULL DEFAULT 0
);
CREATE INDEX ON tournaments (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX ON tournaments (state, next_at);
CREATE INDEX ON tournaments (organiser);
CREATE INDEX ON tournaments (series_id) WHERE series_id IS NOT NULL;

-- A deleted player's row stays without them, as their opponents' tie-breaks rest on it.
CREATE TABLE entrants (
    tournament_id uuid REFERENCES tournaments ON DELETE CASCADE,
    number integer,
    player_id uuid REFERENCES players ON DELETE SET NULL,
    ready_from smallint,
    partner_id uuid REFERENCES players ON DELETE SET NULL,
    side integer,
    withdrawn boolean NOT NULL DEFAULT false,
    removed boolean NOT NULL DEFAULT false,
    PRIMARY KEY (tournament_id, number),
    UNIQUE (player_id, tournament_id)
);
CREATE INDEX ON entrants (partner_id) WHERE partner_id IS NOT NULL;

-- A round's draw, stored with its matches. The key is what keeps a round from starting twice.
CREATE TABLE tournament_tables (
    tournament_id uuid REFERENCES tournaments ON DELETE CASCADE,
    round smallint,
    number integer,
    sides integer[] NOT NULL,
    -- Null for a bye.
    match_id uuid UNIQUE,
    -- By seat: an entrant's number, or null for a bot.
    seats integer[] NOT NULL,
    -- When it was to be stopped, table did not have it or could not read it.
    lost boolean NOT NULL DEFAULT false,
    PRIMARY KEY (tournament_id, round, number)
);

-- A projection of table's log. Points and standings are worked out from it when they are read.
CREATE TABLE tournament_results (
    match_id uuid PRIMARY KEY REFERENCES tournament_tables (match_id) ON DELETE CASCADE,
    places smallint[] NOT NULL,
    absent smallint[] NOT NULL,
    -- By deal and side.
    changes integer[][] NOT NULL,
    cut_short boolean NOT NULL,
    aborted boolean NOT NULL,
    voided boolean NOT NULL DEFAULT false
);

CREATE VIEW tables_playing AS
    SELECT tournament_id, round, number, match_id FROM tournament_tables drawn
    WHERE match_id IS NOT NULL AND NOT lost
        AND NOT EXISTS (SELECT FROM tournament_results WHERE match_id = drawn.match_id);

-- Made anew whenever a finished tournament's standings may have changed.
CREATE TABLE trophies (
    player_id uuid REFERENCES players ON DELETE CASCADE,
    tournament_id uuid REFERENCES tournaments ON DELETE CASCADE,
    place smallint NOT NULL,
    sides integer NOT NULL,
    PRIMARY KEY (player_id, tournament_id)
);
CREATE INDEX ON trophies (tournament_id);

-- It has a clock however few its people are, so one person alone takes a timed seat too.
ALTER TABLE matches ADD COLUMN in_tournament boolean NOT NULL DEFAULT false;
CREATE TRIGGER take_lone_seat AFTER INSERT ON matches FOR EACH ROW
    WHEN (cardinality(NEW.people) = 1 AND NEW.in_tournament) EXECUTE FUNCTION take_timed_seats();

CREATE FUNCTION announce_tournament() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce('tournament', NEW.id);
    IF NEW.state <> OLD.state THEN
        PERFORM announce('check_ins', player_id) FROM entrants
        WHERE tournament_id = NEW.id AND ready_from IS NULL;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER announce AFTER UPDATE OF version ON tournaments FOR EACH ROW
    WHEN (NEW.version <> OLD.version) EXECUTE FUNCTION announce_tournament();

CREATE FUNCTION announce_entrant() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM announce('check_ins', OLD.player_id);
    RETURN NULL;
END $$;
CREATE TRIGGER announce AFTER UPDATE OF ready_from, withdrawn, removed OR DELETE ON entrants
    FOR EACH ROW WHEN (OLD.ready_from IS NULL) EXECUTE FUNCTION announce_entrant();

-- A trigger, so that it holds for the bans and deletions that the last release makes, too.
CREATE FUNCTION review_tournaments() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE tournaments SET version = version + 1, due_at = now(),
        name = CASE WHEN organiser = OLD.id THEN '' ELSE name END
    WHERE id = ANY(array(
        SELECT id FROM tournaments WHERE organiser = OLD.id
        UNION SELECT tournament_id FROM entrants WHERE player_id = OLD.id));
    RETURN coalesce(NEW, OLD);
END $$;
CREATE TRIGGER review_tournaments_of_deleted BEFORE DELETE ON players
    FOR EACH ROW EXECUTE FUNCTION review_tournaments();
CREATE TRIGGER review_tournaments_of_banned AFTER UPDATE OF ban_reason ON players FOR EACH ROW
    WHEN ((NEW.ban_reason IS NULL) <> (OLD.ban_reason IS NULL))
    EXECUTE FUNCTION review_tournaments();
