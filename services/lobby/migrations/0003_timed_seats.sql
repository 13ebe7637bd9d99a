-- Who sits in a match with a running clock, which is one with two people or more. The key is what
-- keeps anyone from sitting in two, whichever replica seats them and by whatever route.
CREATE TABLE timed_seats (
    player_id uuid PRIMARY KEY,
    match_id uuid NOT NULL REFERENCES matches ON DELETE CASCADE,
    -- Taking this seat cost them their place in the queue.
    lost_ticket boolean NOT NULL DEFAULT false
);
CREATE INDEX ON timed_seats (match_id);

ALTER TABLE matches
    -- False from a release that seats people without looking, whose matches cannot be refused.
    ADD COLUMN exclusive boolean NOT NULL DEFAULT false,
    -- Those of its people who have left it for good, as far as the lobby has asked.
    ADD COLUMN released uuid[] NOT NULL DEFAULT '{}';

ALTER TABLE rooms
    -- Members who have not agreed to the terms since they changed.
    ADD COLUMN unaware uuid[] NOT NULL DEFAULT '{}',
    -- Members who were ready until another match took them.
    ADD COLUMN called_away uuid[] NOT NULL DEFAULT '{}',
    ADD COLUMN host_ready_at timestamptz NOT NULL DEFAULT now();

ALTER TABLE tickets
    -- Its player is reached through the web service, which may be away without our knowing.
    ADD COLUMN via_web boolean NOT NULL DEFAULT false,
    -- The last match that its player is known to have heard of.
    ADD COLUMN received uuid,
    -- The match that was called off, which sent it back to the front of the queue, and when.
    ADD COLUMN called_off uuid,
    ADD COLUMN called_off_at timestamptz;

-- Since when it has reached the database without a break, and seen no other replica die.
ALTER TABLE replicas ADD COLUMN steady_since timestamptz NOT NULL DEFAULT now();

-- Rated matches that a player left or did not come to. One a match, however often it is heard of.
CREATE TABLE strikes (
    player_id uuid REFERENCES players ON DELETE CASCADE,
    match_id uuid,
    -- A `trickhall.game.v1.Fate`.
    fate smallint NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (player_id, match_id)
);

-- Seats of banned and deleted players, until table has confirmed that they are given up.
CREATE TABLE evictions (
    match_id uuid REFERENCES matches ON DELETE CASCADE,
    player_id uuid,
    retry_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (match_id, player_id)
);

-- A ticket that a matching pass holds is skipped, since that pass may be waiting for our seats.
-- The next pass lapses it.
CREATE FUNCTION lapse_tickets(seated uuid[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH lapsed AS (
        DELETE FROM tickets WHERE player_id = ANY(array(
            SELECT player_id FROM tickets WHERE player_id = ANY(seated) AND match_id IS NULL
            FOR UPDATE SKIP LOCKED))
        RETURNING player_id)
    UPDATE timed_seats SET lost_ticket = true WHERE player_id = ANY(array(TABLE lapsed));
END $$;

-- Rooms come before seats, as they do for a room that starts its own match, so that two matches
-- that want one person never wait for each other.
CREATE FUNCTION take_timed_seats() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE rooms SET version = version + 1,
        called_away = called_away || array(SELECT unnest(ready) INTERSECT SELECT unnest(NEW.people)),
        ready = array(SELECT unnest(ready) EXCEPT SELECT unnest(NEW.people))
    WHERE people && NEW.people AND ready && NEW.people;
    INSERT INTO timed_seats SELECT unnest(NEW.people) AS person, NEW.id ORDER BY person;
    PERFORM lapse_tickets(NEW.people);
    RETURN NULL;
END $$;

CREATE FUNCTION note_timed_seats() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO timed_seats SELECT unnest(NEW.people) AS person, NEW.id ORDER BY person
    ON CONFLICT (player_id) DO UPDATE SET match_id = NEW.id;
    RETURN NULL;
END $$;

CREATE TRIGGER take_timed_seats AFTER INSERT ON matches FOR EACH ROW
    WHEN (cardinality(NEW.people) > 1 AND NEW.exclusive) EXECUTE FUNCTION take_timed_seats();
CREATE TRIGGER note_timed_seats AFTER INSERT ON matches FOR EACH ROW
    WHEN (cardinality(NEW.people) > 1 AND NOT NEW.exclusive) EXECUTE FUNCTION note_timed_seats();
CREATE TRIGGER announce_release AFTER UPDATE OF released ON matches
    FOR EACH ROW EXECUTE FUNCTION announce_match();

INSERT INTO timed_seats
SELECT DISTINCT ON (person) person, id FROM matches, unnest(people) person
WHERE cardinality(people) > 1 ORDER BY person, id DESC;
