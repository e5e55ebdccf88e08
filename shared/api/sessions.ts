import * as z from "zod";
import { seconds } from "../policy/common-schema.ts";

export const sessionViewSchema = z.object({
  ref: z.string(),
  subject: z.string().optional(),
  status: z.enum(["open", "frozen", "closed"]),
  createdAt: z.number(),
  lastCallAt: z.number(),
  expiresAt: z.number(),
  budget: z.object({ limit: z.number(), spent: z.number(), granted: z.number(), remaining: z.number() }),
  values: z.record(z.string(), z.number()).describe("How many values the vault holds, by type."),
});

export const sessionStatusSchema = z.enum([...sessionViewSchema.shape.status.options, "erased", "expired"]);
export type SessionStatus = z.infer<typeof sessionStatusSchema>;

export const sessionChangeSchema = z.strictObject({
  status: z.enum(["open", "frozen", "closed"]).optional().describe("Closing erases the vault and cannot be undone."),
  lifetimeSeconds: seconds.optional().describe("The session is erased this long from now."),
});

const otherSessions = z
  .array(z.string())
  .describe(
    "Sessions that are not the subject's, but were given records about them. An erasure takes those out, and leaves the rest.",
  );

export const subjectErasedSchema = z.object({
  erasedSessions: z.number(),
  otherSessions: otherSessions.optional(),
  done: z.boolean(),
});

export const subjectViewSchema = z.object({
  ref: z.string(),
  sessions: z.array(z.string()),
  otherSessions,
  keptValues: z.number().describe("How many values its memory's vault holds."),
  droppedEvidence: z
    .number()
    .describe("How many of its oldest pieces of evidence hold only in their own sessions, for lack of room."),
  stashes: z.number().describe("How many of its batches, uploads and replies without a session have something kept."),
  budget: z.object({ limit: z.number(), spent: z.number(), periodSeconds: z.number() }).optional(),
});

export const refParamsSchema = z.object({
  ref: z.string().regex(/^[\w-]{22}$/, "use a ref, which POST …/refs gives for an id"),
});

export const refsInputSchema = z.strictObject({ session: z.string().optional(), subject: z.string().optional() });

export type SessionView = z.infer<typeof sessionViewSchema>;
export type SubjectErased = z.infer<typeof subjectErasedSchema>;
export type SubjectView = z.infer<typeof subjectViewSchema>;
