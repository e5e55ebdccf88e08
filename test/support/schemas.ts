import { Ajv } from "ajv";
import formats from "ajv-formats";

const ajv = new Ajv({ strict: false });
formats.default(ajv);

/** What Ajv has against a value. Empty if it is valid. */
export const faultsIn = (value: unknown, schema: object): string =>
  ajv.validate(schema, value) ? "" : ajv.errorsText(ajv.errors);

/** An object's schema as strict mode wants it. */
export const fields = (properties: Record<string, object>) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
