ALTER TABLE webhooks
    ADD disabled_reason text, -- null while it is enabled
    ADD slow            boolean NOT NULL DEFAULT false, -- its receiver last took long, or asked for a pause
    ADD failures        integer NOT NULL DEFAULT 0, -- attempts that have failed in a row
    ADD failing_since   timestamptz; -- the first of those

-- Nothing is sent to a receiver until its pause is over.
CREATE TABLE receiver_pauses (
    receiver bytea PRIMARY KEY, -- a digest of a chat channel's URL, or of any other webhook's id
    until    timestamptz NOT NULL
);

-- Which jobs are the oldest, when an owner has too many.
ALTER TABLE jobs ADD queued_at timestamptz NOT NULL DEFAULT now();
