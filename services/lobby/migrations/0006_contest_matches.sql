-- Release 0.1 would start a contest's match without its cards, so such a row's `retry_at` is
-- infinity, and this stands for it.
ALTER TABLE matches ADD COLUMN contest_retry_at timestamptz;
