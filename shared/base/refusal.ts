const STATUS = {
  invalid_request: 400,
  unauthorized: 401,
  blocked: 403,
  budget_exceeded: 403,
  approval_required: 403,
  evidence_discordance: 403,
  forbidden: 403,
  unusable_reply: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  unsupported_media: 415,
  rate_limited: 429,
  internal_error: 500,
  misconfigured: 500,
  upstream_failed: 502,
  unavailable: 503,
  upstream_timeout: 504,
} as const;

export type RefusalCode = keyof typeof STATUS;

/** A refusal as plain data, which can cross an RPC boundary. */
export interface RefusalData {
  code: RefusalCode;
  /** The cause and what to do next. It never quotes the call. */
  message: string;
  /** Sent with the error, like `retry-after`. */
  headers?: Record<string, string>;
}

/** Weir's own "no". Each protocol words it in its own error shape; any other error is shown as `internal_error`. */
export class Refusal extends Error implements RefusalData {
  readonly code: RefusalCode;
  readonly headers?: Record<string, string>;

  constructor(code: RefusalCode, message: string, headers?: Record<string, string>) {
    super(message);
    this.code = code;
    this.headers = headers;
  }

  static from({ code, message, headers }: RefusalData): Refusal {
    return new Refusal(code, message, headers);
  }

  /** Keeps the error that led to this, for the log. The caller is never shown it. */
  because(cause: unknown): this {
    this.cause = cause;
    return this;
  }

  get data(): RefusalData {
    return { code: this.code, message: this.message, headers: this.headers };
  }

  get status(): number {
    return STATUS[this.code];
  }
}
