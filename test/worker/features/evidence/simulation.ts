import { expect } from "vitest";
import { Random } from "../../../../bench/train/random.ts";
import { chat } from "../../../shared/protocols/drivers/chat.ts";
import { CHAT } from "../../../support/chat.ts";
import type { TestGateway } from "../../../support/gateway.ts";
import { refsOf } from "./records.ts";

// Every record and every reply is made of words that occur nowhere else, so the bytes that reach the mock say exactly
// what has gone where. The model shares no word with what it read: it is all paraphrase, or translation into Chinese.

const SOURCES = { clinic: ["care"], billing: ["billing", "support"], tickets: ["support"] };
const PURPOSES = ["care", "billing", "support", "ads"];
const FOOTER = "Thank you for contacting our customer services, open every weekday until seven";

interface Origin {
  subject: string;
  purposes: string[];
}

/** A record, one of its values, or a reply. */
interface Item {
  text: string;
  /** Any of these shows that it has arrived. */
  marks: string[];
  origins: Origin[];
  isValue?: boolean;
}

interface Session {
  id: string;
  subject?: string;
  history: { role: string; item: Item }[];
  /** What Weir has seen in this session. */
  known: Item[];
}

/** Plays seeded traffic through the gateway, and holds each call against a plain model of who may see what. */
export async function simulate(gateway: TestGateway, seed: number, steps: number, subjectCount: number) {
  const random = new Random(seed);
  const sources = Object.entries(SOURCES).map(([name, [purpose, ...secondaryPurposes]]) => [
    name,
    { purpose, secondaryPurposes, subjectField: "customer" },
  ]);
  const tenant = await gateway.tenant({
    budget: { session: 100_000 },
    // The made-up words would be taken for names, and then not show where they arrive.
    disable: ["person", "address"],
    upstreams: {
      ...Object.fromEntries(sources.map(([name]) => [name, { protocol: "http" }])),
      mailer: { protocol: "http", actions: { email: "allow" } },
    },
    evidence: { sources: Object.fromEntries(sources) },
  });
  const subjects = Array.from({ length: subjectCount }, (_, index) => `customer-${100 + index}`);
  const refs = new Map<string, string>();
  for (const subject of subjects) refs.set(subject, (await refsOf(tenant, { subject })).subject);
  const consents = new Map<string, [purpose: string, status: string][]>(subjects.map((subject) => [subject, []]));
  const items: Item[] = [];
  const sessions: Session[] = [];
  const expected: { request: string; subjects: Set<string> }[] = [];
  const counts = { passed: 0, withheld: 0, refused: 0, derivedStopped: 0, fromOtherSessions: 0 };

  let serial = 0;
  const latin = () => `zq${[...(serial++).toString(5).padStart(7, "0")].map((digit) => "bdfgk"[+digit]).join("")}`;
  const han = () => String.fromCharCode(0x3400 + (serial >> 11), 0x4000 + (serial++ & 0x7ff));
  const prose = (word: () => string, origins: Origin[]): Item => {
    const marks = Array.from({ length: 8 }, word);
    return { text: marks.join(word === han ? "" : " "), marks, origins };
  };
  const allows = ({ subject, purposes }: Origin, purpose: string) => {
    const word = consents.get(subject)?.findLast(([about]) => about === purpose || about === "*")?.[1];
    return word === "granted" || (word === undefined && purposes.includes(purpose));
  };
  const mayGo = (item: Item, purpose: string) => item.origins.every((origin) => allows(origin, purpose));
  const headersOf = ({ id, subject }: Session, purpose: string) => ({
    "x-weir-session": id,
    "x-weir-purpose": purpose,
    ...(subject && { "x-weir-subject": subject }),
  });
  /** What the session has seen, and what any other has seen of its subject alone. */
  const within = (session: Session) =>
    items.filter(
      (item) =>
        session.known.includes(item) ||
        (item.origins.length > 0 && item.origins.every(({ subject }) => subject === session.subject)),
    );
  const purposeFor = (chosen: Item[]) => {
    const fitting = PURPOSES.filter((purpose) => chosen.every((item) => mayGo(item, purpose)));
    return random.pick(fitting.length > 0 && random.chance(0.6) ? fitting : PURPOSES);
  };
  function check(session: Session, sent: Item[], purpose: string, response: Response, arrived: string) {
    for (const item of items.filter((each) => !mayGo(each, purpose)))
      for (const mark of item.marks) expect(arrived, `step ${expected.length}, for ${purpose}`).not.toContain(mark);
    const stopped = sent.filter((item) => !mayGo(item, purpose));
    counts.derivedStopped += stopped.filter(({ marks, text }) => marks.length > 1 && !text.includes(FOOTER)).length;
    counts.fromOtherSessions += stopped.filter((item) => !session.known.includes(item)).length;
    const used = new Set(sent.flatMap(({ origins }) => origins.map(({ subject }) => subject)));
    expected.push({ request: response.headers.get("x-weir-request-id") as string, subjects: used });
    return stopped.length === 0;
  }

  async function fetchRecords(session: Session) {
    const source = random.pick(Object.keys(SOURCES));
    const about = new Set([
      session.subject ?? random.pick(subjects),
      ...(random.chance(0.4) ? [random.pick(subjects)] : []),
    ]);
    const rows = [...about].map((subject) => {
      const origins = [{ subject, purposes: SOURCES[source] }];
      const note = prose(latin, origins);
      const email = `${latin()}@${latin()}.example`;
      const made = [
        { ...note, text: `${note.text}. ${FOOTER}` },
        { text: email, marks: [email], origins, isValue: true },
      ];
      items.push(...made);
      session.known.push(...made);
      return { customer: subject, email, note: made[0].text, country: "United Kingdom" };
    });
    gateway.upstream.handler = () => ({ rows });
    const result: any = await (await tenant.post(`/${source}/find`, {}, headersOf(session, SOURCES[source][0]))).json();
    // The agent has a placeholder for the address, which only this session can restore.
    for (const [index, { email }] of rows.entries()) {
      const { origins } = items.find(({ text }) => text === email) as Item;
      const hidden = { text: result.rows[index].email, marks: [email], origins, isValue: true };
      session.known.push(hidden);
    }
  }

  async function askModel(session: Session) {
    const pasted = random.chance(0.7)
      ? random.pick([...within(session).filter(({ isValue }) => !isValue), prose(latin, [])])
      : prose(latin, []);
    if (random.chance(0.3)) session.history.splice(0, 2);
    session.history.push({ role: "user", item: pasted });
    const sent = session.history.map(({ item }) => item);
    const purpose = purposeFor(sent);
    const seen = sent.filter((item) => mayGo(item, purpose));
    const reply = prose(random.chance(0.5) ? han : latin, [...new Set(seen.flatMap(({ origins }) => origins))]);
    gateway.upstream.handler = chat.mock(() => ({ text: reply.text }));
    const messages = session.history.map(({ role, item }) => ({ role, content: item.text }));
    const response = await tenant.post(CHAT, { messages, stream: random.chance(0.5) }, headersOf(session, purpose));
    expect([response.status, await response.text()]).toEqual([200, expect.not.stringContaining("error")]);
    const arrived = gateway.upstream.last.json.messages.map(({ content }) => content);
    counts[check(session, sent, purpose, response, arrived.join()) ? "passed" : "withheld"]++;
    for (const [index, item] of sent.entries()) if (seen.includes(item)) expect(arrived[index]).toBe(item.text);
    items.push(reply);
    session.known.push(reply);
    session.history.push({ role: "assistant", item: reply });
  }

  async function callTool(session: Session) {
    const item = random.pick([...new Set([...within(session), ...session.known]), prose(latin, [])]);
    const purpose = purposeFor([item]);
    gateway.upstream.received = [];
    gateway.upstream.handler = () => ({});
    const response = await tenant.post("/mailer/send", { text: item.text }, headersOf(session, purpose));
    const isAllowed = check(session, [item], purpose, response, gateway.upstream.raw);
    expect([response.status, await response.text()]).toEqual([isAllowed ? 200 : 403, expect.any(String)]);
    if (isAllowed) expect(gateway.upstream.last.json.text).toContain(item.marks[0]);
    counts[isAllowed ? "passed" : "refused"]++;
  }

  async function consent() {
    const subject = random.pick(subjects);
    const status = random.pick(["granted", "withdrawn"]);
    const purpose = status === "withdrawn" && random.chance(0.3) ? "*" : random.pick(PURPOSES);
    consents.get(subject)?.push([purpose, status]);
    await tenant.admin("POST", `/subjects/${refs.get(subject)}/consents`, { purpose, status });
  }

  for (let step = 0; step < steps; step++) {
    if (sessions.length < 2 || random.chance(0.08))
      sessions.push({
        id: `session-${step}`,
        subject: random.chance(0.8) ? random.pick(subjects) : undefined,
        history: [],
        known: [],
      });
    const session = random.pick(sessions.slice(-2 * subjectCount));
    await random.pick([
      fetchRecords,
      fetchRecords,
      askModel,
      askModel,
      askModel,
      askModel,
      callTool,
      callTool,
      callTool,
      consent,
    ])(session);
  }

  for (const subject of subjects) {
    const { calls } = (await tenant.admin("POST", "/evidence/trail", { subject, limit: 1000 })).body;
    const listed = calls
      .filter(({ evidence }) => evidence.some(({ place }) => place === "request"))
      .map(({ requestId }) => requestId);
    expect(listed).toEqual(
      expect.arrayContaining(expected.filter((call) => call.subjects.has(subject)).map(({ request }) => request)),
    );
  }
  return counts;
}
