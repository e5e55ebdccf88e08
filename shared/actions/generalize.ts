/** A coarser form of a value, if it has a safe one. */
export function generalize(type: string, value: string): string | undefined {
  const decade = type === "birth_date" ? /(19|20)\d(?=\d)/.exec(value) : null;
  return decade ? `${decade[0]}0s` : undefined;
}
