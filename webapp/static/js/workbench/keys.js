// Key names that are the same with an IME on or off, and on JIS and US layouts.

/** @type {Record<string, string>} */
const KEY_NAME_BY_CODE = { Period: ".", Comma: ",", Slash: "/", NumpadEnter: "Enter" };
const IME_KEY_CODE = 229;

/**
 * Return the key's name, ignoring Shift. An IME or a kana layout changes `event.key`, so `event.code` is the fallback.
 * @param {KeyboardEvent} event
 */
export function getKeyName(event) {
  if (/^[a-z.,/?]$/i.test(event.key)) return event.key.toLowerCase();
  const character = event.code.match(/^(?:Key|Digit|Numpad)(.)$/)?.[1];
  return character?.toLowerCase() ?? KEY_NAME_BY_CODE[event.code] ?? event.code;
}

/**
 * Safari ends the composition before it dispatches the Enter that ended it, and marks that event only by `keyCode`.
 * @param {KeyboardEvent} event
 */
export const isComposing = (event) => event.isComposing || event.keyCode === IME_KEY_CODE;

/** @param {KeyboardEvent} event */
export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;
