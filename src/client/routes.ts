// Generated from the OpenAPI document by `npm run client:types`.

export interface Routes {
  get: {
    /**
     * List batches, newest first
     */
    "/v1/batches": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          state?: "awaiting_approval";
        };
      };
      answer: {
        data: Batch[];
        next_cursor: string | null;
      };
    };
    /**
     * List the accounts that a payout run left out of a batch
     */
    "/v1/batches/{id}/skipped": {
      input: {
        path: {
          id: string;
        };
      };
      answer: {
        data: {
          account: string;
          code: string;
          reason: string;
        }[];
      };
    };
    /**
     * Download an empty spreadsheet for a batch
     */
    "/v1/batches/template": {
      input: {
        query?: {
          format?: "csv" | "xlsx";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
          language?: "es" | "en";
        };
      };
      answer: Response;
    };
    /**
     * Read a batch with its progress
     */
    "/v1/batches/{id}": {
      input: {
        path: {
          id: string;
        };
      };
      answer: Batch;
    };
    /**
     * List a batch's payees, and what became of each
     */
    "/v1/batches/{id}/items": {
      input: {
        path: {
          id: string;
        };
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          /**
           * Only those that failed, or were rejected or canceled, and are not being paid by another command.
           */
          only?: "unpaid";
        };
      };
      answer: {
        data: BatchItem[];
        next_cursor: string | null;
      };
    };
    /**
     * Export the same
     */
    "/v1/batches/{id}/results": {
      input: {
        path: {
          id: string;
        };
        query?: {
          format?: "csv" | "xlsx";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
          language?: "es" | "en";
          /**
           * Only those that failed, or were rejected or canceled, and are not being paid by another command.
           */
          only?: "unpaid";
        };
      };
      answer: Response;
    };
    /**
     * List commands, newest first
     */
    "/v1/commands": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          state?:
            "awaiting_approval" | "queued" | "canceled" | "rejected" | "unknown" | "accepted" | "settled" | "failed";
          /**
           * Only those unsent for 30 minutes, or accepted and unpaid for four days.
           */
          overdue?: "true";
          /**
           * Only payouts that were marked as paid, and have no journal.
           */
          unposted?: "true";
          batch?: string;
          reference?: string;
          /**
           * Those that debit this account, or hold some of it.
           */
          account?: string;
          party?: string;
          /**
           * Only those whose amounts are held.
           */
          holding?: "true";
          /**
           * A reference, a command's id, the provider's id for it, or what it refunds.
           */
          search?: string;
        };
      };
      answer: {
        data: Command[];
        next_cursor: string | null;
      };
    };
    /**
     * See what is left to refund of a payment
     */
    "/v1/refundable": {
      input: {
        query: {
          /**
           * The source that would send the refund.
           */
          source: string;
          payment_id: string;
        };
      };
      answer: {
        /**
         * Minor units.
         */
        amount: string;
        currency: string;
      };
    };
    /**
     * Read a command with its attempts and journals
     */
    "/v1/commands/{id}": {
      input: {
        path: {
          id: string;
        };
      };
      answer: {
        /**
         * Also its external id at the provider.
         */
        id: string;
        source: string;
        kind:
          | "bank_transfer"
          | "breb_transfer"
          | "disbursement"
          | "collection_link"
          | "breb_collection"
          | "checkout"
          | "card"
          | "refund"
          | "capture"
          | "cancel";
        reference: string;
        state: "awaiting_approval" | "queued" | "canceled" | "rejected" | "unknown" | "accepted" | "settled" | "failed";
        reason: string | null;
        priority: string;
        /**
         * Minor units.
         */
        amount: string | null;
        currency: string | null;
        account: string | null;
        party: string | null;
        /**
         * What was withheld beside `amount`; below zero, the IVA in a refund.
         */
        taxes:
          | {
              account: string;
              /**
               * Minor units.
               */
              amount: string;
            }[]
          | null;
        refund_of: string | null;
        /**
         * The id of the batch that it is in. A single payout that needs approval is a batch of one.
         */
        batch: string | null;
        /**
         * The gateway's payment that it refunds, captures or cancels.
         */
        payment_id: string | null;
        /**
         * When a checkout's link expires.
         */
        expires_at: string | null;
        provider_id: string | null;
        /**
         * The provider's answer, without personal details.
         */
        answer: {
          [k: string]: unknown;
        } | null;
        created_by: string;
        created_at: string;
        next_attempt_at: string | null;
        attempts: {
          number: number;
          started_at: string;
          /**
           * Null during the call, and for good after a crash.
           */
          finished_at: string | null;
          idempotency_key: string | null;
          http_status: number | null;
          /**
           * The id that the provider's support asks for.
           */
          request_id: string | null;
          error: string | null;
        }[];
        lookups: {
          number: number;
          started_at: string;
          /**
           * Null during the call, and for good after a crash.
           */
          finished_at: string | null;
          idempotency_key: string | null;
          http_status: number | null;
          /**
           * The id that the provider's support asks for.
           */
          request_id: string | null;
          error: string | null;
        }[];
        /**
         * The calls to end a checkout's link.
         */
        endings: {
          number: number;
          started_at: string;
          /**
           * Null during the call, and for good after a crash.
           */
          finished_at: string | null;
          idempotency_key: string | null;
          http_status: number | null;
          /**
           * The id that the provider's support asks for.
           */
          request_id: string | null;
          error: string | null;
        }[];
        journals: Journal[];
      };
    };
    /**
     * List the provider's banks
     */
    "/v1/banks": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          source?: string;
          kind?: "transfers" | "pse";
        };
      };
      answer: {
        data: {
          code: string;
          name: string;
          /**
           * Empty where Mono does not say.
           */
          account_types: string[];
        }[];
        next_cursor: string | null;
      };
    };
    /**
     * Follow the feed of changes
     */
    "/v1/changes": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
        };
      };
      answer: {
        data: Change[];
        next_cursor: string;
      };
    };
    /**
     * List pushes that are not delivered
     */
    "/v1/notifications": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          state?: "pending" | "dead";
        };
      };
      answer: {
        data: Notification[];
        next_cursor: string | null;
      };
    };
    /**
     * List events, newest first
     */
    "/v1/events": {
      input: {
        query?: {
          source?: string;
          event_id?: string;
          status?: "pending" | "applied" | "stale" | "waiting" | "ignored" | "invalid" | "conflict" | "dead" | "voided";
          type?: string;
          /**
           * A payment's id also finds its captures and refunds.
           */
          resource_id?: string;
          /**
           * Received at or after.
           */
          from?: string;
          /**
           * Received before.
           */
          to?: string;
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
        };
      };
      answer: {
        data: Event[];
        next_cursor: string | null;
      };
    };
    /**
     * Read an event with its deliveries and journals
     */
    "/v1/events/{source}/{event_id}": {
      input: {
        path: {
          source: string;
          event_id: string;
        };
      };
      answer: {
        source: string;
        event_id: string;
        type: string | null;
        status: "pending" | "applied" | "stale" | "waiting" | "ignored" | "invalid" | "conflict" | "dead" | "voided";
        reason: string | null;
        delivery_count: number;
        origin: "webhook" | "reconciliation";
        received_at: string;
        resource_kind: string | null;
        resource_id: string | null;
        payment_id: string | null;
        /**
         * The state that the event reports.
         */
        state: string | null;
        occurred_at: string | null;
        deliveries: {
          number: number;
          received_at: string;
          status: "accepted" | "duplicate" | "conflict";
        }[];
        journals: Journal[];
      };
    };
    /**
     * Read a delivery's bytes as they arrived
     */
    "/v1/events/{source}/{event_id}/raw": {
      input: {
        path: {
          source: string;
          event_id: string;
        };
        query?: {
          delivery?: number;
        };
      };
      answer: Response;
    };
    /**
     * List journals
     */
    "/v1/journals": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          /**
           * A payment's id also finds its captures and refunds.
           */
          resource_id?: string;
          /**
           * The account and all below it.
           */
          account?: string;
          /**
           * Effective at or after.
           */
          from?: string;
          /**
           * Effective before.
           */
          to?: string;
          /**
           * By effective_at, then by number.
           */
          order?: "asc" | "desc";
        };
      };
      answer: {
        data: Journal[];
        next_cursor: string | null;
      };
    };
    /**
     * Find a payment by whatever a customer knows of it
     */
    "/v1/search": {
      input: {
        query: {
          /**
           * An id, a journal's number, all or part of a reference or of a batch's name, an account, an amount as people type it, or a person's name or document.
           */
          q: string;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
        };
      };
      answer: {
        data: Match[];
        /**
         * Each match has this very id or reference.
         */
        is_exact: boolean;
        /**
         * Where nothing matches: the newest sales that a reconciliation found without their reference.
         */
        unreferenced?: Match[];
        /**
         * Set while older records have not been searched, even after an empty page.
         */
        next_cursor: string | null;
      };
    };
    /**
     * Find payments by your own reference, or by any id
     */
    "/v1/resources": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          /**
           * Your own external_id, entity_id or reference.
           */
          reference?: string;
          /**
           * The same, or the provider's id of a resource or its parent.
           */
          search?: string;
        };
      };
      answer: {
        data: Resource[];
        next_cursor: string | null;
      };
    };
    /**
     * Read a resource with its history and journals
     */
    "/v1/resources/{source}/{kind}/{id}": {
      input: {
        path: {
          source: string;
          kind:
            | "payment"
            | "capture"
            | "refund"
            | "dispute"
            | "dispute_fee"
            | "chargeback"
            | "settlement"
            | "conversion"
            | "collection_intent"
            | "collection_attempt"
            | "collection"
            | "bank_transfer"
            | "outgoing_transfer"
            | "deposit"
            | "ledger_transaction"
            | "card_transaction"
            | "payout"
            | "bank_debit"
            | "top_up"
            | "receipt";
          id: string;
        };
        query?: {
          payment_id?: string;
        };
      };
      answer: {
        source: string;
        kind:
          | "payment"
          | "capture"
          | "refund"
          | "dispute"
          | "dispute_fee"
          | "chargeback"
          | "settlement"
          | "conversion"
          | "collection_intent"
          | "collection_attempt"
          | "collection"
          | "bank_transfer"
          | "outgoing_transfer"
          | "deposit"
          | "ledger_transaction"
          | "card_transaction"
          | "payout"
          | "bank_debit"
          | "top_up"
          | "receipt";
        id: string;
        parent_id: string | null;
        state: string;
        /**
         * The provider's time for the state.
         */
        occurred_at: string;
        /**
         * Minor units.
         */
        amount: string | null;
        /**
         * Minor units.
         */
        fee: string;
        currency: string | null;
        account: string;
        external_id: string | null;
        reference: string | null;
        counterparty_name: string | null;
        counterparty_document: string | null;
        /**
         * Where its own money is in the books. One that is `repeated` may be the same money as another, and is left out.
         */
        posting: "posted" | "waiting" | "opening_balance" | "rejected" | "repeated" | "voided" | "none";
        /**
         * Payments only.
         */
        captured?: string;
        /**
         * Payments only.
         */
        refunded?: string;
        /**
         * A payment's first 1000 captures, refunds and disputes.
         */
        parts: Resource[];
        /**
         * Its last 1000 events in order of arrival, refused ones too.
         */
        history: Event[];
        journals: Journal[];
        /**
         * The voidings, moves, applications and amendments that bore on it.
         */
        decisions: {
          at: string;
          action: "void" | "unvoid" | "move" | "unmove" | "apply" | "unapply" | "amend" | "cancel_order" | "return";
          by: string;
          note: string | null;
        }[];
      };
    };
    /**
     * List what needs a person
     */
    "/v1/exceptions": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          state?: "open" | "resolved" | "all";
          kind?:
            | "refund_waiting"
            | "delivery_conflict"
            | "movement_conflict"
            | "contradiction"
            | "event_invalid"
            | "event_dead"
            | "dated_ahead"
            | "opening_undone"
            | "opening_redone"
            | "command_unknown"
            | "attempt_pending"
            | "command_lost"
            | "history_unchecked"
            | "long_wait"
            | "same_money"
            | "reference_near"
            | "live_event_ignored"
            | "money_unapplied"
            | "defaults_changed"
            | "command_revived"
            | "paid_after_failure"
            | "paid_twice"
            | "amount_differs"
            | "posted_before_answer"
            | "overpaid"
            | "overdrawn"
            | "differs_at_provider"
            | "missing_at_provider"
            | "fetch_failing"
            | "needs_review"
            | "sale_untold"
            | "money_not_settled"
            | "stuck_open"
            | "lookalike";
        };
      };
      answer: {
        data: Exception[];
        next_cursor: string | null;
      };
    };
    /**
     * List expected payments, newest first
     */
    "/v1/expected-payments": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          state?:
            | "awaiting"
            | "partly_paid"
            | "paid"
            | "overpaid"
            | "partly_refunded"
            | "refunded"
            | "charged_back"
            | "canceled";
          /**
           * Registered at or after.
           */
          from?: string;
          /**
           * Registered before.
           */
          to?: string;
          reference?: string;
          /**
           * Those in which this account has, or has had, a split.
           */
          account?: string;
          /**
           * Only those with money on hold; with `account`, of that account.
           */
          unreleased?: "true";
          older_than_days?: number | null;
          /**
           * In place of `account`: a party's id.
           */
          party?: string;
        };
      };
      answer: {
        data: ExpectedPayment[];
        next_cursor: string | null;
      };
    };
    /**
     * See what was paid of an order, its attempts, and whether another is safe
     */
    "/v1/expected-payments/{reference}": {
      input: {
        path: {
          reference: string;
        };
      };
      answer: {
        reference: string;
        state:
          | "awaiting"
          | "partly_paid"
          | "paid"
          | "overpaid"
          | "partly_refunded"
          | "refunded"
          | "charged_back"
          | "canceled";
        /**
         * Minor units.
         */
        amount: string;
        currency: string;
        /**
         * Before fees, and without what was undone.
         */
        paid: string;
        /**
         * Minor units.
         */
        refunded: string;
        /**
         * What chargebacks have taken.
         */
        disputed: string;
        /**
         * What it holds of its buyer's: paid too much, or for what was returned or canceled.
         */
        owed_back: string;
        chargebacks: "merchant" | "shares";
        splits: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
          hold?: boolean;
          hold_until?: string;
        }[];
        /**
         * What each account has of it now.
         */
        shares: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
        }[];
        /**
         * The part of those that is on hold.
         */
        unreleased: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
        }[];
        /**
         * The accounts that are still to be released.
         */
        on_hold: string[];
        created_at: string;
        /**
         * Its first 1,000 payments and refunds.
         */
        movements: {
          source: string;
          kind:
            | "payment"
            | "capture"
            | "refund"
            | "dispute"
            | "dispute_fee"
            | "chargeback"
            | "settlement"
            | "conversion"
            | "collection_intent"
            | "collection_attempt"
            | "collection"
            | "bank_transfer"
            | "outgoing_transfer"
            | "deposit"
            | "ledger_transaction"
            | "card_transaction"
            | "payout"
            | "bank_debit"
            | "top_up"
            | "receipt";
          id: string;
          parent_id: string | null;
          state: string;
          /**
           * The provider's time for the state.
           */
          occurred_at: string;
          /**
           * Minor units.
           */
          amount: string | null;
          /**
           * Minor units.
           */
          fee: string;
          currency: string | null;
          account: string;
          external_id: string | null;
          reference: string | null;
          counterparty_name: string | null;
          counterparty_document: string | null;
          /**
           * Where its own money is in the books. One that is `repeated` may be the same money as another, and is left out.
           */
          posting: "posted" | "waiting" | "opening_balance" | "rejected" | "repeated" | "voided" | "none";
          /**
           * Payments only.
           */
          captured?: string;
          /**
           * Payments only.
           */
          refunded?: string;
          /**
           * A person applied it.
           */
          is_applied: boolean;
        }[];
        /**
         * Oldest first.
         */
        versions: {
          version: number;
          at: string;
          /**
           * Minor units.
           */
          amount: string;
          splits: {
            account: string;
            /**
             * Minor units.
             */
            amount: string;
            hold?: boolean;
            hold_until?: string;
          }[];
          /**
           * What a return took off.
           */
          returned:
            | {
                account: string;
                /**
                 * Minor units.
                 */
                amount: string;
              }[]
            | null;
          is_canceled: boolean;
          /**
           * Null for the first.
           */
          by: string | null;
          note: string | null;
        }[];
        releases: {
          account: string;
          at: string;
          by: string | null;
          is_undo: boolean;
        }[];
        /**
         * Oldest first: its latest 100 checkouts, and as many payments without one.
         */
        attempts: OrderAttempt[];
        /**
         * A checkout would be taken now: it is not paid, and no attempt is in flight.
         */
        safe_to_retry: boolean;
      };
    };
    /**
     * List parties, by their ids
     */
    "/v1/parties": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          kind?: "seller" | "supplier" | "employee";
          state?: "paused" | "awaiting_approval";
          /**
           * Part of an id or an account; for a token that sees personal data, of a name or a document too.
           */
          search?: string;
        };
      };
      answer: {
        data: Party[];
        next_cursor: string | null;
      };
    };
    /**
     * Download an empty spreadsheet for parties
     */
    "/v1/exports/parties-template": {
      input: {
        query?: {
          format?: "csv" | "xlsx";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
          language?: "es" | "en";
        };
      };
      answer: Response;
    };
    /**
     * Read a party
     */
    "/v1/parties/{id}": {
      input: {
        path: {
          id: string;
        };
      };
      answer: Party;
    };
    /**
     * Read a seller's statement: her orders, her payouts and her balance
     */
    "/v1/parties/{id}/statement": {
      input: {
        path: {
          id: string;
        };
        query?: {
          /**
           * Effective at or after.
           */
          from?: string;
          /**
           * Effective before.
           */
          to?: string;
          currency?: string;
        };
      };
      answer: PartyStatement;
    };
    /**
     * Export the same, by default as XLSX in Spanish
     */
    "/v1/exports/party-statement": {
      input: {
        query: {
          /**
           * Effective at or after.
           */
          from?: string;
          /**
           * Effective before.
           */
          to?: string;
          currency?: string;
          party: string;
          format?: "csv" | "xlsx";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
          language?: "es" | "en";
        };
      };
      answer: Response;
    };
    /**
     * See what each gateway owes, since when, and what it kept
     */
    "/v1/reports/gateways": {
      input: {
        query?: {
          /**
           * The start of the period for what was kept. By default, this month's.
           */
          from?: string;
          /**
           * Exclusive.
           */
          to?: string;
        };
      };
      answer: Gateways;
    };
    /**
     * List balances
     */
    "/v1/balances": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          /**
           * The account and all below it.
           */
          account?: string;
          /**
           * By default, now. A moment is exclusive, and a date includes that whole day.
           */
          as_of?: string;
        };
      };
      answer: {
        data: Balance[];
        next_cursor: string | null;
        /**
         * Each parent account with all below it, over every page. At most the 1,000 nearest the top.
         */
        totals: Balance[];
      };
    };
    /**
     * Read a journal
     */
    "/v1/journals/{id}": {
      input: {
        path: {
          id: string;
        };
      };
      answer: Journal;
    };
    /**
     * See what a person should confirm before posting: a future date, or a new account
     */
    "/v1/doubts": {
      input: {
        query?: {
          /**
           * Up to 20, separated by commas.
           */
          accounts?: string;
          effective_at?: string;
        };
      };
      answer: {
        doubts: string[];
      };
    };
    /**
     * Download an empty spreadsheet for journals
     */
    "/v1/exports/journals-template": {
      input: {
        query?: {
          format?: "csv" | "xlsx";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
          language?: "es" | "en";
        };
      };
      answer: Response;
    };
    /**
     * List closings, latest first, with those that were reopened
     */
    "/v1/closings": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
        };
      };
      answer: {
        data: Closing[];
        next_cursor: string | null;
      };
    };
    /**
     * List bank statements, newest first
     */
    "/v1/statements": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
        };
      };
      answer: {
        data: {
          id: string;
          account: string;
          currency: string;
          first_day: string;
          last_day: string;
          lines: number;
          matched: number;
          difference_count: number;
          /**
           * The lines add up to the bank's own balances.
           */
          proved: boolean;
          /**
           * Minor units.
           */
          opening_balance: string | null;
          /**
           * Minor units.
           */
          closing_balance: string | null;
          /**
           * What was left out or assumed in reading the file.
           */
          warnings: string[];
          /**
           * The layout that the file was read with.
           */
          layout: string | null;
          uploaded_by: string;
          uploaded_at: string;
        }[];
        next_cursor: string | null;
      };
    };
    /**
     * Read a bank statement's differences
     */
    "/v1/statements/{id}": {
      input: {
        path: {
          id: string;
        };
      };
      answer: BankStatement;
    };
    /**
     * List all of a statement's differences
     */
    "/v1/statements/{id}/differences": {
      input: {
        path: {
          id: string;
        };
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
        };
      };
      answer: {
        data: {
          kind: "only_in_statement" | "only_in_books" | "amount_mismatch" | "several_candidates" | "lookalike";
          /**
           * In the file.
           */
          row: number | null;
          date: string;
          /**
           * Money in is positive.
           */
          statement_amount: string | null;
          /**
           * Minor units.
           */
          books_amount: string | null;
          reference: string | null;
          description: string | null;
          resource_id: string | null;
          /**
           * Of a match by hand, its oldest line lists all, and each other line up to 20.
           */
          journal_ids: string[];
          /**
           * The source_key that the line's journal would have, with ~2 added after a reversal.
           */
          booking_key: string | null;
        }[];
        next_cursor: string | null;
      };
    };
    /**
     * List the lines that matched, and why
     */
    "/v1/statements/{id}/matches": {
      input: {
        path: {
          id: string;
        };
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
        };
      };
      answer: {
        data: StatementMatch[];
        next_cursor: string | null;
      };
    };
    /**
     * Read the bank's balance, the books', and each item between them
     */
    "/v1/statements/{id}/reconciliation": {
      input: {
        path: {
          id: string;
        };
      };
      answer: BankReconciliation;
    };
    /**
     * Export a bank reconciliation
     */
    "/v1/exports/reconciliation": {
      input: {
        query: {
          format?: "csv" | "xlsx";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
          language?: "es" | "en";
          /**
           * The statement's id.
           */
          statement: string;
        };
      };
      answer: Response;
    };
    /**
     * List the rules that book lines by their description
     */
    "/v1/booking-rules": {
      input: {};
      answer: {
        data: BookingRule[];
      };
    };
    /**
     * List the saved layouts and the banks'
     */
    "/v1/statement-layouts": {
      input: {};
      answer: {
        data: StatementLayout[];
      };
    };
    /**
     * Download what an auditor keeps of a closed period, with its seal
     */
    "/v1/exports/pack": {
      input: {
        query?: {
          /**
           * The last day of a closing that holds. By default, the latest.
           */
          through?: string;
          language?: "es" | "en";
        };
      };
      answer: Response;
    };
    /**
     * See what is left before a period is closed
     */
    "/v1/closings/checklist": {
      input: {
        query: {
          /**
           * The last day that is to be closed.
           */
          through: string;
        };
      };
      answer: Checklist;
    };
    /**
     * See what is left to do
     */
    "/v1/status": {
      input: {};
      answer: Status;
    };
    /**
     * List the sources, each with its webhook's URL, its last delivery and the next step
     */
    "/v1/sources": {
      input: {};
      answer: {
        data: Source[];
      };
    };
    /**
     * List every write, newest first
     */
    "/v1/audit": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
        };
      };
      answer: {
        data: AuditEntry[];
        next_cursor: string | null;
      };
    };
    /**
     * Read today's cash, what gateways owe and what is owed to sellers
     */
    "/v1/reports/overview": {
      input: {};
      answer: Overview;
    };
    /**
     * Read a verification
     */
    "/v1/verifications/{id}": {
      input: {
        path: {
          id: string;
        };
      };
      answer: Verification;
    };
    /**
     * List reconciliations, newest first
     */
    "/v1/reconciliations": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
        };
      };
      answer: {
        data: {
          id: string;
          state: "running" | "done" | "failed" | "canceled";
          progress: string | null;
          /**
           * Why it failed.
           */
          error: string | null;
          requested_by: string;
          created_at: string;
          finished_at: string | null;
          source: string;
          from: string;
          to: string;
          compared: number;
          /**
           * Of differences, as the run left them.
           */
          counts: {
            healed: number;
            open: number;
            dismissed: number;
          };
          balances: {
            account: string;
            currency: string;
            /**
             * Minor units.
             */
            at_provider: string;
            /**
             * Minor units.
             */
            in_books: string;
            /**
             * The provider's balance less the books'. Mono's fees, GMF and missed deposits show here, since it lists none of them.
             */
            gap: string;
            /**
             * Minor units.
             */
            pending_in: string;
            /**
             * Minor units.
             */
            pending_out: string;
          }[];
        }[];
        next_cursor: string | null;
      };
    };
    /**
     * Read a reconciliation with its differences
     */
    "/v1/reconciliations/{id}": {
      input: {
        path: {
          id: string;
        };
      };
      answer: Reconciliation;
    };
    /**
     * Read an account's statement
     */
    "/v1/reports/statement": {
      input: {
        query: {
          /**
           * The account and all below it.
           */
          account: string;
          /**
           * Needed when the account has several.
           */
          currency?: string;
          /**
           * Effective at or after.
           */
          from?: string;
          /**
           * Effective before.
           */
          to?: string;
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          /**
           * With desc, newest first.
           */
          order?: "asc" | "desc";
        };
      };
      answer: {
        data: AccountStatementLine[];
        next_cursor: string | null;
        account: string;
        /**
         * The code that was set for the account. Null while none is.
         */
        account_code: string | null;
        /**
         * The code that was set, or else the suggested one.
         */
        code: string;
        currency: string;
        /**
         * Minor units.
         */
        opening_balance: string;
        /**
         * Minor units.
         */
        debits: string;
        /**
         * Minor units.
         */
        credits: string;
        /**
         * Minor units.
         */
        closing_balance: string;
      };
    };
    /**
     * Read the trial balance
     */
    "/v1/reports/trial-balance": {
      input: {
        query?: {
          /**
           * What was posted before this is the opening balance.
           */
          from?: string;
          /**
           * A moment is exclusive. A date includes that whole day in the merchant's zone.
           */
          as_of?: string;
          /**
           * Of the accounts' names. By default, en.
           */
          language?: "es" | "en";
          /**
           * Rolls accounts up to this many parts of their names.
           */
          depth?: number;
        };
      };
      answer: TrialBalance;
    };
    /**
     * Read the income statement, beside an earlier period's
     */
    "/v1/reports/income-statement": {
      input: {
        query?: {
          /**
           * By default, the first of the month of its last day.
           */
          from?: string;
          /**
           * The day after its last. By default, the first of the next month.
           */
          to?: string;
          /**
           * With the period before, or with the same one a year earlier.
           */
          compare?: "previous" | "year";
          /**
           * Rolls accounts up to this many parts of their names. By default 3, and 2 for liabilities or a large chart.
           */
          depth?: number;
          language?: "es" | "en";
        };
      };
      answer: IncomeStatement;
    };
    /**
     * Read the balance sheet, beside an earlier day's
     */
    "/v1/reports/balance-sheet": {
      input: {
        query?: {
          /**
           * Through this day. By default, today.
           */
          as_of?: string;
          /**
           * With the end of the month before, or with the same day a year earlier.
           */
          compare?: "previous" | "year";
          /**
           * Rolls accounts up to this many parts of their names. By default 3, and 2 for liabilities or a large chart.
           */
          depth?: number;
          language?: "es" | "en";
        };
      };
      answer: BalanceSheet;
    };
    /**
     * Read an account's totals by day
     */
    "/v1/reports/daily-totals": {
      input: {
        query: {
          /**
           * The account and all below it.
           */
          account?: string;
          /**
           * The first day.
           */
          from: string;
          /**
           * The day after the last.
           */
          to: string;
        };
      };
      answer: DailyTotals;
    };
    /**
     * List the chart of accounts
     */
    "/v1/accounts": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
          language?: "es" | "en";
          /**
           * The account and all below it.
           */
          account?: string;
        };
      };
      answer: {
        data: Account[];
        next_cursor: string | null;
      };
    };
    /**
     * Export the chart of accounts, to correct it and upload it again
     */
    "/v1/exports/accounts": {
      input: {
        query?: {
          format?: "csv" | "xlsx";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
          language?: "es" | "en";
        };
      };
      answer: Response;
    };
    /**
     * Export journals
     */
    "/v1/exports/journals": {
      input: {
        query?: {
          /**
           * Only the journals that touch this account or one below it.
           */
          account?: string;
          /**
           * Effective at or after.
           */
          from?: string;
          /**
           * Effective before.
           */
          to?: string;
          format?: "csv" | "xlsx" | "hledger" | "siigo";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
          /**
           * Adds each account's name, and describes the journals that have no description. With es, headings and words are Spanish. For Siigo, es by default.
           */
          language?: "es" | "en";
          /**
           * For Siigo: your code for the type of voucher.
           */
          voucher_type?: number;
          /**
           * A voucher for each journal, or for each day.
           */
          vouchers?: "journal" | "day";
          /**
           * False sends sales as income. By default they go to customers, since their invoices are the income.
           */
          sales_invoiced?: boolean | string;
          /**
           * False keeps payers' and payees' documents out.
           */
          name_payers?: boolean | string;
          /**
           * The third party of lines that have no other.
           */
          third_party?: string | number;
          /**
           * The cost centre of income and expenses that have no other.
           */
          cost_center?: string;
          /**
           * COP leaves out what is in other currencies.
           */
          currency?: string;
          /**
           * For Siigo: numbers this export's vouchers from here on, without gaps.
           */
          first_number?: number;
          /**
           * For Siigo: also the journals that were sent through its API.
           */
          again?: boolean | string;
        };
      };
      answer: Response;
    };
    /**
     * Export an account's statement
     */
    "/v1/exports/statement": {
      input: {
        query: {
          /**
           * The account and all below it.
           */
          account: string;
          /**
           * Needed when the account has several.
           */
          currency?: string;
          /**
           * Effective at or after.
           */
          from?: string;
          /**
           * Effective before.
           */
          to?: string;
          /**
           * Adds each account's name, and describes the journals that have no description. With es, headings and words are Spanish. For XLSX, en by default.
           */
          language?: "es" | "en";
          format?: "csv" | "xlsx" | "hledger";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
        };
      };
      answer: Response;
    };
    /**
     * Export the income statement
     */
    "/v1/exports/income-statement": {
      input: {
        query?: {
          /**
           * By default, the first of the month of its last day.
           */
          from?: string;
          /**
           * The day after its last. By default, the first of the next month.
           */
          to?: string;
          /**
           * With the period before, or with the same one a year earlier.
           */
          compare?: "previous" | "year";
          /**
           * Rolls accounts up to this many parts of their names. By default 3, and 2 for liabilities or a large chart.
           */
          depth?: number;
          language?: "es" | "en";
          format?: "csv" | "xlsx";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
        };
      };
      answer: Response;
    };
    /**
     * Export the balance sheet
     */
    "/v1/exports/balance-sheet": {
      input: {
        query?: {
          /**
           * Through this day. By default, today.
           */
          as_of?: string;
          /**
           * With the end of the month before, or with the same day a year earlier.
           */
          compare?: "previous" | "year";
          /**
           * Rolls accounts up to this many parts of their names. By default 3, and 2 for liabilities or a large chart.
           */
          depth?: number;
          language?: "es" | "en";
          format?: "csv" | "xlsx";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
        };
      };
      answer: Response;
    };
    /**
     * Read a period's debits and credits by third party and account
     */
    "/v1/reports/third-parties": {
      input: {
        query: {
          from: string;
          /**
           * The day after the last.
           */
          to: string;
          /**
           * The account and all below it.
           */
          account?: string;
          /**
           * Only this third party.
           */
          document?: string;
          language?: "es" | "en";
        };
      };
      answer: {
        data: {
          /**
           * Null for the postings that have no third party.
           */
          counterparty_document: string | null;
          counterparty_name: string | null;
          account: string;
          account_code: string;
          account_name: string;
          currency: string;
          /**
           * Minor units.
           */
          debits: string;
          /**
           * Minor units.
           */
          credits: string;
        }[];
      };
    };
    /**
     * Export the same
     */
    "/v1/exports/third-parties": {
      input: {
        query: {
          from: string;
          /**
           * The day after the last.
           */
          to: string;
          /**
           * The account and all below it.
           */
          account?: string;
          /**
           * Only this third party.
           */
          document?: string;
          language?: "es" | "en";
          format?: "csv" | "xlsx";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
        };
      };
      answer: Response;
    };
    /**
     * Export the trial balance
     */
    "/v1/exports/trial-balance": {
      input: {
        query?: {
          /**
           * What was posted before this is the opening balance.
           */
          from?: string;
          /**
           * A moment is exclusive. A date includes that whole day in the merchant's zone.
           */
          as_of?: string;
          /**
           * Of the accounts' names. By default, en.
           */
          language?: "es" | "en";
          /**
           * Rolls accounts up to this many parts of their names.
           */
          depth?: number;
          format?: "csv" | "xlsx" | "hledger";
          /**
           * For CSV. With a comma, fields are separated by semicolons.
           */
          decimal?: "point" | "comma";
        };
      };
      answer: Response;
    };
    /**
     * List runs of vouchers, newest first
     */
    "/v1/voucher-runs": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
        };
      };
      answer: {
        data: VoucherRun[];
        next_cursor: string | null;
      };
    };
    /**
     * Read a run of vouchers
     */
    "/v1/voucher-runs/{id}": {
      input: {
        path: {
          id: string;
        };
      };
      answer: VoucherRun;
    };
    /**
     * List tokens
     */
    "/v1/tokens": {
      input: {
        query?: {
          limit?: number;
          /**
           * The `next_cursor` of the page before.
           */
          cursor?: string;
        };
      };
      answer: {
        data: Token[];
        next_cursor: string | null;
      };
    };
  };
  post: {
    /**
     * Check a batch of payouts, and keep it for approval
     */
    "/v1/batches": {
      input: {
        body: {
          source: string;
          /**
           * Your own name for the batch.
           */
          reference: string;
          /**
           * @minItems 1
           * @maxItems 10000
           */
          items: {
            /**
             * Not needed with `party`.
             */
            kind?: "bank_transfer" | "breb_transfer";
            /**
             * The id of the party to pay, in place of its bank details.
             */
            party?: string;
            reference: string;
            /**
             * As for a command.
             */
            params: {
              [k: string]: unknown;
            };
            /**
             * The ledger account to debit.
             */
            account?: string;
            /**
             * What to withhold from a supplier. `params.amount` is then the gross, which `account` is debited, and the rest is sent.
             */
            withhold?: {
              retefuente?: number | string;
              reteiva?: number | string;
              reteica?: number | string;
            };
          }[];
          /**
           * The id of a batch whose payments this one makes again on purpose. Join several with commas.
           */
          repeats?: string;
          /**
           * The id of a batch of which this is a new version. Only new rows and differences are paid.
           */
          corrects?: string;
        };
      };
      answer: Batch;
    };
    /**
     * The same, from a spreadsheet
     */
    "/v1/batches/files": {
      input: {
        query: {
          source?: string;
          /**
           * Your own name for the batch. A row without a reference gets this, a slash and its number.
           */
          reference: string;
          /**
           * Mono's id for the account that pays.
           */
          account_id: string;
          /**
           * The same for Bre-B, where it is another.
           */
          tenant_account_id?: string;
          /**
           * The ledger account to debit, where a row names none.
           */
          account?: string;
          /**
           * Mono's rail for bank transfers, such as turbo or ach.
           */
          routing?: string;
          currency?: string;
          /**
           * What to do with a workbook's hidden or filtered rows.
           */
          hidden_rows?: "skip" | "pay";
          /**
           * The id of a batch whose payments this one makes again on purpose. Join several with commas.
           */
          repeats?: string;
          /**
           * The id of a batch of which this is a new version. Only new rows and differences are paid.
           */
          corrects?: string;
          /**
           * Its heading, or its number from 1.
           */
          reference_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          name_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          document_type_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          document_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          bank_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          account_type_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          account_number_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          key_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          amount_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          description_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          ledger_account_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          party_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          currency_column?: string;
          /**
           * The columns that do not change the money, separated by commas.
           */
          ignore_columns?: string;
          /**
           * By default utf-8.
           */
          encoding?: string;
          delimiter?: "comma" | "semicolon" | "tab" | "pipe";
          decimal?: "point" | "comma";
          /**
           * The name of the sheet in an XLSX file.
           */
          sheet?: string;
          /**
           * JSON with texts to read in place of cells, as in `{"3:amount": "2500000", "4:skip": "true"}`.
           */
          corrections?: string;
        };
        body: Uint8Array | string;
      };
      answer: Batch;
    };
    /**
     * Make a batch of what each seller has available, and list who is left out
     */
    "/v1/payout-runs": {
      input: {
        body: {
          source?: string;
          /**
           * Mono's id for the account that pays.
           */
          account_id: string;
          /**
           * The same for Bre-B, where it is another.
           */
          tenant_account_id?: string;
          /**
           * Your own name for the run. Each payout gets this, a slash and its party's id.
           */
          reference: string;
          /**
           * The accounts to pay: this one and all below it.
           */
          prefix?: string;
          currency?: string;
          /**
           * Less than this waits for a later run.
           */
          minimum?: number | string;
        };
      };
      answer: PayoutRun;
    };
    /**
     * Approve a batch's total, and so send it
     */
    "/v1/batches/{id}/approval": {
      input: {
        path: {
          id: string;
        };
        body: {
          /**
           * The total that you were shown, in minor units.
           */
          total: number | string;
        };
      };
      answer: Batch;
    };
    /**
     * Cancel all of a batch that has not reached Mono
     */
    "/v1/batches/{id}/cancellation": {
      input: {
        path: {
          id: string;
        };
      };
      answer: Batch;
    };
    /**
     * Make a new batch of the unpaid items
     */
    "/v1/batches/{id}/retries": {
      input: {
        path: {
          id: string;
        };
        body?: {
          /**
           * By default the batch's own, with -retry, then -retry-2 and so on.
           */
          reference?: string;
          /**
           * The id of a batch whose payments this one makes again on purpose. Join several with commas.
           */
          repeats?: string;
          /**
           * The id of a batch of which this is a new version. Only new rows and differences are paid.
           */
          corrects?: string;
        };
      };
      answer: Batch;
    };
    /**
     * Send a command to the provider; with Prefer: wait, get its answer
     */
    "/v1/commands": {
      input: {
        body: {
          source: string;
          /**
           * Needed unless `party` is given.
           */
          kind?:
            | "bank_transfer"
            | "breb_transfer"
            | "disbursement"
            | "collection_link"
            | "breb_collection"
            | "checkout"
            | "card"
            | "refund"
            | "capture"
            | "cancel";
          /**
           * The id of the party to pay. It gives the kind, the payee and by default the account.
           */
          party?: string;
          /**
           * Your own identity for the payment.
           */
          reference: string;
          /**
           * A checkout: `amount`, `description`, `return_url`, `expires_at`. A refund: `amount`, by default all that is left. A capture or a cancel: `payment_id`, `amount`. Any other: Mono's own fields for one item, with the account's id.
           */
          params?: {
            [k: string]: unknown;
          };
          /**
           * The id of the gateway's payment; for a transfer, of a posted PSE intent, Bre-B attempt or deposit.
           */
          refund_of?: string;
          /**
           * The ledger account to debit. Refused for a refund of an order with splits.
           */
          account?: string;
          /**
           * For a checkout, a link or a collection: whose money its order is. For a refund: whose item is returned.
           *
           * @maxItems 100
           */
          splits?: {
            account: string;
            amount: number | string;
            /**
             * Its share cannot be withdrawn until it is released.
             */
            hold?: boolean;
            /**
             * Holds it, and releases it then at the latest. A date is the start of that day.
             */
            hold_until?: string;
          }[];
          /**
           * Who bears a chargeback: you, or the splits in proportion.
           */
          chargebacks?: "merchant" | "shares";
          /**
           * What to withhold from a supplier. `params.amount` is then the gross, which `account` is debited, and the rest is sent.
           */
          withhold?: {
            retefuente?: number | string;
            reteiva?: number | string;
            reteica?: number | string;
          };
          /**
           * By default batch for what sends money, unless the request waits.
           */
          priority?: "interactive" | "batch";
        };
      };
      answer: {
        /**
         * Also its external id at the provider.
         */
        id: string;
        source: string;
        kind:
          | "bank_transfer"
          | "breb_transfer"
          | "disbursement"
          | "collection_link"
          | "breb_collection"
          | "checkout"
          | "card"
          | "refund"
          | "capture"
          | "cancel";
        reference: string;
        state: "awaiting_approval" | "queued" | "canceled" | "rejected" | "unknown" | "accepted" | "settled" | "failed";
        reason: string | null;
        priority: string;
        /**
         * Minor units.
         */
        amount: string | null;
        currency: string | null;
        account: string | null;
        party: string | null;
        /**
         * What was withheld beside `amount`; below zero, the IVA in a refund.
         */
        taxes:
          | {
              account: string;
              /**
               * Minor units.
               */
              amount: string;
            }[]
          | null;
        refund_of: string | null;
        /**
         * The id of the batch that it is in. A single payout that needs approval is a batch of one.
         */
        batch: string | null;
        /**
         * The gateway's payment that it refunds, captures or cancels.
         */
        payment_id: string | null;
        /**
         * When a checkout's link expires.
         */
        expires_at: string | null;
        provider_id: string | null;
        /**
         * The provider's answer, without personal details.
         */
        answer: {
          [k: string]: unknown;
        } | null;
        created_by: string;
        created_at: string;
        next_attempt_at: string | null;
        attempts: {
          number: number;
          started_at: string;
          /**
           * Null during the call, and for good after a crash.
           */
          finished_at: string | null;
          idempotency_key: string | null;
          http_status: number | null;
          /**
           * The id that the provider's support asks for.
           */
          request_id: string | null;
          error: string | null;
        }[];
        lookups: {
          number: number;
          started_at: string;
          /**
           * Null during the call, and for good after a crash.
           */
          finished_at: string | null;
          idempotency_key: string | null;
          http_status: number | null;
          /**
           * The id that the provider's support asks for.
           */
          request_id: string | null;
          error: string | null;
        }[];
        /**
         * The calls to end a checkout's link.
         */
        endings: {
          number: number;
          started_at: string;
          /**
           * Null during the call, and for good after a crash.
           */
          finished_at: string | null;
          idempotency_key: string | null;
          http_status: number | null;
          /**
           * The id that the provider's support asks for.
           */
          request_id: string | null;
          error: string | null;
        }[];
        journals: Journal[];
      };
    };
    /**
     * Cancel a command that has not reached the provider, or end a checkout's link
     */
    "/v1/commands/{id}/cancellation": {
      input: {
        path: {
          id: string;
        };
      };
      answer: {
        /**
         * Also its external id at the provider.
         */
        id: string;
        source: string;
        kind:
          | "bank_transfer"
          | "breb_transfer"
          | "disbursement"
          | "collection_link"
          | "breb_collection"
          | "checkout"
          | "card"
          | "refund"
          | "capture"
          | "cancel";
        reference: string;
        state: "awaiting_approval" | "queued" | "canceled" | "rejected" | "unknown" | "accepted" | "settled" | "failed";
        reason: string | null;
        priority: string;
        /**
         * Minor units.
         */
        amount: string | null;
        currency: string | null;
        account: string | null;
        party: string | null;
        /**
         * What was withheld beside `amount`; below zero, the IVA in a refund.
         */
        taxes:
          | {
              account: string;
              /**
               * Minor units.
               */
              amount: string;
            }[]
          | null;
        refund_of: string | null;
        /**
         * The id of the batch that it is in. A single payout that needs approval is a batch of one.
         */
        batch: string | null;
        /**
         * The gateway's payment that it refunds, captures or cancels.
         */
        payment_id: string | null;
        /**
         * When a checkout's link expires.
         */
        expires_at: string | null;
        provider_id: string | null;
        /**
         * The provider's answer, without personal details.
         */
        answer: {
          [k: string]: unknown;
        } | null;
        created_by: string;
        created_at: string;
        next_attempt_at: string | null;
        attempts: {
          number: number;
          started_at: string;
          /**
           * Null during the call, and for good after a crash.
           */
          finished_at: string | null;
          idempotency_key: string | null;
          http_status: number | null;
          /**
           * The id that the provider's support asks for.
           */
          request_id: string | null;
          error: string | null;
        }[];
        lookups: {
          number: number;
          started_at: string;
          /**
           * Null during the call, and for good after a crash.
           */
          finished_at: string | null;
          idempotency_key: string | null;
          http_status: number | null;
          /**
           * The id that the provider's support asks for.
           */
          request_id: string | null;
          error: string | null;
        }[];
        /**
         * The calls to end a checkout's link.
         */
        endings: {
          number: number;
          started_at: string;
          /**
           * Null during the call, and for good after a crash.
           */
          finished_at: string | null;
          idempotency_key: string | null;
          http_status: number | null;
          /**
           * The id that the provider's support asks for.
           */
          request_id: string | null;
          error: string | null;
        }[];
        journals: Journal[];
      };
    };
    /**
     * Say what became of an unknown command
     */
    "/v1/commands/{id}/resolution": {
      input: {
        path: {
          id: string;
        };
        body: {
          action: "paid" | "not_paid" | "resend";
          note: string;
          /**
           * With `paid`: the journal that has its money, where no event will post it.
           */
          journal_id?: string;
        };
      };
      answer: {
        /**
         * Also its external id at the provider.
         */
        id: string;
        source: string;
        kind:
          | "bank_transfer"
          | "breb_transfer"
          | "disbursement"
          | "collection_link"
          | "breb_collection"
          | "checkout"
          | "card"
          | "refund"
          | "capture"
          | "cancel";
        reference: string;
        state: "awaiting_approval" | "queued" | "canceled" | "rejected" | "unknown" | "accepted" | "settled" | "failed";
        reason: string | null;
        priority: string;
        /**
         * Minor units.
         */
        amount: string | null;
        currency: string | null;
        account: string | null;
        party: string | null;
        /**
         * What was withheld beside `amount`; below zero, the IVA in a refund.
         */
        taxes:
          | {
              account: string;
              /**
               * Minor units.
               */
              amount: string;
            }[]
          | null;
        refund_of: string | null;
        /**
         * The id of the batch that it is in. A single payout that needs approval is a batch of one.
         */
        batch: string | null;
        /**
         * The gateway's payment that it refunds, captures or cancels.
         */
        payment_id: string | null;
        /**
         * When a checkout's link expires.
         */
        expires_at: string | null;
        provider_id: string | null;
        /**
         * The provider's answer, without personal details.
         */
        answer: {
          [k: string]: unknown;
        } | null;
        created_by: string;
        created_at: string;
        next_attempt_at: string | null;
        attempts: {
          number: number;
          started_at: string;
          /**
           * Null during the call, and for good after a crash.
           */
          finished_at: string | null;
          idempotency_key: string | null;
          http_status: number | null;
          /**
           * The id that the provider's support asks for.
           */
          request_id: string | null;
          error: string | null;
        }[];
        lookups: {
          number: number;
          started_at: string;
          /**
           * Null during the call, and for good after a crash.
           */
          finished_at: string | null;
          idempotency_key: string | null;
          http_status: number | null;
          /**
           * The id that the provider's support asks for.
           */
          request_id: string | null;
          error: string | null;
        }[];
        /**
         * The calls to end a checkout's link.
         */
        endings: {
          number: number;
          started_at: string;
          /**
           * Null during the call, and for good after a crash.
           */
          finished_at: string | null;
          idempotency_key: string | null;
          http_status: number | null;
          /**
           * The id that the provider's support asks for.
           */
          request_id: string | null;
          error: string | null;
        }[];
        journals: Journal[];
      };
    };
    /**
     * Say what became of several unknown commands
     */
    "/v1/commands/resolutions": {
      input: {
        body: {
          action: "paid" | "not_paid" | "resend";
          note: string;
          /**
           * The commands that you looked at.
           *
           * @minItems 1
           * @maxItems 500
           */
          ids: string[];
        };
      };
      answer: {
        resolved: number;
        /**
         * What happened to each.
         */
        results: {
          id: string;
          resolved: boolean;
          error_code: string | null;
          /**
           * Why it was left as it was.
           */
          message: string | null;
        }[];
        /**
         * How many commands are still unknown.
         */
        remaining: number;
      };
    };
    /**
     * Push dead notifications again
     */
    "/v1/notifications/resends": {
      input: {
        body?: {
          /**
           * By default, every dead one.
           */
          id?: string;
        };
      };
      answer: {
        resent: number;
      };
    };
    /**
     * Run stored events through today's code again
     */
    "/v1/replays": {
      input: {
        body?: {
          source?: string;
          event_id?: string;
          status?: "pending" | "applied" | "stale" | "waiting" | "ignored" | "invalid" | "conflict" | "dead" | "voided";
          type?: string;
          /**
           * A payment's id also finds its captures and refunds.
           */
          resource_id?: string;
          /**
           * Received at or after.
           */
          from?: string;
          /**
           * Received before.
           */
          to?: string;
          dry_run?: boolean;
        };
      };
      answer: {
        matched: number;
        dry_run: boolean;
      };
    };
    /**
     * Void events, so that the books are as if they had never come; or take that back
     */
    "/v1/voidings": {
      input: {
        body: {
          source: string;
          /**
           * @minItems 1
           * @maxItems 1000
           */
          event_ids?: string[];
          /**
           * A payment, with the events of its captures, refunds and settlement rows.
           */
          resource_id?: string;
          /**
           * Received at or after.
           */
          from?: string;
          /**
           * Received before.
           */
          to?: string;
          /**
           * The rows of settlement reports that are dated at or after.
           */
          rows_from?: string;
          /**
           * And before.
           */
          rows_to?: string;
          /**
           * Takes the voiding of these events back.
           */
          undo?: boolean;
          note: string;
          dry_run?: boolean;
        };
      };
      answer: {
        /**
         * The events that are voided, or with `undo` brought back.
         */
        matched: number;
        dry_run: boolean;
        /**
         * How many of them `effects` covers: in a dry run the first 1000, and otherwise none.
         */
        previewed: number;
        /**
         * The first 1000 accounts whose balance changes.
         */
        effects: {
          account: string;
          currency: string;
          /**
           * What is added to its balance.
           */
          change: string;
          /**
           * What it has afterwards.
           */
          available: string;
          /**
           * It has a floor, and loses money that was already withdrawn or is held.
           */
          is_overdrawn: boolean;
        }[];
      };
    };
    /**
     * Post a manual journal
     */
    "/v1/journals": {
      input: {
        body: {
          description: string;
          /**
           * A date is the start of that day in the merchant's zone.
           */
          effective_at: string;
          reference?: string;
          counterparty_name?: string;
          counterparty_document?: string;
          /**
           * In place of counterparty_document: a NIT, whose check digit is checked.
           */
          counterparty_nit?: string;
          cost_center?: string;
          /**
           * Posts it even past a floor, as when a chargeback is passed on. Needs the scope `operate`.
           */
          allow_overdraft?: boolean;
          /**
           * @maxItems 1000
           */
          postings: {
            account: string;
            direction: "debit" | "credit";
            amount: number | string;
            currency: string;
            /**
             * With the next: this posting's own third party.
             */
            counterparty_name?: string;
            counterparty_document?: string;
          }[];
        };
      };
      answer: Journal;
    };
    /**
     * Resolve an exception
     */
    "/v1/exceptions/{id}/resolution": {
      input: {
        path: {
          id: string;
        };
        body: {
          /**
           * `post` and `reject` are for `refund_waiting` and `same_money`, and `post` for `sale_untold`; `assign` is for `command_lost`.
           */
          action: "post" | "reject" | "dismiss" | "assign";
          note: string;
          /**
           * For `assign`: the ledger account that the transfer was paid from.
           */
          account?: string;
          /**
           * For `assign`, in place of an account: the payment that the transfer refunded.
           */
          refund_of?: string;
          /**
           * For `assign`: the reference that it was sent under, if you know it.
           */
          reference?: string;
        };
      };
      answer: Exception;
    };
    /**
     * Resolve several exceptions
     */
    "/v1/exceptions/resolutions": {
      input: {
        body: {
          /**
           * `post` and `reject` are for `refund_waiting` and `same_money`, and `post` for `sale_untold`; `assign` is for `command_lost`.
           */
          action: "post" | "reject" | "dismiss" | "assign";
          note: string;
          /**
           * For `assign`: the ledger account that the transfer was paid from.
           */
          account?: string;
          /**
           * For `assign`, in place of an account: the payment that the transfer refunded.
           */
          refund_of?: string;
          /**
           * For `assign`: the reference that it was sent under, if you know it.
           */
          reference?: string;
          /**
           * @minItems 1
           * @maxItems 500
           */
          ids: string[];
        };
      };
      answer: {
        resolved: number;
        /**
         * What happened to each.
         */
        results: {
          id: string;
          resolved: boolean;
          error_code: string | null;
          /**
           * Why it was left as it was.
           */
          message: string | null;
        }[];
      };
    };
    /**
     * Register an order, and whose money it is
     */
    "/v1/expected-payments": {
      input: {
        body: {
          /**
           * What its payments will have as their external id or reference.
           */
          reference: string;
          amount: number | string;
          currency: string;
          /**
           * Whose money it is. They must add up to the amount.
           *
           * @maxItems 100
           */
          splits?: {
            account: string;
            amount: number | string;
            /**
             * Its share cannot be withdrawn until it is released.
             */
            hold?: boolean;
            /**
             * Holds it, and releases it then at the latest. A date is the start of that day.
             */
            hold_until?: string;
          }[];
          /**
           * Who bears a chargeback: you, or the splits in proportion.
           */
          chargebacks?: "merchant" | "shares";
        };
      };
      answer: ExpectedPayment;
    };
    /**
     * Release an order's shares that are on hold, or hold them again
     */
    "/v1/expected-payments/{reference}/releases": {
      input: {
        path: {
          reference: string;
        };
        body?: {
          /**
           * By default, all that have a hold.
           *
           * @minItems 1
           * @maxItems 100
           */
          accounts?: string[];
          /**
           * Puts them on hold again.
           */
          undo?: boolean;
        };
      };
      answer: {
        reference: string;
        state:
          | "awaiting"
          | "partly_paid"
          | "paid"
          | "overpaid"
          | "partly_refunded"
          | "refunded"
          | "charged_back"
          | "canceled";
        /**
         * Minor units.
         */
        amount: string;
        currency: string;
        /**
         * Before fees, and without what was undone.
         */
        paid: string;
        /**
         * Minor units.
         */
        refunded: string;
        /**
         * What chargebacks have taken.
         */
        disputed: string;
        /**
         * What it holds of its buyer's: paid too much, or for what was returned or canceled.
         */
        owed_back: string;
        chargebacks: "merchant" | "shares";
        splits: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
          hold?: boolean;
          hold_until?: string;
        }[];
        /**
         * What each account has of it now.
         */
        shares: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
        }[];
        /**
         * The part of those that is on hold.
         */
        unreleased: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
        }[];
        /**
         * The accounts that are still to be released.
         */
        on_hold: string[];
        created_at: string;
        /**
         * Its first 1,000 payments and refunds.
         */
        movements: {
          source: string;
          kind:
            | "payment"
            | "capture"
            | "refund"
            | "dispute"
            | "dispute_fee"
            | "chargeback"
            | "settlement"
            | "conversion"
            | "collection_intent"
            | "collection_attempt"
            | "collection"
            | "bank_transfer"
            | "outgoing_transfer"
            | "deposit"
            | "ledger_transaction"
            | "card_transaction"
            | "payout"
            | "bank_debit"
            | "top_up"
            | "receipt";
          id: string;
          parent_id: string | null;
          state: string;
          /**
           * The provider's time for the state.
           */
          occurred_at: string;
          /**
           * Minor units.
           */
          amount: string | null;
          /**
           * Minor units.
           */
          fee: string;
          currency: string | null;
          account: string;
          external_id: string | null;
          reference: string | null;
          counterparty_name: string | null;
          counterparty_document: string | null;
          /**
           * Where its own money is in the books. One that is `repeated` may be the same money as another, and is left out.
           */
          posting: "posted" | "waiting" | "opening_balance" | "rejected" | "repeated" | "voided" | "none";
          /**
           * Payments only.
           */
          captured?: string;
          /**
           * Payments only.
           */
          refunded?: string;
          /**
           * A person applied it.
           */
          is_applied: boolean;
        }[];
        /**
         * Oldest first.
         */
        versions: {
          version: number;
          at: string;
          /**
           * Minor units.
           */
          amount: string;
          splits: {
            account: string;
            /**
             * Minor units.
             */
            amount: string;
            hold?: boolean;
            hold_until?: string;
          }[];
          /**
           * What a return took off.
           */
          returned:
            | {
                account: string;
                /**
                 * Minor units.
                 */
                amount: string;
              }[]
            | null;
          is_canceled: boolean;
          /**
           * Null for the first.
           */
          by: string | null;
          note: string | null;
        }[];
        releases: {
          account: string;
          at: string;
          by: string | null;
          is_undo: boolean;
        }[];
      };
    };
    /**
     * Take a returned item's splits off an order, so that its refund is theirs
     */
    "/v1/expected-payments/{reference}/returns": {
      input: {
        path: {
          reference: string;
        };
        body: {
          note: string;
          dry_run?: boolean;
          /**
           * What to take off each account's split.
           *
           * @minItems 1
           * @maxItems 100
           */
          splits: {
            account: string;
            amount: number | string;
          }[];
        };
      };
      answer: {
        reference: string;
        state:
          | "awaiting"
          | "partly_paid"
          | "paid"
          | "overpaid"
          | "partly_refunded"
          | "refunded"
          | "charged_back"
          | "canceled";
        /**
         * Minor units.
         */
        amount: string;
        currency: string;
        /**
         * Before fees, and without what was undone.
         */
        paid: string;
        /**
         * Minor units.
         */
        refunded: string;
        /**
         * What chargebacks have taken.
         */
        disputed: string;
        /**
         * What it holds of its buyer's: paid too much, or for what was returned or canceled.
         */
        owed_back: string;
        chargebacks: "merchant" | "shares";
        splits: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
          hold?: boolean;
          hold_until?: string;
        }[];
        /**
         * What each account has of it now.
         */
        shares: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
        }[];
        /**
         * The part of those that is on hold.
         */
        unreleased: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
        }[];
        /**
         * The accounts that are still to be released.
         */
        on_hold: string[];
        created_at: string;
        /**
         * Its first 1,000 payments and refunds.
         */
        movements: {
          source: string;
          kind:
            | "payment"
            | "capture"
            | "refund"
            | "dispute"
            | "dispute_fee"
            | "chargeback"
            | "settlement"
            | "conversion"
            | "collection_intent"
            | "collection_attempt"
            | "collection"
            | "bank_transfer"
            | "outgoing_transfer"
            | "deposit"
            | "ledger_transaction"
            | "card_transaction"
            | "payout"
            | "bank_debit"
            | "top_up"
            | "receipt";
          id: string;
          parent_id: string | null;
          state: string;
          /**
           * The provider's time for the state.
           */
          occurred_at: string;
          /**
           * Minor units.
           */
          amount: string | null;
          /**
           * Minor units.
           */
          fee: string;
          currency: string | null;
          account: string;
          external_id: string | null;
          reference: string | null;
          counterparty_name: string | null;
          counterparty_document: string | null;
          /**
           * Where its own money is in the books. One that is `repeated` may be the same money as another, and is left out.
           */
          posting: "posted" | "waiting" | "opening_balance" | "rejected" | "repeated" | "voided" | "none";
          /**
           * Payments only.
           */
          captured?: string;
          /**
           * Payments only.
           */
          refunded?: string;
          /**
           * A person applied it.
           */
          is_applied: boolean;
        }[];
        /**
         * Oldest first.
         */
        versions: {
          version: number;
          at: string;
          /**
           * Minor units.
           */
          amount: string;
          splits: {
            account: string;
            /**
             * Minor units.
             */
            amount: string;
            hold?: boolean;
            hold_until?: string;
          }[];
          /**
           * What a return took off.
           */
          returned:
            | {
                account: string;
                /**
                 * Minor units.
                 */
                amount: string;
              }[]
            | null;
          is_canceled: boolean;
          /**
           * Null for the first.
           */
          by: string | null;
          note: string | null;
        }[];
        releases: {
          account: string;
          at: string;
          by: string | null;
          is_undo: boolean;
        }[];
        dry_run: boolean;
        /**
         * The first 1000 accounts whose balance changes.
         */
        effects: {
          account: string;
          currency: string;
          /**
           * What is added to its balance.
           */
          change: string;
          /**
           * What it has afterwards.
           */
          available: string;
          /**
           * It has a floor, and loses money that was already withdrawn or is held.
           */
          is_overdrawn: boolean;
        }[];
      };
    };
    /**
     * Count a payment or a deposit towards an order
     */
    "/v1/expected-payments/{reference}/applications": {
      input: {
        path: {
          reference: string;
        };
        body: {
          note: string;
          dry_run?: boolean;
          /**
           * Does it even if it takes money that a seller has already withdrawn.
           */
          allow_overdraft?: boolean;
          /**
           * The provider's id of a payment or a deposit.
           */
          resource_id: string;
          /**
           * Needed only if several sources have that id.
           */
          source?: string;
          /**
           * Takes it from the order that it pays now.
           */
          move?: boolean;
          /**
           * Takes an earlier application back.
           */
          undo?: boolean;
        };
      };
      answer: {
        reference: string;
        state:
          | "awaiting"
          | "partly_paid"
          | "paid"
          | "overpaid"
          | "partly_refunded"
          | "refunded"
          | "charged_back"
          | "canceled";
        /**
         * Minor units.
         */
        amount: string;
        currency: string;
        /**
         * Before fees, and without what was undone.
         */
        paid: string;
        /**
         * Minor units.
         */
        refunded: string;
        /**
         * What chargebacks have taken.
         */
        disputed: string;
        /**
         * What it holds of its buyer's: paid too much, or for what was returned or canceled.
         */
        owed_back: string;
        chargebacks: "merchant" | "shares";
        splits: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
          hold?: boolean;
          hold_until?: string;
        }[];
        /**
         * What each account has of it now.
         */
        shares: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
        }[];
        /**
         * The part of those that is on hold.
         */
        unreleased: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
        }[];
        /**
         * The accounts that are still to be released.
         */
        on_hold: string[];
        created_at: string;
        /**
         * Its first 1,000 payments and refunds.
         */
        movements: {
          source: string;
          kind:
            | "payment"
            | "capture"
            | "refund"
            | "dispute"
            | "dispute_fee"
            | "chargeback"
            | "settlement"
            | "conversion"
            | "collection_intent"
            | "collection_attempt"
            | "collection"
            | "bank_transfer"
            | "outgoing_transfer"
            | "deposit"
            | "ledger_transaction"
            | "card_transaction"
            | "payout"
            | "bank_debit"
            | "top_up"
            | "receipt";
          id: string;
          parent_id: string | null;
          state: string;
          /**
           * The provider's time for the state.
           */
          occurred_at: string;
          /**
           * Minor units.
           */
          amount: string | null;
          /**
           * Minor units.
           */
          fee: string;
          currency: string | null;
          account: string;
          external_id: string | null;
          reference: string | null;
          counterparty_name: string | null;
          counterparty_document: string | null;
          /**
           * Where its own money is in the books. One that is `repeated` may be the same money as another, and is left out.
           */
          posting: "posted" | "waiting" | "opening_balance" | "rejected" | "repeated" | "voided" | "none";
          /**
           * Payments only.
           */
          captured?: string;
          /**
           * Payments only.
           */
          refunded?: string;
          /**
           * A person applied it.
           */
          is_applied: boolean;
        }[];
        /**
         * Oldest first.
         */
        versions: {
          version: number;
          at: string;
          /**
           * Minor units.
           */
          amount: string;
          splits: {
            account: string;
            /**
             * Minor units.
             */
            amount: string;
            hold?: boolean;
            hold_until?: string;
          }[];
          /**
           * What a return took off.
           */
          returned:
            | {
                account: string;
                /**
                 * Minor units.
                 */
                amount: string;
              }[]
            | null;
          is_canceled: boolean;
          /**
           * Null for the first.
           */
          by: string | null;
          note: string | null;
        }[];
        releases: {
          account: string;
          at: string;
          by: string | null;
          is_undo: boolean;
        }[];
        dry_run: boolean;
        /**
         * The first 1000 accounts whose balance changes.
         */
        effects: {
          account: string;
          currency: string;
          /**
           * What is added to its balance.
           */
          change: string;
          /**
           * What it has afterwards.
           */
          available: string;
          /**
           * It has a floor, and loses money that was already withdrawn or is held.
           */
          is_overdrawn: boolean;
        }[];
      };
    };
    /**
     * Change an order's amount or splits, or bring back one that was canceled
     */
    "/v1/expected-payments/{reference}/amendments": {
      input: {
        path: {
          reference: string;
        };
        body: {
          note: string;
          dry_run?: boolean;
          /**
           * Does it even if it takes money that a seller has already withdrawn.
           */
          allow_overdraft?: boolean;
          amount: number | string;
          /**
           * They must add up to the amount. Needed if the order has splits; `[]` takes them off.
           *
           * @maxItems 100
           */
          splits?: {
            account: string;
            amount: number | string;
            /**
             * Its share cannot be withdrawn until it is released.
             */
            hold?: boolean;
            /**
             * Holds it, and releases it then at the latest. A date is the start of that day.
             */
            hold_until?: string;
          }[];
          /**
           * Who bears a chargeback: you, or the splits in proportion.
           */
          chargebacks?: "merchant" | "shares";
        };
      };
      answer: {
        reference: string;
        state:
          | "awaiting"
          | "partly_paid"
          | "paid"
          | "overpaid"
          | "partly_refunded"
          | "refunded"
          | "charged_back"
          | "canceled";
        /**
         * Minor units.
         */
        amount: string;
        currency: string;
        /**
         * Before fees, and without what was undone.
         */
        paid: string;
        /**
         * Minor units.
         */
        refunded: string;
        /**
         * What chargebacks have taken.
         */
        disputed: string;
        /**
         * What it holds of its buyer's: paid too much, or for what was returned or canceled.
         */
        owed_back: string;
        chargebacks: "merchant" | "shares";
        splits: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
          hold?: boolean;
          hold_until?: string;
        }[];
        /**
         * What each account has of it now.
         */
        shares: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
        }[];
        /**
         * The part of those that is on hold.
         */
        unreleased: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
        }[];
        /**
         * The accounts that are still to be released.
         */
        on_hold: string[];
        created_at: string;
        /**
         * Its first 1,000 payments and refunds.
         */
        movements: {
          source: string;
          kind:
            | "payment"
            | "capture"
            | "refund"
            | "dispute"
            | "dispute_fee"
            | "chargeback"
            | "settlement"
            | "conversion"
            | "collection_intent"
            | "collection_attempt"
            | "collection"
            | "bank_transfer"
            | "outgoing_transfer"
            | "deposit"
            | "ledger_transaction"
            | "card_transaction"
            | "payout"
            | "bank_debit"
            | "top_up"
            | "receipt";
          id: string;
          parent_id: string | null;
          state: string;
          /**
           * The provider's time for the state.
           */
          occurred_at: string;
          /**
           * Minor units.
           */
          amount: string | null;
          /**
           * Minor units.
           */
          fee: string;
          currency: string | null;
          account: string;
          external_id: string | null;
          reference: string | null;
          counterparty_name: string | null;
          counterparty_document: string | null;
          /**
           * Where its own money is in the books. One that is `repeated` may be the same money as another, and is left out.
           */
          posting: "posted" | "waiting" | "opening_balance" | "rejected" | "repeated" | "voided" | "none";
          /**
           * Payments only.
           */
          captured?: string;
          /**
           * Payments only.
           */
          refunded?: string;
          /**
           * A person applied it.
           */
          is_applied: boolean;
        }[];
        /**
         * Oldest first.
         */
        versions: {
          version: number;
          at: string;
          /**
           * Minor units.
           */
          amount: string;
          splits: {
            account: string;
            /**
             * Minor units.
             */
            amount: string;
            hold?: boolean;
            hold_until?: string;
          }[];
          /**
           * What a return took off.
           */
          returned:
            | {
                account: string;
                /**
                 * Minor units.
                 */
                amount: string;
              }[]
            | null;
          is_canceled: boolean;
          /**
           * Null for the first.
           */
          by: string | null;
          note: string | null;
        }[];
        releases: {
          account: string;
          at: string;
          by: string | null;
          is_undo: boolean;
        }[];
        dry_run: boolean;
        /**
         * The first 1000 accounts whose balance changes.
         */
        effects: {
          account: string;
          currency: string;
          /**
           * What is added to its balance.
           */
          change: string;
          /**
           * What it has afterwards.
           */
          available: string;
          /**
           * It has a floor, and loses money that was already withdrawn or is held.
           */
          is_overdrawn: boolean;
        }[];
      };
    };
    /**
     * Cancel an order, so that what is paid of it is owed back
     */
    "/v1/expected-payments/{reference}/cancellation": {
      input: {
        path: {
          reference: string;
        };
        body: {
          note: string;
          dry_run?: boolean;
          /**
           * Does it even if it takes money that a seller has already withdrawn.
           */
          allow_overdraft?: boolean;
        };
      };
      answer: {
        reference: string;
        state:
          | "awaiting"
          | "partly_paid"
          | "paid"
          | "overpaid"
          | "partly_refunded"
          | "refunded"
          | "charged_back"
          | "canceled";
        /**
         * Minor units.
         */
        amount: string;
        currency: string;
        /**
         * Before fees, and without what was undone.
         */
        paid: string;
        /**
         * Minor units.
         */
        refunded: string;
        /**
         * What chargebacks have taken.
         */
        disputed: string;
        /**
         * What it holds of its buyer's: paid too much, or for what was returned or canceled.
         */
        owed_back: string;
        chargebacks: "merchant" | "shares";
        splits: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
          hold?: boolean;
          hold_until?: string;
        }[];
        /**
         * What each account has of it now.
         */
        shares: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
        }[];
        /**
         * The part of those that is on hold.
         */
        unreleased: {
          account: string;
          /**
           * Minor units.
           */
          amount: string;
        }[];
        /**
         * The accounts that are still to be released.
         */
        on_hold: string[];
        created_at: string;
        /**
         * Its first 1,000 payments and refunds.
         */
        movements: {
          source: string;
          kind:
            | "payment"
            | "capture"
            | "refund"
            | "dispute"
            | "dispute_fee"
            | "chargeback"
            | "settlement"
            | "conversion"
            | "collection_intent"
            | "collection_attempt"
            | "collection"
            | "bank_transfer"
            | "outgoing_transfer"
            | "deposit"
            | "ledger_transaction"
            | "card_transaction"
            | "payout"
            | "bank_debit"
            | "top_up"
            | "receipt";
          id: string;
          parent_id: string | null;
          state: string;
          /**
           * The provider's time for the state.
           */
          occurred_at: string;
          /**
           * Minor units.
           */
          amount: string | null;
          /**
           * Minor units.
           */
          fee: string;
          currency: string | null;
          account: string;
          external_id: string | null;
          reference: string | null;
          counterparty_name: string | null;
          counterparty_document: string | null;
          /**
           * Where its own money is in the books. One that is `repeated` may be the same money as another, and is left out.
           */
          posting: "posted" | "waiting" | "opening_balance" | "rejected" | "repeated" | "voided" | "none";
          /**
           * Payments only.
           */
          captured?: string;
          /**
           * Payments only.
           */
          refunded?: string;
          /**
           * A person applied it.
           */
          is_applied: boolean;
        }[];
        /**
         * Oldest first.
         */
        versions: {
          version: number;
          at: string;
          /**
           * Minor units.
           */
          amount: string;
          splits: {
            account: string;
            /**
             * Minor units.
             */
            amount: string;
            hold?: boolean;
            hold_until?: string;
          }[];
          /**
           * What a return took off.
           */
          returned:
            | {
                account: string;
                /**
                 * Minor units.
                 */
                amount: string;
              }[]
            | null;
          is_canceled: boolean;
          /**
           * Null for the first.
           */
          by: string | null;
          note: string | null;
        }[];
        releases: {
          account: string;
          at: string;
          by: string | null;
          is_undo: boolean;
        }[];
        dry_run: boolean;
        /**
         * The first 1000 accounts whose balance changes.
         */
        effects: {
          account: string;
          currency: string;
          /**
           * What is added to its balance.
           */
          change: string;
          /**
           * What it has afterwards.
           */
          available: string;
          /**
           * It has a floor, and loses money that was already withdrawn or is held.
           */
          is_overdrawn: boolean;
        }[];
      };
    };
    /**
     * Register a seller, a supplier or an employee, or change the one with that id
     */
    "/v1/parties": {
      input: {
        body: {
          /**
           * Your own id for it.
           */
          id: string;
          /**
           * By default a seller.
           */
          kind?: "seller" | "supplier" | "employee";
          name: string;
          /**
           * Such as CC or NIT.
           */
          document_type: string;
          document_number: string;
          /**
           * What it is owed. By default its id under liabilities:sellers, :suppliers or :employees.
           */
          account?: string;
          /**
           * A bank account, or a Bre-B key. Without one it cannot be paid.
           */
          destination?:
            | {
                bank_code: string;
                type: string;
                number: string;
              }
            | {
                key: string;
              };
        };
      };
      answer: Party;
    };
    /**
     * The same for each row of a spreadsheet
     */
    "/v1/parties/files": {
      input: {
        query?: {
          /**
           * By default utf-8.
           */
          encoding?: string;
          delimiter?: "comma" | "semicolon" | "tab" | "pipe";
          /**
           * The name of the sheet in an XLSX file.
           */
          sheet?: string;
          /**
           * The columns that do not change the money, separated by commas.
           */
          ignore_columns?: string;
        };
        body: Uint8Array | string;
      };
      answer: {
        created: number;
        changed: number;
        awaiting_approval: number;
        unchanged: number;
        warnings: string[];
      };
    };
    /**
     * Let a party's change take effect, or reject it
     */
    "/v1/parties/{id}/approval": {
      input: {
        path: {
          id: string;
        };
        body: {
          /**
           * The `pending.change` that you were shown.
           */
          change: string;
          reject?: boolean;
        };
      };
      answer: Party;
    };
    /**
     * Stop paying a party, or start again
     */
    "/v1/parties/{id}/pause": {
      input: {
        path: {
          id: string;
        };
        body?: {
          /**
           * Lets it be paid again.
           */
          undo?: boolean;
          note?: string;
        };
      };
      answer: Party;
    };
    /**
     * See a report's first rows, and the role that each column would get
     */
    "/v1/settlements/previews": {
      input: {
        query: {
          /**
           * The gateway's source.
           */
          source: string;
          /**
           * Where the file has no column for it.
           */
          currency?: string;
          /**
           * Read the file, and store nothing.
           */
          dry_run?: "true" | "false";
          /**
           * What the file's own types are, as in `Venta QR=sale, Ajuste=other`.
           */
          types?: string;
          /**
           * Of the times that name none, such as `UTC` or `UTC-5`.
           */
          zone?: string;
          /**
           * Its heading, or its number from 1.
           */
          id_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          reference_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          type_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          date_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          currency_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          status_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          gross_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          net_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          fee_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          fee_iva_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          gmf_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          retefuente_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          reteiva_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          reteica_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          withheld_column?: string;
          /**
           * The columns that do not change the money, separated by commas.
           */
          ignore_columns?: string;
          /**
           * By default utf-8.
           */
          encoding?: string;
          delimiter?: "comma" | "semicolon" | "tab" | "pipe";
          decimal?: "point" | "comma";
          date_order?: "dmy" | "mdy" | "ymd";
          /**
           * The name of the sheet in an XLSX file.
           */
          sheet?: string;
        };
        body: Uint8Array | string;
      };
      answer: {
        columns: {
          number: number;
          heading: string;
          role: string | null;
        }[];
        rows: {
          row: number;
          cells: string[];
        }[];
        /**
         * Why it cannot be read as it is.
         */
        problem: string | null;
      };
    };
    /**
     * Book a gateway's settlement report
     */
    "/v1/settlements": {
      input: {
        query: {
          /**
           * The gateway's source.
           */
          source: string;
          /**
           * Where the file has no column for it.
           */
          currency?: string;
          /**
           * Read the file, and store nothing.
           */
          dry_run?: "true" | "false";
          /**
           * What the file's own types are, as in `Venta QR=sale, Ajuste=other`.
           */
          types?: string;
          /**
           * Of the times that name none, such as `UTC` or `UTC-5`.
           */
          zone?: string;
          /**
           * Its heading, or its number from 1.
           */
          id_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          reference_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          type_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          date_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          currency_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          status_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          gross_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          net_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          fee_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          fee_iva_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          gmf_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          retefuente_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          reteiva_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          reteica_column?: string;
          /**
           * Its heading, or its number from 1.
           */
          withheld_column?: string;
          /**
           * The columns that do not change the money, separated by commas.
           */
          ignore_columns?: string;
          /**
           * By default utf-8.
           */
          encoding?: string;
          delimiter?: "comma" | "semicolon" | "tab" | "pipe";
          decimal?: "point" | "comma";
          date_order?: "dmy" | "mdy" | "ymd";
          /**
           * The name of the sheet in an XLSX file.
           */
          sheet?: string;
        };
        body: Uint8Array | string;
      };
      answer: Settlement;
    };
    /**
     * Post opening balances or other journals from a spreadsheet, each once
     */
    "/v1/journals/files": {
      input: {
        query?: {
          /**
           * The columns that do not change the money, separated by commas.
           */
          ignore_columns?: string;
          /**
           * By default utf-8.
           */
          encoding?: string;
          delimiter?: "comma" | "semicolon" | "tab" | "pipe";
          decimal?: "point" | "comma";
          date_order?: "dmy" | "mdy" | "ymd";
          /**
           * The name of the sheet in an XLSX file.
           */
          sheet?: string;
          currency?: string;
        };
        body: Uint8Array | string;
      };
      answer: {
        /**
         * The ids of the journals that it posted.
         */
        posted: string[];
        /**
         * How many of its journals a file had posted before.
         */
        already_posted: number;
        warnings: string[];
      };
    };
    /**
     * Put a period's movements under today's posting rules
     */
    "/v1/reclassifications": {
      input: {
        body?: {
          /**
           * Movements with a journal at or after.
           */
          from?: string;
          /**
           * And before.
           */
          to?: string;
          dry_run?: boolean;
        };
      };
      answer: {
        /**
         * The movements in the period.
         */
        matched: number;
        dry_run: boolean;
        /**
         * How many of them today's rules put elsewhere.
         */
        moved: number;
        /**
         * What goes where, for the first 1000 pairs of accounts. An undone movement moves only for the days on which it stood.
         */
        moves: {
          from: string;
          to: string;
          currency: string;
          /**
           * Minor units.
           */
          amount: string;
          count: number;
        }[];
        /**
         * Manual journals that may have made the same correction already.
         */
        warnings: string[];
      };
    };
    /**
     * Move one payment to another account, or back
     */
    "/v1/moves": {
      input: {
        body: {
          note: string;
          dry_run?: boolean;
          /**
           * Does it even if it takes money that a seller has already withdrawn.
           */
          allow_overdraft?: boolean;
          source: string;
          /**
           * The provider's id of a payment, a deposit or a transfer.
           */
          resource_id: string;
          /**
           * Its new account opposite cash.
           */
          account?: string;
          /**
           * In place of `account`: puts it back where its rules have it.
           */
          undo?: boolean;
        };
      };
      answer: {
        dry_run: boolean;
        /**
         * The first 1000 accounts whose balance changes.
         */
        effects: {
          account: string;
          currency: string;
          /**
           * What is added to its balance.
           */
          change: string;
          /**
           * What it has afterwards.
           */
          available: string;
          /**
           * It has a floor, and loses money that was already withdrawn or is held.
           */
          is_overdrawn: boolean;
        }[];
        warnings: string[];
      };
    };
    /**
     * Reopen the period of the latest closing
     */
    "/v1/reopenings": {
      input: {
        body: {
          note: string;
          /**
           * The last day of the closing that is meant. If the latest is another, nothing is done.
           */
          through?: string;
        };
      };
      answer: Closing;
    };
    /**
     * Close the books through a day
     */
    "/v1/closings": {
      input: {
        body: {
          /**
           * The last day to close.
           */
          through: string;
          /**
           * Closes though the checklist has not passed. Needs a note.
           */
          force?: boolean;
          note?: string;
        };
      };
      answer: Closing;
    };
    /**
     * Reverse a manual journal
     */
    "/v1/journals/{id}/reversal": {
      input: {
        path: {
          id: string;
        };
        body?: {
          description?: string;
          /**
           * By default the original's date, or the first open day.
           */
          effective_at?: string;
          /**
           * Posts it even past a floor, as when a chargeback is passed on. Needs the scope `operate`.
           */
          allow_overdraft?: boolean;
        };
      };
      answer: Journal;
    };
    /**
     * Match a bank statement with the books
     */
    "/v1/statements": {
      input: {
        query: {
          /**
           * The ledger account that the statement is of.
           */
          account: string;
          currency?: string;
          /**
           * The period's first day. By default, the first line's.
           */
          from?: string;
          /**
           * The day after the period's last. By default, after the last line's.
           */
          to?: string;
          /**
           * How far apart a line and its journal may be dated.
           */
          days?: number | null;
          /**
           * A bank's name or a saved layout's. By default, the account's last saved one that fits the file; `none` for none.
           */
          layout?: string;
          /**
           * The oldest line's, where dates have none.
           */
          year?: number;
          /**
           * The bank's balance before the first line, in minor units, where the file does not give it.
           */
          opening_balance?: string;
          /**
           * The bank's balance after the last line, in minor units, where the file does not give it.
           */
          closing_balance?: string;
          /**
           * Accept a file whose balances do not add up.
           */
          filtered?: "true" | "false";
          /**
           * The column with the date: its heading, or its number from 1.
           */
          date_column?: string;
          /**
           * The column with one signed amount: its heading, or its number from 1.
           */
          amount_column?: string;
          /**
           * The column with money out: its heading, or its number from 1.
           */
          debit_column?: string;
          /**
           * The column with money in: its heading, or its number from 1.
           */
          credit_column?: string;
          /**
           * The column with a word such as débito or crédito, beside an amount without a sign: its heading, or its number from 1.
           */
          direction_column?: string;
          /**
           * The column with the provider's id or your reference: its heading, or its number from 1.
           */
          reference_column?: string;
          /**
           * The column with the description: its heading, or its number from 1.
           */
          description_column?: string;
          /**
           * The column with the running balance: its heading, or its number from 1.
           */
          balance_column?: string;
          /**
           * The column with the bank's number for the account: its heading, or its number from 1.
           */
          account_column?: string;
          /**
           * The number of the account to read, in a file with several.
           */
          bank_account?: string;
          /**
           * The directions that mean money in, separated by commas.
           */
          in_values?: string;
          /**
           * And money out.
           */
          out_values?: string;
          /**
           * The columns to take off each amount, separated by commas.
           */
          fee_columns?: string;
          /**
           * How money out is written in its own column.
           */
          debit_sign?: "positive" | "negative";
          /**
           * What a positive amount is.
           */
          amount_sign?: "money_in" | "money_out";
          /**
           * The columns that do not change the money, separated by commas.
           */
          ignore_columns?: string;
          /**
           * By default utf-8.
           */
          encoding?: string;
          delimiter?: "comma" | "semicolon" | "tab" | "pipe";
          decimal?: "point" | "comma";
          date_order?: "dmy" | "mdy" | "ymd";
          /**
           * The name of the sheet in an XLSX file.
           */
          sheet?: string;
          /**
           * Where another statement ends on this one's first day, or begins on its last: whether identical lines of that day are the same movements.
           */
          shared_day?: "same" | "separate";
          /**
           * Saves this upload's layout under a name, and remembers it for the account.
           */
          save_layout?: string;
        };
        body: Uint8Array | string;
      };
      answer: BankStatement;
    };
    /**
     * See how a file would be read, and store nothing
     */
    "/v1/statements/previews": {
      input: {
        query: {
          /**
           * The ledger account that the statement is of.
           */
          account: string;
          currency?: string;
          /**
           * The period's first day. By default, the first line's.
           */
          from?: string;
          /**
           * The day after the period's last. By default, after the last line's.
           */
          to?: string;
          /**
           * How far apart a line and its journal may be dated.
           */
          days?: number | null;
          /**
           * A bank's name or a saved layout's. By default, the account's last saved one that fits the file; `none` for none.
           */
          layout?: string;
          /**
           * The oldest line's, where dates have none.
           */
          year?: number;
          /**
           * The bank's balance before the first line, in minor units, where the file does not give it.
           */
          opening_balance?: string;
          /**
           * The bank's balance after the last line, in minor units, where the file does not give it.
           */
          closing_balance?: string;
          /**
           * Accept a file whose balances do not add up.
           */
          filtered?: "true" | "false";
          /**
           * The column with the date: its heading, or its number from 1.
           */
          date_column?: string;
          /**
           * The column with one signed amount: its heading, or its number from 1.
           */
          amount_column?: string;
          /**
           * The column with money out: its heading, or its number from 1.
           */
          debit_column?: string;
          /**
           * The column with money in: its heading, or its number from 1.
           */
          credit_column?: string;
          /**
           * The column with a word such as débito or crédito, beside an amount without a sign: its heading, or its number from 1.
           */
          direction_column?: string;
          /**
           * The column with the provider's id or your reference: its heading, or its number from 1.
           */
          reference_column?: string;
          /**
           * The column with the description: its heading, or its number from 1.
           */
          description_column?: string;
          /**
           * The column with the running balance: its heading, or its number from 1.
           */
          balance_column?: string;
          /**
           * The column with the bank's number for the account: its heading, or its number from 1.
           */
          account_column?: string;
          /**
           * The number of the account to read, in a file with several.
           */
          bank_account?: string;
          /**
           * The directions that mean money in, separated by commas.
           */
          in_values?: string;
          /**
           * And money out.
           */
          out_values?: string;
          /**
           * The columns to take off each amount, separated by commas.
           */
          fee_columns?: string;
          /**
           * How money out is written in its own column.
           */
          debit_sign?: "positive" | "negative";
          /**
           * What a positive amount is.
           */
          amount_sign?: "money_in" | "money_out";
          /**
           * The columns that do not change the money, separated by commas.
           */
          ignore_columns?: string;
          /**
           * By default utf-8.
           */
          encoding?: string;
          delimiter?: "comma" | "semicolon" | "tab" | "pipe";
          decimal?: "point" | "comma";
          date_order?: "dmy" | "mdy" | "ymd";
          /**
           * The name of the sheet in an XLSX file.
           */
          sheet?: string;
        };
        body: Uint8Array | string;
      };
      answer: StatementPreview;
    };
    /**
     * Match lines with journals by hand
     */
    "/v1/statements/{id}/matches": {
      input: {
        path: {
          id: string;
        };
        body: {
          /**
           * The lines' rows in the file.
           *
           * @minItems 1
           * @maxItems 5000
           */
          rows: number[];
          /**
           * Together they must come to the same amount.
           *
           * @minItems 1
           * @maxItems 5000
           */
          journal_ids: string[];
        };
      };
      answer: {
        id: string;
        account: string;
        currency: string;
        first_day: string;
        last_day: string;
        lines: number;
        matched: number;
        difference_count: number;
        /**
         * The lines add up to the bank's own balances.
         */
        proved: boolean;
        /**
         * Minor units.
         */
        opening_balance: string | null;
        /**
         * Minor units.
         */
        closing_balance: string | null;
        /**
         * What was left out or assumed in reading the file.
         */
        warnings: string[];
        /**
         * The layout that the file was read with.
         */
        layout: string | null;
        uploaded_by: string;
        uploaded_at: string;
      };
    };
    /**
     * Undo a line's match
     */
    "/v1/statements/{id}/unmatches": {
      input: {
        path: {
          id: string;
        };
        body: {
          row: number;
        };
      };
      answer: {
        id: string;
        account: string;
        currency: string;
        first_day: string;
        last_day: string;
        lines: number;
        matched: number;
        difference_count: number;
        /**
         * The lines add up to the bank's own balances.
         */
        proved: boolean;
        /**
         * Minor units.
         */
        opening_balance: string | null;
        /**
         * Minor units.
         */
        closing_balance: string | null;
        /**
         * What was left out or assumed in reading the file.
         */
        warnings: string[];
        /**
         * The layout that the file was read with.
         */
        layout: string | null;
        uploaded_by: string;
        uploaded_at: string;
      };
    };
    /**
     * Match a statement again, with today's journals
     */
    "/v1/statements/{id}/rematches": {
      input: {
        path: {
          id: string;
        };
      };
      answer: {
        id: string;
        account: string;
        currency: string;
        first_day: string;
        last_day: string;
        lines: number;
        matched: number;
        difference_count: number;
        /**
         * The lines add up to the bank's own balances.
         */
        proved: boolean;
        /**
         * Minor units.
         */
        opening_balance: string | null;
        /**
         * Minor units.
         */
        closing_balance: string | null;
        /**
         * What was left out or assumed in reading the file.
         */
        warnings: string[];
        /**
         * The layout that the file was read with.
         */
        layout: string | null;
        uploaded_by: string;
        uploaded_at: string;
      };
    };
    /**
     * Remove a statement, with or without what was booked from it
     */
    "/v1/statements/{id}/removal": {
      input: {
        path: {
          id: string;
        };
        body: {
          note: string;
          /**
           * Also reverses the journals that were booked from its lines.
           */
          reverse_bookings?: boolean;
          dry_run?: boolean;
        };
      };
      answer: {
        dry_run: boolean;
        /**
         * The first 1000 accounts whose balance changes.
         */
        effects: {
          account: string;
          currency: string;
          /**
           * What is added to its balance.
           */
          change: string;
          /**
           * What it has afterwards.
           */
          available: string;
          /**
           * It has a floor, and loses money that was already withdrawn or is held.
           */
          is_overdrawn: boolean;
        }[];
        id: string;
        /**
         * The journals that were booked from lines that no other statement has.
         */
        bookings: number;
        reversed: number;
      };
    };
    /**
     * Post a line that is only in the statement
     */
    "/v1/statements/{id}/bookings": {
      input: {
        path: {
          id: string;
        };
        body: {
          /**
           * The line's row in the file.
           */
          row: number;
          /**
           * The other account, such as expenses:taxes:gmf.
           */
          account: string;
          description?: string;
          /**
           * Book even what looks like a journal that was posted by hand or from another file, or like a gateway's deposit.
           */
          force?: boolean;
        };
      };
      answer: Journal;
    };
    /**
     * Post every line that a booking rule covers
     */
    "/v1/statements/{id}/rule-bookings": {
      input: {
        path: {
          id: string;
        };
        body?: {
          /**
           * Only show what would be booked.
           */
          dry_run?: boolean;
          /**
           * Book even what looks like a journal that was posted by hand or from another file, or like a gateway's deposit.
           */
          force?: boolean;
        };
      };
      answer: RuleBookings;
    };
    /**
     * Add a booking rule
     */
    "/v1/booking-rules": {
      input: {
        body: {
          /**
           * Whole words of the description, in any case.
           */
          contains: string;
          /**
           * Which way the money went.
           */
          direction?: "in" | "out" | "both";
          /**
           * The other account.
           */
          account: string;
        };
      };
      answer: BookingRule;
    };
    /**
     * Remove a booking rule
     */
    "/v1/booking-rules/{id}/removal": {
      input: {
        path: {
          id: string;
        };
      };
      answer: {
        id: string;
      };
    };
    /**
     * Forget a saved layout
     */
    "/v1/statement-layouts/{name}/removal": {
      input: {
        path: {
          name: string;
        };
      };
      answer: {
        name: string;
      };
    };
    /**
     * Add a source that has no webhooks, whose report's rows are its sales
     */
    "/v1/sources": {
      input: {
        body: {
          /**
           * Its accounts are under assets and this name.
           */
          name: string;
          /**
           * Any other needs secrets, and so is set in the configuration.
           */
          provider?: "report";
        };
      };
      answer: Source;
    };
    /**
     * Send a test alert
     */
    "/v1/alerts/tests": {
      input: {};
      answer: {
        sent: boolean;
      };
    };
    /**
     * Derive the books again from the raw events, and compare
     */
    "/v1/verifications": {
      input: {
        body?: {
          /**
           * Cover only what has changed since the last closing, if the books were verified without a fault before it.
           */
          since_seal?: boolean;
          /**
           * A seal that was kept outside. A closing must have it, and its journals must still give it.
           */
          seal?: string;
        };
      };
      answer: {
        id: string;
      };
    };
    /**
     * Read all that is held on one document
     */
    "/v1/personal-data/reports": {
      input: {
        body: {
          /**
           * Its number. Dots, spaces and a NIT's check digit do not matter.
           */
          document: string;
        };
      };
      answer: PersonReport;
    };
    /**
     * Erase a person
     */
    "/v1/erasures": {
      input: {
        body: {
          /**
           * Its number. Dots, spaces and a NIT's check digit do not matter.
           */
          document: string;
          /**
           * Only count.
           */
          dry_run?: boolean;
          /**
           * Keep the name and the document, which support the entries.
           */
          keep_identity?: boolean;
        };
      };
      answer: Erasure;
    };
    /**
     * Compare the books with a provider's API, and heal them
     */
    "/v1/reconciliations": {
      input: {
        body?: {
          source?: string;
          /**
           * By default, the source's reconcile_days before `to`.
           */
          from?: string;
          /**
           * Exclusive. By default, now.
           */
          to?: string;
        };
      };
      answer: {
        id: string;
      };
    };
    /**
     * Stop a reconciliation; what it has healed stays
     */
    "/v1/reconciliations/{id}/cancellation": {
      input: {
        path: {
          id: string;
        };
      };
      answer: Reconciliation;
    };
    /**
     * Give an account a name and a code
     */
    "/v1/accounts": {
      input: {
        body: {
          account: string;
          /**
           * In Spanish. Null brings the suggestion back, and so for the others.
           */
          name?: string | null;
          name_en?: string | null;
          /**
           * It holds for the accounts below it too, and comes before `account_codes`.
           */
          code?: string | number | null;
        };
      };
      answer: Account;
    };
    /**
     * The same for each row of a spreadsheet
     */
    "/v1/accounts/files": {
      input: {
        query?: {
          /**
           * By default utf-8.
           */
          encoding?: string;
          delimiter?: "comma" | "semicolon" | "tab" | "pipe";
          /**
           * The name of the sheet in an XLSX file.
           */
          sheet?: string;
          /**
           * The columns that do not change the money, separated by commas.
           */
          ignore_columns?: string;
        };
        body: Uint8Array | string;
      };
      answer: {
        saved: number;
        warnings: string[];
      };
    };
    /**
     * Send Siigo or Alegra the journals that it does not have, or see what it lacks for them
     */
    "/v1/voucher-runs": {
      input: {
        body: {
          target: "siigo" | "alegra";
          /**
           * Sends every journal through this day that has not been sent.
           */
          through: string;
          /**
           * Leaves out what is dated earlier, which the program has from elsewhere.
           */
          from?: string;
          /**
           * Only looks for what the program lacks.
           */
          dry_run?: boolean;
          /**
           * For journals that were downloaded in Siigo's file: `skip` if it was imported, and that is remembered.
           */
          exported?: "skip" | "send";
          /**
           * Also sends the journals against equity:opening, which a program in use has already.
           */
          opening_balances?: boolean;
          /**
           * For Siigo: your code for the type of voucher.
           */
          voucher_type?: number;
          /**
           * A voucher for each journal, or for each day.
           */
          vouchers?: "journal" | "day";
          /**
           * False sends sales as income. By default they go to customers, since their invoices are the income.
           */
          sales_invoiced?: boolean | string;
          /**
           * False keeps payers' and payees' documents out.
           */
          name_payers?: boolean | string;
          /**
           * The third party of lines that have no other.
           */
          third_party?: string | number;
          /**
           * The cost centre of income and expenses that have no other.
           */
          cost_center?: string;
          /**
           * COP leaves out what is in other currencies.
           */
          currency?: string;
        };
      };
      answer: {
        id: string;
      };
    };
    /**
     * Stop a run of vouchers. What it has sent stays sent
     */
    "/v1/voucher-runs/{id}/cancellation": {
      input: {
        path: {
          id: string;
        };
      };
      answer: VoucherRun;
    };
    /**
     * Make a token, and see its secret once
     */
    "/v1/tokens": {
      input: {
        body: {
          /**
           * What the audit shows.
           */
          name: string;
          /**
           * @minItems 1
           * @maxItems 20
           */
          scopes: ("read" | "operate" | "pay" | "post" | "approve" | "admin")[];
          /**
           * Whether it sees names and documents. By default, as its maker does.
           */
          personal_data?: boolean;
          /**
           * A date includes that whole day.
           */
          expires_at?: string;
        };
      };
      answer: {
        name: string;
        state: "active" | "expired" | "revoked" | "configured";
        scopes: ("read" | "operate" | "pay" | "post" | "approve" | "admin")[];
        personal_data: boolean;
        /**
         * Two tokens that share one of these names are not two people to an approval.
         */
        stands_for: string[];
        created_by: string | null;
        created_at: string | null;
        expires_at: string | null;
        /**
         * To the minute. It is not kept for a configured token.
         */
        last_used_at: string | null;
        /**
         * It is shown only this once, and to a repeat under the same idempotency key.
         */
        secret: string;
      };
    };
    /**
     * Revoke a token, and end its sessions
     */
    "/v1/tokens/{name}/revocation": {
      input: {
        path: {
          name: string;
        };
      };
      answer: Token;
    };
  };
}
export interface Batch {
  id: string;
  source: string;
  reference: string;
  /**
   * `awaiting_code` is Mono's wait for its own administrator.
   */
  state:
    | "awaiting_approval"
    | "sending"
    | "awaiting_code"
    | "unknown"
    | "accepted"
    | "settled"
    | "partly_paid"
    | "failed"
    | "canceled";
  count: number;
  /**
   * Minor units.
   */
  total: string;
  currency: string;
  /**
   * Mono's ids.
   */
  source_accounts: string[];
  /**
   * The 20 ledger accounts that it takes most from.
   */
  debits: {
    /**
     * Null where the posting rules decide.
     */
    account: string | null;
    count: number;
    /**
     * Minor units.
     */
    amount: string;
  }[];
  needs_second_approver: boolean;
  /**
   * Its items by state, and by the 20 commonest reasons.
   */
  progress: {
    state: "awaiting_approval" | "queued" | "canceled" | "rejected" | "unknown" | "accepted" | "settled" | "failed";
    reason: string | null;
    count: number;
    /**
     * Minor units.
     */
    amount: string;
  }[];
  warnings: string[];
  created_by: string;
  created_at: string;
  approved_by: string | null;
  approved_at: string | null;
  canceled_by: string | null;
  canceled_at: string | null;
}
export interface BatchItem {
  /**
   * In its file, or else its number from 1.
   */
  row: number;
  /**
   * Its command's.
   */
  id: string;
  kind: string;
  reference: string;
  state: "awaiting_approval" | "queued" | "canceled" | "rejected" | "unknown" | "accepted" | "settled" | "failed";
  reason: string | null;
  /**
   * Minor units.
   */
  amount: string;
  currency: string;
  account: string | null;
  party: string | null;
  counterparty_name: string | null;
  counterparty_document: string | null;
  description: string | null;
  /**
   * Only for a token that may pay or approve.
   */
  destination: {
    document_type: string | null;
    bank: string | null;
    account_type: string | null;
    account_number: string | null;
    key: string | null;
  } | null;
}
export interface Command {
  /**
   * Also its external id at the provider.
   */
  id: string;
  source: string;
  kind:
    | "bank_transfer"
    | "breb_transfer"
    | "disbursement"
    | "collection_link"
    | "breb_collection"
    | "checkout"
    | "card"
    | "refund"
    | "capture"
    | "cancel";
  reference: string;
  state: "awaiting_approval" | "queued" | "canceled" | "rejected" | "unknown" | "accepted" | "settled" | "failed";
  reason: string | null;
  priority: string;
  /**
   * Minor units.
   */
  amount: string | null;
  currency: string | null;
  account: string | null;
  party: string | null;
  /**
   * What was withheld beside `amount`; below zero, the IVA in a refund.
   */
  taxes:
    | {
        account: string;
        /**
         * Minor units.
         */
        amount: string;
      }[]
    | null;
  refund_of: string | null;
  /**
   * The id of the batch that it is in. A single payout that needs approval is a batch of one.
   */
  batch: string | null;
  /**
   * The gateway's payment that it refunds, captures or cancels.
   */
  payment_id: string | null;
  /**
   * When a checkout's link expires.
   */
  expires_at: string | null;
  provider_id: string | null;
  /**
   * The provider's answer, without personal details.
   */
  answer: {
    [k: string]: unknown;
  } | null;
  created_by: string;
  created_at: string;
  next_attempt_at: string | null;
}
export interface Journal {
  /**
   * Its number, consecutive within the merchant.
   */
  id: string;
  source_key: string;
  effective_at: string;
  /**
   * Its own date, when that lay in a closed period.
   */
  original_at: string | null;
  recorded_at: string;
  source: string | null;
  event_id: string | null;
  resource_kind: string | null;
  resource_id: string | null;
  reference: string | null;
  description: string | null;
  counterparty_name: string | null;
  counterparty_document: string | null;
  cost_center: string | null;
  /**
   * The id of the journal that this one mirrors.
   */
  reverses: string | null;
  /**
   * The id of the journal that mirrors this one.
   */
  reversed_by: string | null;
  /**
   * It moves its resource's money between accounts, and no cash.
   */
  is_reclassification: boolean;
  postings: {
    account: string;
    direction: "debit" | "credit";
    /**
     * Minor units.
     */
    amount: string;
    currency: string;
    /**
     * With the next, only where the posting has a third party of its own.
     */
    counterparty_name?: string | null;
    counterparty_document?: string | null;
  }[];
}
export interface Change {
  id: string;
  type:
    | "journal.posted"
    | "resource.changed"
    | "exception.opened"
    | "command.changed"
    | "expected_payment.changed"
    | "attempt.failed";
  timestamp: string;
  /**
   * The journal, the exception, the attempt, or the old and new state of the resource, the command or the expected payment.
   */
  data: Journal | Exception | ResourceChange | CommandChange | ExpectedPaymentChange | FailedAttempt;
}
export interface Exception {
  id: string;
  kind:
    | "refund_waiting"
    | "delivery_conflict"
    | "movement_conflict"
    | "contradiction"
    | "event_invalid"
    | "event_dead"
    | "dated_ahead"
    | "opening_undone"
    | "opening_redone"
    | "command_unknown"
    | "attempt_pending"
    | "command_lost"
    | "history_unchecked"
    | "long_wait"
    | "same_money"
    | "reference_near"
    | "live_event_ignored"
    | "money_unapplied"
    | "defaults_changed"
    | "command_revived"
    | "paid_after_failure"
    | "paid_twice"
    | "amount_differs"
    | "posted_before_answer"
    | "overpaid"
    | "overdrawn"
    | "differs_at_provider"
    | "missing_at_provider"
    | "fetch_failing"
    | "needs_review"
    | "sale_untold"
    | "money_not_settled"
    | "stuck_open"
    | "lookalike";
  state: "open" | "resolved";
  /**
   * What happened.
   */
  message: string;
  /**
   * What to do.
   */
  advice: string;
  /**
   * Minor units.
   */
  amount: string | null;
  currency: string | null;
  source: string | null;
  event_id: string | null;
  resource_kind: string | null;
  resource_id: string | null;
  opened_at: string;
  resolution: {
    action: string | null;
    note: string | null;
    by: string | null;
    at: string;
  } | null;
}
export interface ResourceChange {
  id: string;
  state: string;
  previous_state: string | null;
  source: string;
  kind: string;
  payment_id: string | null;
  reference: string | null;
}
export interface CommandChange {
  id: string;
  state: string;
  previous_state: string | null;
  reference: string;
  reason: string | null;
}
export interface ExpectedPaymentChange {
  id: string;
  state:
    "awaiting" | "partly_paid" | "paid" | "overpaid" | "partly_refunded" | "refunded" | "charged_back" | "canceled";
  previous_state: string | null;
  reference: string;
  /**
   * Minor units.
   */
  amount: string;
  currency: string;
  /**
   * Minor units.
   */
  paid: string;
  /**
   * Minor units.
   */
  refunded: string;
}
export interface FailedAttempt {
  /**
   * The payment's id, or else the checkout's.
   */
  id: string;
  /**
   * The order's.
   */
  reference: string;
  source: string;
  state: "failed" | "expired";
  payment_id: string | null;
}
export interface Notification {
  /**
   * The change's id, which is its webhook-id.
   */
  id: string;
  type: string | null;
  state: "pending" | "dead";
  tries: number;
  next_attempt_at: string | null;
  last_error: string | null;
}
export interface Event {
  source: string;
  event_id: string;
  type: string | null;
  status: "pending" | "applied" | "stale" | "waiting" | "ignored" | "invalid" | "conflict" | "dead" | "voided";
  reason: string | null;
  delivery_count: number;
  origin: "webhook" | "reconciliation";
  received_at: string;
  resource_kind: string | null;
  resource_id: string | null;
  payment_id: string | null;
  /**
   * The state that the event reports.
   */
  state: string | null;
  occurred_at: string | null;
}
export interface Match {
  type: "resource" | "command" | "event" | "journal" | "expected_payment" | "batch" | "account";
  source: string | null;
  /**
   * An event's is its type.
   */
  kind: string;
  id: string;
  parent_id: string | null;
  state: string | null;
  reference: string | null;
  counterparty_name: string | null;
  /**
   * Minor units.
   */
  amount: string | null;
  currency: string | null;
  /**
   * Empty for an account.
   */
  at: string;
}
export interface Resource {
  source: string;
  kind:
    | "payment"
    | "capture"
    | "refund"
    | "dispute"
    | "dispute_fee"
    | "chargeback"
    | "settlement"
    | "conversion"
    | "collection_intent"
    | "collection_attempt"
    | "collection"
    | "bank_transfer"
    | "outgoing_transfer"
    | "deposit"
    | "ledger_transaction"
    | "card_transaction"
    | "payout"
    | "bank_debit"
    | "top_up"
    | "receipt";
  id: string;
  parent_id: string | null;
  state: string;
  /**
   * The provider's time for the state.
   */
  occurred_at: string;
  /**
   * Minor units.
   */
  amount: string | null;
  /**
   * Minor units.
   */
  fee: string;
  currency: string | null;
  account: string;
  external_id: string | null;
  reference: string | null;
  counterparty_name: string | null;
  counterparty_document: string | null;
  /**
   * Where its own money is in the books. One that is `repeated` may be the same money as another, and is left out.
   */
  posting: "posted" | "waiting" | "opening_balance" | "rejected" | "repeated" | "voided" | "none";
  /**
   * Payments only.
   */
  captured?: string;
  /**
   * Payments only.
   */
  refunded?: string;
}
export interface ExpectedPayment {
  reference: string;
  state:
    "awaiting" | "partly_paid" | "paid" | "overpaid" | "partly_refunded" | "refunded" | "charged_back" | "canceled";
  /**
   * Minor units.
   */
  amount: string;
  currency: string;
  /**
   * Before fees, and without what was undone.
   */
  paid: string;
  /**
   * Minor units.
   */
  refunded: string;
  /**
   * What chargebacks have taken.
   */
  disputed: string;
  /**
   * What it holds of its buyer's: paid too much, or for what was returned or canceled.
   */
  owed_back: string;
  chargebacks: "merchant" | "shares";
  splits: {
    account: string;
    /**
     * Minor units.
     */
    amount: string;
    hold?: boolean;
    hold_until?: string;
  }[];
  /**
   * What each account has of it now.
   */
  shares: {
    account: string;
    /**
     * Minor units.
     */
    amount: string;
  }[];
  /**
   * The part of those that is on hold.
   */
  unreleased: {
    account: string;
    /**
     * Minor units.
     */
    amount: string;
  }[];
  /**
   * The accounts that are still to be released.
   */
  on_hold: string[];
  created_at: string;
}
export interface OrderAttempt {
  source: string;
  state:
    "creating" | "open" | "pending" | "authorized" | "unknown" | "paid" | "failed" | "expired" | "ended" | "abandoned";
  /**
   * Its checkout.
   */
  command_id: string | null;
  /**
   * The provider's id of the payment that decides its state.
   */
  payment_id: string | null;
  /**
   * Minor units.
   */
  amount: string | null;
  currency: string | null;
  /**
   * Only while the link is offered.
   */
  url: string | null;
  expires_at: string | null;
  created_at: string;
}
export interface Party {
  name: string | null;
  document_type: string | null;
  document_number: string | null;
  account: string;
  destination: {
    bank_code?: string | null;
    type?: string | null;
    number?: string | null;
    key?: string | null;
  } | null;
  id: string;
  kind: "seller" | "supplier" | "employee";
  is_paused: boolean;
  /**
   * A change that waits for a second person. Until then the party is paid as before.
   */
  pending: {
    name: string | null;
    document_type: string | null;
    document_number: string | null;
    account: string;
    destination: {
      bank_code?: string | null;
      type?: string | null;
      number?: string | null;
      key?: string | null;
    } | null;
    /**
     * Names this very change, to approve it by.
     */
    change: string;
  } | null;
  created_at: string;
}
export interface PartyStatement {
  party: string;
  counterparty_name: string | null;
  counterparty_document: string | null;
  currency: string;
  /**
   * Minor units.
   */
  opening_balance: string;
  orders: {
    /**
     * Her share, with her part of the commission.
     */
    gross: string;
    /**
     * Her part of the splits that are no seller's, such as your commission and its IVA.
     */
    commission: string;
    /**
     * What refunds and returns took from her share.
     */
    refunds: string;
    /**
     * Minor units.
     */
    chargebacks: string;
    /**
     * Minor units.
     */
    net: string;
    date: string;
    reference: string;
    /**
     * Minor units.
     */
    unreleased: string;
  }[];
  totals: {
    /**
     * Her share, with her part of the commission.
     */
    gross: string;
    /**
     * Her part of the splits that are no seller's, such as your commission and its IVA.
     */
    commission: string;
    /**
     * What refunds and returns took from her share.
     */
    refunds: string;
    /**
     * Minor units.
     */
    chargebacks: string;
    /**
     * Minor units.
     */
    net: string;
  };
  /**
   * One that came back is below zero.
   */
  payouts: {
    date: string;
    reference: string | null;
    /**
     * Minor units.
     */
    amount: string;
  }[];
  /**
   * Any other journal, by its number. What adds to her balance is positive.
   */
  adjustments: {
    date: string;
    reference: string | null;
    /**
     * Minor units.
     */
    amount: string;
  }[];
  /**
   * Minor units.
   */
  closing_balance: string;
  /**
   * This and the next two are as of now.
   */
  unreleased: string;
  /**
   * Minor units.
   */
  held: string;
  /**
   * Minor units.
   */
  available: string;
}
export interface Gateways {
  from: string;
  to: string | null;
  data: {
    source: string;
    currency: string;
    /**
     * The three stages together, now.
     */
    owed: string;
    /**
     * Sold, and not yet seen in the gateway's own ledger. Until then it includes the fees.
     */
    clearing: {
      /**
       * Minor units.
       */
      amount: string;
      /**
       * The date of the oldest of it.
       */
      since: string | null;
      /**
       * How much of it is past the source's limit.
       */
      overdue: string;
    };
    /**
     * In the gateway's own ledger.
     */
    balance: {
      /**
       * Minor units.
       */
      amount: string;
      /**
       * The date of the oldest of it.
       */
      since: string | null;
      /**
       * How much of it is past the source's limit.
       */
      overdue: string;
    };
    /**
     * Paid out, and not yet seen at the bank.
     */
    in_transit: {
      /**
       * Minor units.
       */
      amount: string;
      /**
       * The date of the oldest of it.
       */
      since: string | null;
      /**
       * How much of it is past the source's limit.
       */
      overdue: string;
    };
    /**
     * In the period, as are the next three.
     */
    sales: string;
    /**
     * Minor units.
     */
    fees: string;
    /**
     * Minor units.
     */
    withheld: string;
    /**
     * Minor units.
     */
    disputes: string;
  }[];
}
export interface Balance {
  account: string;
  currency: string;
  /**
   * Minor units.
   */
  debits: string;
  /**
   * Minor units.
   */
  credits: string;
  /**
   * On the account's normal side.
   */
  balance: string;
  /**
   * Minor units.
   */
  pending_in: string;
  /**
   * Minor units.
   */
  pending_out: string;
  /**
   * For payouts that are on their way. Only an account with a floor has any.
   */
  held: string;
  /**
   * Its shares of orders that are still on hold.
   */
  unreleased: string;
  /**
   * The balance, less what is held, what is unreleased, and what journals with a later date take.
   */
  available: string;
}
export interface Closing {
  through: string;
  /**
   * The first moment that is still open.
   */
  open_from: string;
  closed_at: string;
  closed_by: string;
  /**
   * Its checklist had not passed.
   */
  forced: boolean;
  note: string | null;
  /**
   * SHA-256, in hex, over the seal before it and the period's journals. Keep it outside.
   */
  seal: string | null;
  previous_seal: string | null;
  /**
   * That of the reopened closing whose place it takes.
   */
  replaced_seal: string | null;
  /**
   * Set once it has been reopened, and no longer holds.
   */
  reopening: {
    at: string;
    by: string;
    note: string | null;
  } | null;
}
export interface BankStatement {
  id: string;
  account: string;
  currency: string;
  first_day: string;
  last_day: string;
  lines: number;
  matched: number;
  difference_count: number;
  /**
   * The lines add up to the bank's own balances.
   */
  proved: boolean;
  /**
   * Minor units.
   */
  opening_balance: string | null;
  /**
   * Minor units.
   */
  closing_balance: string | null;
  /**
   * What was left out or assumed in reading the file.
   */
  warnings: string[];
  /**
   * The layout that the file was read with.
   */
  layout: string | null;
  uploaded_by: string;
  uploaded_at: string;
  /**
   * The first 1,000. The statement's `/differences` lists all.
   */
  differences: {
    kind: "only_in_statement" | "only_in_books" | "amount_mismatch" | "several_candidates" | "lookalike";
    /**
     * In the file.
     */
    row: number | null;
    date: string;
    /**
     * Money in is positive.
     */
    statement_amount: string | null;
    /**
     * Minor units.
     */
    books_amount: string | null;
    reference: string | null;
    description: string | null;
    resource_id: string | null;
    /**
     * Of a match by hand, its oldest line lists all, and each other line up to 20.
     */
    journal_ids: string[];
    /**
     * The source_key that the line's journal would have, with ~2 added after a reversal.
     */
    booking_key: string | null;
  }[];
}
export interface StatementMatch {
  /**
   * In the file.
   */
  row: number | null;
  date: string;
  /**
   * Money in is positive.
   */
  statement_amount: string | null;
  reference: string | null;
  description: string | null;
  /**
   * Of a match by hand, its oldest line lists all, and each other line up to 20.
   */
  journal_ids: string[];
  currency: string;
  /**
   * Null, as the row is, where version 0.1 matched it.
   */
  how: "booking" | "by_hand" | "reference" | "amount_and_date" | null;
}
export interface BankReconciliation {
  account: string;
  currency: string;
  /**
   * Items are listed from this day on, which is earlier where earlier statements are known.
   */
  from: string;
  through: string;
  /**
   * Null where neither the file nor the option closing_balance gave it.
   */
  bank_balance: string | null;
  /**
   * The first 1,000. The export has all.
   */
  items: {
    kind: "not_at_bank" | "not_in_books" | "in_books_later";
    date: string;
    /**
     * What it adds to the bank's balance on the way to the books'.
     */
    amount: string;
    statement_id: string | null;
    row: number | null;
    journal_id: string | null;
    reference: string | null;
    description: string | null;
  }[];
  item_count: number;
  /**
   * Minor units.
   */
  items_total: string;
  /**
   * What the items leave, such as an opening balance that was never posted.
   */
  unexplained: string | null;
  /**
   * Minor units.
   */
  books_balance: string;
}
export interface BookingRule {
  id: string;
  /**
   * Null for a token that sees no personal data.
   */
  contains: string | null;
  direction: "in" | "out" | "both";
  account: string;
}
export interface StatementLayout {
  name: string;
  /**
   * The account that it was saved for. Null for a bank's.
   */
  account: string | null;
  options: {
    [k: string]: unknown;
  };
}
export interface Checklist {
  /**
   * The first open day, or before any closing the first of the month in which the books begin.
   */
  from: string;
  through: string;
  warnings: string[];
  /**
   * Every check passes. Otherwise a closing must be forced.
   */
  ready: boolean;
  checks: {
    check:
      | "pending_events"
      | "open_exceptions"
      | "unknown_payouts"
      | "unapplied_money"
      | "accounts_reconciled"
      | "last_verification";
    ok: boolean;
    problems: string[];
  }[];
}
export interface Status {
  /**
   * Deliveries that any server refused in the last day.
   */
  signature_failures: {
    source: string;
    cause: string;
    count: number;
    last_at: string;
    /**
     * The last was within the hour.
     */
    is_recent: boolean;
  }[];
  events: {
    /**
     * Stored, or asked to be replayed or reclassified, and not yet processed.
     */
    pending: number;
    waiting: number;
    dead: number;
    /**
     * Replays are not counted.
     */
    oldest_pending_seconds: number;
  };
  exceptions: {
    open: number;
  };
  refunds: {
    /**
     * Not in the books, and with no open exception.
     */
    dismissed_and_waiting: number;
  };
  fetches: {
    /**
     * Payments that a gateway is still to be asked about.
     */
    pending: number;
    /**
     * Why the oldest has not been answered.
     */
    last_error: string | null;
  };
  commands: {
    queued: number;
    /**
     * Queued, and waiting for a retry or for the end of a Retry-After.
     */
    delayed: number;
    unknown: number;
    /**
     * Marked as paid, and with no journal.
     */
    unposted: number;
    /**
     * Unsent for 30 minutes, or accepted and unpaid for four days.
     */
    overdue: number;
    /**
     * In the last seven days.
     */
    failed: number;
    /**
     * In the last seven days.
     */
    rejected: number;
  };
  batches: {
    awaiting_approval: number;
  };
  parties: {
    /**
     * Changes that wait for a second person.
     */
    awaiting_approval: number;
  };
  notifications: {
    dead: number;
    /**
     * Failed at least once, and to be tried again.
     */
    retrying: number;
    /**
     * Failed twice or more, the dead ones too.
     */
    failing: number;
  };
  reconciliations: {
    /**
     * The sources whose last run failed.
     */
    failed: string[];
    /**
     * The sources that reconcile daily, and have had no good run for 36 hours.
     */
    overdue: string[];
  };
  alerts: {
    unsent: number;
    /**
     * Why the last one was not delivered.
     */
    last_error: string | null;
  };
  /**
   * What is stuck or waits for a person. Empty when nothing does.
   */
  stuck: {
    what:
      | "events_behind"
      | "events_dead"
      | "signatures_failing"
      | "fetches_failing"
      | "exceptions_open"
      | "refunds_waiting"
      | "batches_waiting"
      | "parties_waiting"
      | "commands_unknown"
      | "commands_unposted"
      | "commands_delayed"
      | "commands_overdue"
      | "pushes_failing"
      | "reconciliations_failed"
      | "reconciliations_overdue"
      | "alerts_failing";
    count: number;
  }[];
}
export interface Source {
  name: string;
  provider: string;
  /**
   * Null where it takes no webhooks.
   */
  webhook_url: string | null;
  has_events: boolean;
  /**
   * Null if none of your latest 20000 events is a webhook of its.
   */
  last_delivery_at: string | null;
  /**
   * Its provider's API can be asked.
   */
  can_read: boolean;
  /**
   * The kinds that its settings let it send.
   */
  commands: string[];
  next_step: string | null;
}
export interface AuditEntry {
  id: string;
  at: string;
  /**
   * Its name.
   */
  token: string;
  action: string;
  /**
   * The id of what it made or changed.
   */
  subject: string | null;
  detail: string | null;
  request_id: string | null;
}
export interface Overview {
  data: {
    currency: string;
    /**
     * In the accounts at Mono, those named for a bank or a till, and any that has had a statement.
     */
    cash: string;
    /**
     * Minor units.
     */
    pending_in: string;
    /**
     * Minor units.
     */
    pending_out: string;
    /**
     * In clearing, in their balances and in transit.
     */
    owed_by_gateways: string;
    /**
     * Under liabilities:sellers, liabilities:vendedores, and the liabilities in no_overdraft.
     */
    owed_to_sellers: string;
    /**
     * Minor units.
     */
    other_liabilities: string;
    /**
     * What entered and left cash on each of the last 30 days. Moves within cash are left out.
     */
    days: {
      date: string;
      /**
       * Minor units.
       */
      money_in: string;
      /**
       * Minor units.
       */
      money_out: string;
    }[];
  }[];
}
export interface Verification {
  id: string;
  state: "running" | "done" | "failed" | "canceled";
  progress: string | null;
  /**
   * Why it failed.
   */
  error: string | null;
  requested_by: string;
  created_at: string;
  finished_at: string | null;
  /**
   * Null while it runs.
   */
  ok: boolean | null;
  /**
   * The last day of the closing that it went on from. Null if it covered all.
   */
  since: string | null;
  /**
   * The first 1000.
   */
  problems: {
    kind: "event" | "state" | "cash" | "refund" | "journal" | "balance" | "allocation" | "seal";
    /**
     * The event, resource, journal or account.
     */
    subject: string;
    message: string;
  }[];
  problem_count: number;
  /**
   * Events that only today's code understands; the first 1000.
   */
  replay_needed: {
    source: string;
    event_id: string;
  }[];
  replay_needed_count: number;
  checked: {
    events: number;
    resources: number;
    journals: number;
  };
}
export interface Reconciliation {
  id: string;
  state: "running" | "done" | "failed" | "canceled";
  progress: string | null;
  /**
   * Why it failed.
   */
  error: string | null;
  requested_by: string;
  created_at: string;
  finished_at: string | null;
  source: string;
  from: string;
  to: string;
  compared: number;
  /**
   * Of differences, as the run left them.
   */
  counts: {
    healed: number;
    open: number;
    dismissed: number;
  };
  balances: {
    account: string;
    currency: string;
    /**
     * Minor units.
     */
    at_provider: string;
    /**
     * Minor units.
     */
    in_books: string;
    /**
     * The provider's balance less the books'. Mono's fees, GMF and missed deposits show here, since it lists none of them.
     */
    gap: string;
    /**
     * Minor units.
     */
    pending_in: string;
    /**
     * Minor units.
     */
    pending_out: string;
  }[];
  /**
   * The first 1,000 that are not healed, then the first 1,000 that are.
   */
  differences: Difference[];
}
export interface Difference {
  kind:
    | "missing_in_books"
    | "older_state"
    | "amount_mismatch"
    | "state_mismatch"
    | "missing_at_provider"
    | "stuck_open"
    | "lookalike";
  resource_kind: string;
  resource_id: string;
  healed: boolean;
  message: string;
  ours: {
    state: string;
    amount: string | null;
    currency: string | null;
    account_id: string | null;
  } | null;
  theirs: {
    state: string;
    amount: string | null;
    currency: string | null;
    account_id: string | null;
  } | null;
  exception_id: string | null;
}
export interface AccountStatementLine {
  source_key: string;
  effective_at: string;
  /**
   * Its own date, when that lay in a closed period.
   */
  original_at: string | null;
  recorded_at: string;
  source: string | null;
  event_id: string | null;
  resource_kind: string | null;
  resource_id: string | null;
  reference: string | null;
  description: string | null;
  counterparty_name: string | null;
  counterparty_document: string | null;
  cost_center: string | null;
  /**
   * The id of the journal that this one mirrors.
   */
  reverses: string | null;
  /**
   * The id of the journal that mirrors this one.
   */
  reversed_by: string | null;
  /**
   * It moves its resource's money between accounts, and no cash.
   */
  is_reclassification: boolean;
  postings: {
    account: string;
    direction: "debit" | "credit";
    /**
     * Minor units.
     */
    amount: string;
    currency: string;
    /**
     * With the next, only where the posting has a third party of its own.
     */
    counterparty_name?: string | null;
    counterparty_document?: string | null;
  }[];
  journal_id: string;
  /**
   * Minor units.
   */
  debit: string;
  /**
   * Minor units.
   */
  credit: string;
  /**
   * Minor units.
   */
  balance: string;
}
export interface TrialBalance {
  data: {
    currency: string;
    /**
     * Minor units.
     */
    debits: string;
    /**
     * Minor units.
     */
    credits: string;
    /**
     * Minor units.
     */
    debit_balance: string;
    /**
     * Minor units.
     */
    credit_balance: string;
    account: string;
    /**
     * The code that was set for the account. Null while none is.
     */
    account_code: string | null;
    /**
     * The code that was set, or else the suggested one.
     */
    code: string;
    account_name: string;
    /**
     * On the account's normal side.
     */
    opening_balance: string;
    /**
     * The side that the opening balance is really on.
     */
    opening_side: "debit" | "credit" | null;
    /**
     * On the account's normal side.
     */
    balance: string;
  }[];
  totals: {
    currency: string;
    /**
     * Minor units.
     */
    debits: string;
    /**
     * Minor units.
     */
    credits: string;
    /**
     * Minor units.
     */
    debit_balance: string;
    /**
     * Minor units.
     */
    credit_balance: string;
  }[];
}
export interface IncomeStatement {
  from: string;
  to: string;
  compared_with: {
    from: string;
    to: string;
  };
  data: {
    /**
     * Net of refunds.
     */
    income: string;
    /**
     * Minor units.
     */
    expenses: string;
    /**
     * Minor units.
     */
    result: string;
    currency: string;
    previous: {
      /**
       * Net of refunds.
       */
      income: string;
      /**
       * Minor units.
       */
      expenses: string;
      /**
       * Minor units.
       */
      result: string;
    };
    lines: {
      section: "assets" | "liabilities" | "equity" | "income" | "expenses";
      /**
       * Null for a result, which is no account.
       */
      account: string | null;
      name: string;
      code: string | null;
      /**
       * On its section's normal side.
       */
      amount: string;
      /**
       * Minor units.
       */
      previous: string;
    }[];
  }[];
}
export interface BalanceSheet {
  as_of: string;
  compared_with: string;
  data: {
    /**
     * Minor units.
     */
    assets: string;
    /**
     * Minor units.
     */
    liabilities: string;
    /**
     * With the results so far.
     */
    equity: string;
    currency: string;
    previous: {
      /**
       * Minor units.
       */
      assets: string;
      /**
       * Minor units.
       */
      liabilities: string;
      /**
       * With the results so far.
       */
      equity: string;
    };
    lines: {
      section: "assets" | "liabilities" | "equity" | "income" | "expenses";
      /**
       * Null for a result, which is no account.
       */
      account: string | null;
      name: string;
      code: string | null;
      /**
       * On its section's normal side.
       */
      amount: string;
      /**
       * Minor units.
       */
      previous: string;
    }[];
  }[];
}
export interface DailyTotals {
  account: string;
  data: {
    date: string;
    currency: string;
    /**
     * Minor units.
     */
    debits: string;
    /**
     * Minor units.
     */
    credits: string;
    /**
     * At the day's end, on the account's normal side.
     */
    balance: string;
  }[];
}
export interface Account {
  account: string;
  name: string;
  code: string;
  /**
   * Nobody has confirmed it.
   */
  is_code_suggested: boolean;
}
export interface VoucherRun {
  id: string;
  state: "running" | "done" | "failed" | "canceled";
  progress: string | null;
  /**
   * Why it failed.
   */
  error: string | null;
  requested_by: string;
  created_at: string;
  finished_at: string | null;
  /**
   * How many were to be sent.
   */
  vouchers: number;
  journals: number;
  /**
   * Of those vouchers, how many the program has now.
   */
  sent: number;
  /**
   * What must be put right before any is sent.
   */
  problems: string[];
  input: {
    target?: "siigo" | "alegra";
    /**
     * Sends every journal through this day that has not been sent.
     */
    through?: string;
    /**
     * Leaves out what is dated earlier, which the program has from elsewhere.
     */
    from?: string;
    /**
     * Only looks for what the program lacks.
     */
    dry_run?: boolean;
    /**
     * For journals that were downloaded in Siigo's file: `skip` if it was imported, and that is remembered.
     */
    exported?: "skip" | "send";
    /**
     * Also sends the journals against equity:opening, which a program in use has already.
     */
    opening_balances?: boolean;
    /**
     * For Siigo: your code for the type of voucher.
     */
    voucher_type?: number;
    /**
     * A voucher for each journal, or for each day.
     */
    vouchers?: "journal" | "day";
    sales_invoiced?: boolean;
    name_payers?: boolean;
    third_party?: string;
    /**
     * The cost centre of income and expenses that have no other.
     */
    cost_center?: string;
    /**
     * COP leaves out what is in other currencies.
     */
    currency?: string;
  };
}
export interface Token {
  name: string;
  state: "active" | "expired" | "revoked" | "configured";
  scopes: ("read" | "operate" | "pay" | "post" | "approve" | "admin")[];
  personal_data: boolean;
  /**
   * Two tokens that share one of these names are not two people to an approval.
   */
  stands_for: string[];
  created_by: string | null;
  created_at: string | null;
  expires_at: string | null;
  /**
   * To the minute. It is not kept for a configured token.
   */
  last_used_at: string | null;
}
export interface PayoutRun {
  id: string;
  source: string;
  reference: string;
  /**
   * `awaiting_code` is Mono's wait for its own administrator.
   */
  state:
    | "awaiting_approval"
    | "sending"
    | "awaiting_code"
    | "unknown"
    | "accepted"
    | "settled"
    | "partly_paid"
    | "failed"
    | "canceled";
  count: number;
  /**
   * Minor units.
   */
  total: string;
  currency: string;
  /**
   * Mono's ids.
   */
  source_accounts: string[];
  /**
   * The 20 ledger accounts that it takes most from.
   */
  debits: {
    /**
     * Null where the posting rules decide.
     */
    account: string | null;
    count: number;
    /**
     * Minor units.
     */
    amount: string;
  }[];
  needs_second_approver: boolean;
  /**
   * Its items by state, and by the 20 commonest reasons.
   */
  progress: {
    state: "awaiting_approval" | "queued" | "canceled" | "rejected" | "unknown" | "accepted" | "settled" | "failed";
    reason: string | null;
    count: number;
    /**
     * Minor units.
     */
    amount: string;
  }[];
  warnings: string[];
  created_by: string;
  created_at: string;
  approved_by: string | null;
  approved_at: string | null;
  canceled_by: string | null;
  canceled_at: string | null;
  /**
   * The ids of all its batches, this one first. Each has up to 10000 payouts, and needs approval.
   */
  batches: string[];
  /**
   * The accounts with a balance that are not paid.
   */
  skipped: {
    account: string;
    code: string;
    reason: string;
  }[];
}
export interface Settlement {
  source: string;
  dry_run: boolean;
  rows: number;
  /**
   * Those that no earlier upload had in the same words, or that were voided. None in a dry run.
   */
  new_rows: number;
  first_day: string;
  last_day: string;
  totals: {
    currency: string;
    /**
     * Minor units.
     */
    gross: string;
    /**
     * Minor units.
     */
    fees: string;
    /**
     * Minor units.
     */
    withheld: string;
    /**
     * Minor units.
     */
    net: string;
  }[];
  warnings: string[];
}
export interface StatementPreview {
  layout: string | null;
  columns: {
    number: number;
    heading: string;
    role: string | null;
  }[];
  rows: {
    row: number;
    cells: string[];
  }[];
  /**
   * Why an upload would be refused.
   */
  problem: string | null;
  /**
   * The first lines, as they were read.
   */
  first_lines: {
    row: number;
    date: string;
    /**
     * Minor units.
     */
    amount: string;
    reference: string | null;
    description: string;
  }[];
  lines: number;
  currency: string;
  /**
   * Minor units.
   */
  total_in: string;
  /**
   * Minor units.
   */
  total_out: string;
  proved: boolean;
  /**
   * Minor units.
   */
  opening_balance: string | null;
  /**
   * Minor units.
   */
  closing_balance: string | null;
  warnings: string[];
}
export interface RuleBookings {
  dry_run: boolean;
  currency: string;
  booked: number;
  /**
   * One step takes 5000 lines. Ask again for the rest.
   */
  has_more: boolean;
  accounts: {
    account: string;
    lines: number;
    /**
     * Minor units.
     */
    total: string;
  }[];
  lines: {
    row: number | null;
    date: string;
    /**
     * Minor units.
     */
    amount: string;
    description: string | null;
    account: string;
    journal_id: string | null;
    /**
     * Why it is not booked.
     */
    reason: string | null;
  }[];
}
export interface PersonReport {
  records: {
    kind:
      | "resource"
      | "event"
      | "journal"
      | "command"
      | "party"
      | "exception"
      | "statement"
      | "booking_rule"
      | "closing"
      | "decision"
      | "change"
      | "stored_answer"
      | "audit_entry"
      | "run";
    id: string;
    at: string;
    reference: string | null;
    /**
     * What it holds of the person, by each field's path.
     */
    data: {
      [k: string]: string;
    };
  }[];
  /**
   * The person's entries in the books.
   */
  journals: Journal[];
}
export interface Erasure {
  dry_run: boolean;
  events: number;
  journals: number;
  commands: number;
  /**
   * Resources, statements, exceptions, stored answers and the like.
   */
  other_records: number;
  /**
   * The ids of commands that may still be sent, and so are not erased.
   */
  kept_commands: string[];
  /**
   * What stays, and why.
   */
  warnings: string[];
}
