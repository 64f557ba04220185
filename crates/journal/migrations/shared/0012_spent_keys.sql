ALTER TABLE steps ADD COLUMN keys_spent BIGINT NOT NULL DEFAULT 0; -- how many idempotency keys its write has used up
