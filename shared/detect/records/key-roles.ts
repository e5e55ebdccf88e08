/** What a key does in a record that spells its labels out as data: `{"name": "ssn", "value": …}`. */
export type KeyRole = "label" | "value" | "wrapper" | "header";

const KEYS: Record<KeyRole, string> = {
  label: `name key k label field fieldName field_name title system type id attribute property parameter param setting
    variable variable_name question header column columnName column_name parameterKey outputKey option_name meta_key path`,
  value: `value values val v answer default valueString valueDate s n $date $numberLong #text old new`,
  // These may hold a label's value, or a remark on it.
  wrapper: `string str text content raw formatted input response from to before after
    previous current expected actual entered submitted eq equals $eq $ne $in $t _ #cdata SS`,
  header: `columns cols columnNames column_names fields headers header head schema meta metadata description keys
    columnHeaders dimensionHeaders columnInfo columnMetadata resultSetMetadata resultSetMetaData rowType manifest`,
};

const ROLES = new Map<string, KeyRole>();
for (const [role, keys] of Object.entries(KEYS) as [KeyRole, string][]) {
  for (const key of keys.split(/\s+/)) {
    for (const spelling of [key, key[0].toUpperCase() + key.slice(1), key.toUpperCase()]) ROLES.set(spelling, role);
  }
}

const MAY_HOLD_VALUE = /^[Vv]alue|(?:Text|_text|String)$/;

/** Any key like `text_value` or `stringValue` holds a value too, and one like `mentionText` or `ValueDetection` may. */
function roleByForm(key: string): KeyRole | undefined {
  if (key.endsWith("Value") || key.endsWith("_value")) return "value";
  return MAY_HOLD_VALUE.test(key) ? "wrapper" : undefined;
}

export const roleOf = (key: string | undefined): KeyRole | undefined =>
  key === undefined ? key : (ROLES.get(key) ?? roleByForm(key));
