CREATE TABLE signature_failures (
  merchant text COLLATE "C" NOT NULL,
  source text COLLATE "C" NOT NULL,
  cause text COLLATE "C" NOT NULL,
  count bigint NOT NULL,
  last_at timestamptz NOT NULL,
  CONSTRAINT signature_failures_merchant_source_cause_pk PRIMARY KEY (merchant, source, cause)
);
CREATE INDEX exceptions_by_resource ON exceptions (merchant, resource_id);
CREATE INDEX audit_decisions ON audit_entries (subject)
  WHERE action IN ('command.paid', 'command.not_paid', 'command.resend', 'command.cancel');
