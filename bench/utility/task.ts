import { Dice, inventPeople, type Person } from "./people.ts";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface Question {
  /** One user message, or a whole conversation. */
  prompt: string | Message[];
  /** The string properties of the JSON object to answer with. The server enforces them. */
  fields?: Record<string, { pattern?: string; description?: string }>;
  isRight(answer: string): boolean;
}

export type Kinds = Record<string, (people: Person[], dice: Dice) => Question>;

export interface Task extends Question {
  kind: string;
  people: Person[];
}

export const FAULTS = ["kettle", "router", "printer", "laptop", "blender", "monitor"];

/** Room for the longest right answer when it is written in placeholders. */
const MAX_ANSWER_TOKENS = 110;
const SYSTEM: Message = { role: "system", content: "You are a support assistant. Answer briefly." };

/** A larger `each` adds tasks and changes none. */
export function tasksOf(kinds: Kinds, each: number): Task[] {
  return Object.entries(kinds).flatMap(([kind, ask]) =>
    Array.from({ length: each }, (_, index) => {
      const dice = new Dice(`${kind} ${index}`);
      const people = inventPeople(dice, 3);
      return { kind, people, ...ask(people, dice) };
    }),
  );
}

/** The body of a chat completions call, but for its model. */
export function requestOf({ prompt, fields }: Question): object {
  const messages = [SYSTEM, ...(typeof prompt === "string" ? [{ role: "user", content: prompt }] : prompt)];
  const request = { messages, temperature: 0, max_tokens: MAX_ANSWER_TOKENS };
  if (!fields) return request;
  const properties = Object.entries(fields).map(([name, field]) => [name, { type: "string", ...field }]);
  const schema = {
    type: "object",
    properties: Object.fromEntries(properties),
    required: Object.keys(fields),
    additionalProperties: false,
  };
  return {
    ...request,
    response_format: { type: "json_schema", json_schema: { name: "answer", strict: true, schema } },
  };
}

/** Whether a text holds a value as whole words, in any case. */
export function mentions(text: string, value: string): boolean {
  const literal = value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(?<![a-z\\d])${literal}(?![a-z\\d])`, "i").test(text);
}

/** A placeholder's id, or the label of one that has lost it. */
const UNRESTORED = /_[a-z]\d[a-z\d]{6}|\b(FIRST_|LAST_)?NAME_|\[[A-Z_]{4,}\]/;

/** Accepts a text with every wanted value, no unwanted one, and no piece of a placeholder. */
export const says =
  (wanted: string[], unwanted: string[] = []) =>
  (answer: string): boolean =>
    wanted.every((value) => mentions(answer, value)) &&
    !unwanted.some((value) => mentions(answer, value)) &&
    !UNRESTORED.test(answer);

/** Accepts a JSON object with exactly these values. */
export const holds =
  (wanted: Record<string, string>) =>
  (answer: string): boolean => {
    try {
      const given = JSON.parse(answer);
      return Object.entries(wanted).every(([name, value]) => given?.[name] === value);
    } catch (error) {
      if (error instanceof SyntaxError) return false;
      throw error;
    }
  };
