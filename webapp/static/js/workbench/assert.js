/**
 * Return `value`, or throw if it is null or undefined.
 * @template T
 * @param {T | null | undefined} value
 * @param {string} description Names the value in the error message.
 * @returns {T}
 */
export function requireValue(value, description) {
  if (value === null || value === undefined) throw new Error(`${description} is missing`);
  return value;
}
