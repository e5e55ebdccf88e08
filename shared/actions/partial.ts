/** Hides the middle of a value. */
export function partial(_type: string, value: string): string {
  return value.length < 11 ? "****" : `${value.slice(0, 3)}****${value.slice(-4)}`;
}
