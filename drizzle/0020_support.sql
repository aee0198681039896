DROP INDEX "audit_decisions";--> statement-breakpoint
CREATE INDEX "attempts_by_request" ON "attempts" USING btree (hashtext(request_id)) WHERE request_id is not null;--> statement-breakpoint
CREATE INDEX "audit_decisions" ON "audit_entries" USING btree ("subject") WHERE (action in ('command.paid', 'command.not_paid', 'command.resend', 'command.cancel') or action like 'exception.%');