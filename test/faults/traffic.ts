import { Random } from "../../bench/train/random.ts";
import { emailOf, evidenceOf, LAST_WORDS, nameOf, newSecret, phoneOf } from "./planted.ts";
import { EVIDENCE, ROUTES, type Route } from "./routes.ts";

export const TENANTS = 4;
export const KEYS_PER_TENANT = 3;
export const SESSION_BUDGET = 50;
export const SUBJECT_BUDGET = 150;
export const EMAIL_COST = 5;
export const UPSTREAM_FAULTS = ["stall", "reset", "garbage", "cut", "error"] as const;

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
  /** Its subject is erased now and then, which also renews their budgets. */
  isErasable?: boolean;
  /** Its subject is erased once it has ended, while their other calls go on. */
  thenErase?: boolean;
  /** What a reviewer says if it needs approval. */
  ruling?: "grant" | "deny";
  startedAt: number;
  /** Set only if its reply came to an end, so that Weir is known to be done with it. */
  endedAt?: number;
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
  readonly #evidence = new Map<string, string>();
  readonly #sessionPlaceholders = new Map<string | undefined, Overheard>();
  readonly #erasable = new Map<string, Overheard>();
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
    if (owner.isErasable) this.#erasable.set(`${owner.tenant} ${owner.session} ${owner.key}`, { placeholder, owner });
  }

  /** For each caller whose subject gets erased, a call that asks for the last value that they sent. */
  *probes(): Generator<{ call: Call; body: string }> {
    for (const { placeholder, owner } of [...this.#erasable.values()]) {
      const { tenant, key, session, subject } = owner;
      const [number, route] = [this.calls.length, ROUTES[0]];
      const call = { number, route, tenant, key, session, subject, faultAt: 0, startedAt: performance.now() };
      this.calls.push(call);
      const text = `Errand ${number}. Phone ${phoneOf(number)} today. Who is ${placeholder}? ${LAST_WORDS}`;
      yield { call, body: JSON.stringify(route.request([text], number)) };
    }
  }

  /** Evidence that Weir has confirmed, which later calls of the session quote. */
  registered({ tenant, session, number }: Call): void {
    this.#evidence.set(`${tenant} ${session}`, evidenceOf(number));
  }

  next(): { call: Call; body: string } {
    const number = this.calls.length;
    const random = new Random(this.#seed * 1_000_003 + number);
    // Conversations come and go, and now and then one that has been idle for long is woken.
    const active = Math.floor(number / CALLS_PER_SESSION) + random.below(ACTIVE_SESSIONS);
    const slot = random.chance(0.02) ? random.below(this.#sessions) : active % this.#sessions;
    const [tenant, index] = [slot % TENANTS, Math.floor(slot / TENANTS)];
    const hasSubject = hasSubjectBudget(tenant) || index % 2 === 0;
    const isErasable = slot % 5 === 2;
    const route = slot % 5 === 1 && random.chance(0.1) ? EVIDENCE : random.pick(ROUTES);
    const hasSession = route === EVIDENCE || !random.chance(hasSubjectBudget(tenant) ? 0.03 : 0.4);
    const person = Math.floor(index / SESSIONS_PER_SUBJECT) + (isErasable ? this.#sessions : 0);
    const call: Call = {
      number,
      route,
      tenant,
      key: random.below(KEYS_PER_TENANT),
      session: hasSession ? nameOf("session", index) : undefined,
      subject: hasSubject || isErasable ? nameOf("subject", person) : undefined,
      fault: random.chance(0.06) ? random.pick(UPSTREAM_FAULTS) : undefined,
      faultAt: random.chance(0.2) ? 0 : random.next(),
      leaves: random.chance(0.02) ? random.pick(["at once", "midway"] as const) : undefined,
      isErasable,
      thenErase: isErasable && random.chance(0.05),
      ruling: random.pick(["grant", "deny", undefined] as const),
      startedAt: performance.now(),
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
    const evidence = this.#evidence.get(`${tenant} ${session}`);
    if (evidence && route.kind === "model" && random.chance(0.3)) words.push(`Recall that ${evidence} and then go on.`);
    return [...words, LAST_WORDS].join(" ");
  }

  #withHistory({ route, tenant, key, session, isErasable }: Call, text: string): string[] {
    // A history would bring erased values back.
    if (route.kind !== "model" || !session || isErasable) return [text];
    const speaker = `${tenant} ${key} ${session}`;
    const before = this.#lastTurns.get(speaker);
    this.#lastTurns.set(speaker, text);
    return before ? [before, text] : [text];
  }
}
