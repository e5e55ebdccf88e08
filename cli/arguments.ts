import { type Command, InvalidArgumentError } from "commander";

export const wholeNumber =
  (least: number, most = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Use a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ""}.`,
    );
  };

/** An option that may be repeated, or given as `a,b`. */
export const list = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(",").flatMap((item) => item.trim() || []),
];

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Turns `24h` into the moment that long ago. The gateway reads any other form. */
function moment(text: string): string {
  const [, count, unit] = /^(\d+)([mhd])$/.exec(text) ?? [];
  return unit ? `${Math.max(0, Date.now() - Number(count) * UNIT_MS[unit])}` : text;
}

export const withPeriod = (command: Command): Command =>
  command
    .option("--from <time>", "like 2027-01-31, 2027-01-31T12:00:00Z, or 30m, 24h or 7d ago", moment)
    .option("--to <time>", "likewise; not included", moment);
