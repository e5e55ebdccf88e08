const DIRECT = 10;
const SENSITIVE = 8;
const INDIRECT = 5;
const GENERAL = 1;
const METADATA = 0.5;

export interface DataType {
  /** An identifier points at someone; an attribute says something about them. */
  kind: "identifier" | "attribute" | "secret";
  weight: number;
}

const identifier = (weight: number): DataType => ({ kind: "identifier", weight });
const attribute = (weight: number): DataType => ({ kind: "attribute", weight });

/** The built-in types. The last five have no detector: a policy gives them to fields that it declares. */
export const DATA_TYPES: ReadonlyMap<string, DataType> = new Map(
  Object.entries({
    secret: { kind: "secret", weight: DIRECT } satisfies DataType,
    national_id: identifier(DIRECT),
    phone: identifier(DIRECT),
    card: identifier(DIRECT),
    iban: identifier(DIRECT),
    bank_account: identifier(DIRECT),
    health: attribute(SENSITIVE),
    income: attribute(SENSITIVE),
    politics: attribute(SENSITIVE),
    religion: attribute(SENSITIVE),
    sexuality: attribute(SENSITIVE),
    person: identifier(INDIRECT),
    username: identifier(INDIRECT),
    email: identifier(INDIRECT),
    address: identifier(INDIRECT),
    birth_date: identifier(INDIRECT),
    ip: identifier(INDIRECT),
    internal_host: identifier(INDIRECT),
    device_id: identifier(INDIRECT),
    coordinates: identifier(INDIRECT),
    plate: identifier(INDIRECT),
    field: identifier(INDIRECT),
    product: attribute(GENERAL),
    amount: attribute(GENERAL),
    country: attribute(METADATA),
    time: attribute(METADATA),
  }),
);

/** A tenant's own type counts as an indirect identifier until its policy says otherwise. */
export const dataType = (name: string): DataType => DATA_TYPES.get(name) ?? identifier(INDIRECT);
