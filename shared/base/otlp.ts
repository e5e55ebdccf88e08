// The parts of OTLP's JSON encoding that metrics, spans and log records have in common.

export type AttributeValue = string | number | boolean | readonly string[];
export type Attributes = Record<string, AttributeValue | undefined>;

export interface KeyValue {
  key: string;
  value: object;
}

export const SCOPE = { name: "weir" };

function anyValueOf(value: AttributeValue): object {
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value !== "number") return { arrayValue: { values: value.map(anyValueOf) } };
  return Number.isSafeInteger(value) ? { intValue: `${value}` } : { doubleValue: value };
}

export const attributesOf = (attributes: Attributes): KeyValue[] =>
  Object.entries(attributes).flatMap(([key, value]) => (value === undefined ? [] : { key, value: anyValueOf(value) }));

export const resourceOf = (attributes: Attributes = {}): { attributes: KeyValue[] } => ({
  attributes: attributesOf({ "service.name": "weir", ...attributes }),
});

/** A time in milliseconds as nanoseconds, which are too many for a JSON number. */
export const nanosOf = (ms: number): string => `${Math.round(ms)}000000`;
