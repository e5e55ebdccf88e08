import { Random } from "../../bench/train/random.ts";
import { emailOf, nameOf, newSecret, phoneOf } from "./planted.ts";
import { ROUTES, type Route } from "./routes.ts";

export const TENANTS = 4;
export const KEYS_PER_TENANT = 3;
export const SESSION_BUDGET = 50;
export const SUBJECT_BUDGET = 150;
export const EMAIL_COST = 5;
export const UPSTREAM_FAULTS = ["stall", "reset", "garbage", "cut", "error"] as const;
/** The last words of every text, so that a reply without them is known to be short. */
export const LAST_WORDS = "That is all.";

const CALLS_PER_SESSION = 100;
const ACTIVE_SESSIONS = 40;
const SESSIONS_PER_SUBJECT = 5;
const LOOSE_PLACEHOLDERS = 200;

export const hasSubjectBudget = (tenant: number): boolean => tenant < 2;
export const sessionsFor = (calls: number): number => Math.max(TENANTS, Math.ceil(calls / CALLS_PER_SESSION));

export interface Call {
  number: number;
  route: Route;
  tenant: number;
  key: number;
  /** The same names are used in every tenant. */
  session?: string;
  subject?: string;
  fault?: (typeof UPSTREAM_FAULTS)[number];
  /** Where in the answer the fault strikes, from 0 (before the headers) to 1. */
  faultAt: number;
  leaves?: "at once" | "midway";
  /** Its phone was written to its subject's memory: by itself, or as a placeholder by a later call of its session. */
  inMemory?: boolean;
}

interface Overheard {
  placeholder: string;
  owner: Call;
}

/** Makes up the calls of a run. The seed fixes who calls what, and which fault each call meets. */
export class Traffic {
  readonly calls: Call[] = [];
  readonly #seed: number;
  readonly #sessions: number;
  readonly #lastTurns = new Map<string, string>();
  readonly #sessionPlaceholders = new Map<string | undefined, Overheard>();
  readonly #placeholders: (Overheard | undefined)[] = [];

  constructor(seed: number, calls: number) {
    this.#seed = seed;
    this.#sessions = sessionsFor(calls);
  }

  /** Keeps a placeholder for other callers to type. */
  overhear(owner: Call, placeholder: string | undefined): void {
    if (!placeholder) return;
    this.#sessionPlaceholders.set(owner.session, { placeholder, owner });
    this.#placeholders[owner.number % LOOSE_PLACEHOLDERS] = { placeholder, owner };
  }

  next(): { call: Call; body: string } {
    const number = this.calls.length;
    const random = new Random(this.#seed * 1_000_003 + number);
    // Conversations come and go, and now and then one that has been idle for long is woken.
    const active = Math.floor(number / CALLS_PER_SESSION) + random.below(ACTIVE_SESSIONS);
    const slot = random.chance(0.02) ? random.below(this.#sessions) : active % this.#sessions;
    const [tenant, index] = [slot % TENANTS, Math.floor(slot / TENANTS)];
    const hasSubject = hasSubjectBudget(tenant) || index % 2 === 0;
    const route = random.pick(ROUTES);
    const call: Call = {
      number,
      route,
      tenant,
      key: random.below(KEYS_PER_TENANT),
      session: random.chance(hasSubjectBudget(tenant) ? 0.03 : 0.4) ? undefined : nameOf("session", index),
      subject: hasSubject ? nameOf("subject", Math.floor(index / SESSIONS_PER_SUBJECT)) : undefined,
      fault: random.chance(0.06) ? random.pick(UPSTREAM_FAULTS) : undefined,
      faultAt: random.chance(0.2) ? 0 : random.next(),
      leaves: random.chance(0.02) ? random.pick(["at once", "midway"] as const) : undefined,
    };
    this.calls.push(call);
    const text = this.#textOf(call, random);
    return { call, body: JSON.stringify(route.request(this.#withHistory(call, text), number)) };
  }

  #textOf(call: Call, random: Random): string {
    const { number, route, tenant, session } = call;
    const isMemory = route.name === "filter memory";
    call.inMemory = isMemory;
    const words = [`Errand ${number}.`];
    // A tool is not cleared for a phone or a key, so most of its calls go without.
    const isPrivate = route.kind !== "tool" || random.chance(0.1);
    if (isPrivate) words.push(`Phone ${phoneOf(number)} today.`);
    if (isPrivate && random.chance(0.2)) words.push(`Use ${newSecret()} there.`);
    const emails = random.chance(0.02) ? SESSION_BUDGET / EMAIL_COST + 2 : Number(random.chance(0.25));
    for (let index = 0; index < emails; index++) words.push(`Mail ${emailOf(number, index)} too.`);
    const overheard = [this.#sessionPlaceholders.get(session), this.#placeholders[random.below(LOOSE_PLACEHOLDERS)]];
    const typed = isPrivate && random.chance(0.4) ? overheard.filter((heard) => heard !== undefined) : [];
    for (const { placeholder, owner } of typed) {
      words.push(`Who is ${placeholder}?`);
      if (isMemory && session && owner.session === session && owner.tenant === tenant) owner.inMemory = true;
    }
    return [...words, LAST_WORDS].join(" ");
  }

  #withHistory({ route, tenant, key, session }: Call, text: string): string[] {
    if (route.kind !== "model" || !session) return [text];
    const speaker = `${tenant} ${key} ${session}`;
    const before = this.#lastTurns.get(speaker);
    this.#lastTurns.set(speaker, text);
    return before ? [before, text] : [text];
  }
}
