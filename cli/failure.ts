export const EXIT = {
  /** A check found a problem, or the gateway said no. */
  failed: 1,
  /** The command line or an input is wrong. */
  usage: 2,
  /** Nothing answered. */
  unreachable: 3,
} as const;

/** An expected failure. Its message names the cause and the fix, and is shown without a stack. */
export class Failure extends Error {
  readonly kind: keyof typeof EXIT;
  /** Added to the error under --json. */
  readonly details: Record<string, unknown>;

  constructor(kind: keyof typeof EXIT, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.kind = kind;
    this.details = details;
  }

  /** Keeps the error that led to this. It may quote input, so it is not shown. */
  because(cause: unknown): this {
    this.cause = cause;
    return this;
  }
}

const FILE_CAUSES: Record<string, string> = {
  ENOENT: "does not exist. Check the path.",
  EISDIR: "is a folder. Name a file.",
  ENOTDIR: "has a file where a folder should be. Check the path.",
  EEXIST: "exists already. Choose another path.",
  EACCES: "is closed to you. Check its permissions.",
  EROFS: "is on a read-only disk. Choose another path.",
};

/** Words the errors that a user can cause. Any other is a fault in Weir, and has no wording. */
export function asFailure(error: unknown): Failure | undefined {
  if (error instanceof Failure) return error;
  const { code = "", path } = error as NodeJS.ErrnoException;
  return path && code in FILE_CAUSES ? new Failure("usage", `${path} ${FILE_CAUSES[code]}`).because(error) : undefined;
}
