-- The requests to start it that table has not refused. Any of them may yet take effect.
ALTER TABLE matches ADD COLUMN askings integer NOT NULL DEFAULT 0;
