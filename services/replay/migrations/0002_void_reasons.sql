ALTER TABLE matches ADD COLUMN void_reason text NOT NULL DEFAULT '';
