/**
 * Find by binary search the first index below `length` where `isBefore` is false, or else `length`.
 * @param {number} length
 * @param {(index: number) => boolean} isBefore True for a prefix of the indices, and false for the rest.
 */
export function findLowerBound(length, isBefore) {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
