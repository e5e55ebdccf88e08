/** The index of the last of some ascending numbers that is at most `value`, or 0 if none is. */
export function lastAtOrBefore(numbers: ArrayLike<number>, value: number): number {
  let low = 0;
  for (let high = numbers.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (numbers[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
