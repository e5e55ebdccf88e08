export const digitsOf = (value: string): string => value.replace(/\D/g, "");

export function hasDigits(value: string, fewest: number, most: number): boolean {
  const count = digitsOf(value).length;
  return count >= fewest && count <= most;
}

const DATE_OR_YEARS =
  /^(?:(?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d|[0-3]?\d([-/.])[0-3]?\d\2(?:19|20)\d\d|(?:19|20)\d\d[ /-](?:(?:19|20)\d\d|\d\d$))(?!\d)/;

/** Begins with a date or a range of years. */
export const isCalendar = (value: string): boolean => DATE_OR_YEARS.test(value);

/**
 * Patterns cannot look far around a match, so they swallow what would disqualify a number (`run_id=` before it, a
 * fraction after it) and leave the refusal to this check.
 */
export const isWholeNumber = (value: string): boolean => /^\d[\d -]*$/.test(value);

export const isDocumentNumber = (value: string): boolean =>
  value.length >= 6 && hasDigits(value, 4, 24) && !isCalendar(value) && !/^0x|^\d+\.\d+(?:\.\d{1,2})?$/.test(value);

export const isAccountNumber = (value: string): boolean => hasDigits(value, 6, 24) && isDocumentNumber(value);

export const isDeviceId = (value: string): boolean =>
  value.length >= 7 && hasDigits(value, 2, 64) && /[1-9]/.test(value);

export const isPlate = (value: string): boolean => value.length >= 4 && value.length <= 14 && hasDigits(value, 2, 8);

/** A year before 1900 belongs to history, not to a living person. */
export const isBirthDate = (value: string): boolean => !/(?<!\d)1[0-8]\d\d(?!\d)/.test(value);

export function isCoordinatePair(value: string): boolean {
  const sizes = value.split(/[,，]/).map((part) => Math.abs(Number(part)));
  // Either may come first: maps in China and GeoJSON put the longitude there.
  return sizes.length === 2 && Math.min(...sizes) <= 90 && Math.max(...sizes) <= 180 && Math.max(...sizes) > 1;
}

/** A small number after "I earned" is points, badges or a refund. */
export const isPay = (value: string): boolean =>
  /\d ?(?:[km]\b|million|thousand|lakh|lpa)/i.test(value) || hasDigits(value, /[^\d.,]/.test(value) ? 3 : 4, 12);
