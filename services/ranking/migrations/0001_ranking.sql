-- One person's part in one ended match, and what it changed for them. The other tables can be
-- worked out again from this one, which is how a match is voided.
CREATE TABLE plays (
    -- The match's entry in table's log.
    sequence bigint NOT NULL,
    seat smallint NOT NULL,
    player_id uuid NOT NULL,
    match_id uuid NOT NULL,
    -- The game's number times ten, plus the seats.
    ladder smallint NOT NULL,
    ended_at timestamptz NOT NULL,
    place smallint NOT NULL,
    absent boolean NOT NULL,
    against_bots boolean NOT NULL,
    -- A trickhall.ranking.v1.Unrated. If it is zero, the four figures of skill are set.
    unrated smallint NOT NULL,
    tally jsonb NOT NULL,
    mu_before float8,
    sigma_before float8,
    mu_after float8,
    sigma_after float8,
    experience_gained integer NOT NULL,
    experience_after integer NOT NULL,
    achievements text[] NOT NULL,
    PRIMARY KEY (sequence, seat)
);
CREATE INDEX plays_of_player ON plays (player_id, sequence);
CREATE INDEX plays_of_match ON plays (match_id);

-- Experience, statistics and achievements. Half of each page is kept free for updates in place.
CREATE TABLE careers (
    player_id uuid PRIMARY KEY,
    career jsonb NOT NULL
) WITH (fillfactor = 50);

-- A player on one ladder. `season` and `week` are the first days of the latest ones played in.
CREATE TABLE standings (
    player_id uuid NOT NULL,
    ladder smallint NOT NULL,
    listed boolean NOT NULL,
    mu float8 NOT NULL,
    sigma float8 NOT NULL,
    rating integer NOT NULL,
    matches integer NOT NULL,
    wins integer NOT NULL,
    season date NOT NULL,
    season_matches integer NOT NULL,
    season_wins integer NOT NULL,
    week date NOT NULL,
    week_matches integer NOT NULL,
    week_wins integer NOT NULL,
    PRIMARY KEY (player_id, ladder)
);
-- The rating is negated so that one row comparison finds a place in a list.
CREATE INDEX all_time_list ON standings (ladder, (-rating), player_id) WHERE listed;
CREATE INDEX season_list ON standings (ladder, season, (-rating), player_id) WHERE listed;
CREATE INDEX week_list ON standings (ladder, week, (-rating), player_id) WHERE listed;

-- How many hold each rating on each list. A rank is a sum over these few rows, however many
-- players there are. `period` is a trickhall.ranking.v1.Period.
CREATE TABLE rating_counts (
    ladder smallint NOT NULL,
    period smallint NOT NULL,
    began date NOT NULL,
    rating integer NOT NULL,
    players integer NOT NULL,
    PRIMARY KEY (ladder, period, began, rating)
) WITH (fillfactor = 50);

-- The settings pin an index plan, however small the tables look.
CREATE FUNCTION count_ratings() RETURNS trigger LANGUAGE plpgsql
    SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off AS $$
BEGIN
    MERGE INTO rating_counts AS counted USING (
        SELECT ladder, period, began, rating, count(*) * TG_ARGV[0]::integer AS players
        FROM changed,
             LATERAL (VALUES (1, date 'epoch'), (2, season), (3, week)) AS list (period, began)
        WHERE listed GROUP BY ladder, period, began, rating
    ) AS more
    ON (counted.ladder, counted.period, counted.began, counted.rating)
     = (more.ladder, more.period, more.began, more.rating)
    WHEN NOT MATCHED THEN
        INSERT VALUES (more.ladder, more.period, more.began, more.rating, more.players)
    WHEN MATCHED AND counted.players + more.players = 0 THEN DELETE
    WHEN MATCHED THEN UPDATE SET players = counted.players + more.players;
    RETURN NULL;
END $$;
CREATE TRIGGER inserted AFTER INSERT ON standings REFERENCING NEW TABLE AS changed
    EXECUTE FUNCTION count_ratings('1');
CREATE TRIGGER updated_new AFTER UPDATE ON standings REFERENCING NEW TABLE AS changed
    EXECUTE FUNCTION count_ratings('1');
CREATE TRIGGER updated_old AFTER UPDATE ON standings REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION count_ratings('-1');
CREATE TRIGGER deleted AFTER DELETE ON standings REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION count_ratings('-1');

-- Deleted and banned accounts, from the lobby's feed. A rebuild leaves this table alone.
CREATE TABLE hidden_players (
    player_id uuid PRIMARY KEY,
    deleted boolean NOT NULL
);
