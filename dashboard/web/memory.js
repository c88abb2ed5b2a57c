// What a browser keeps between visits. Where it keeps nothing, the pages work all the same.

/**
 * @param {string} key
 * @returns {any} null if nothing is kept
 */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`pawl.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {void}
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`pawl.${key}`, JSON.stringify(value));
  } catch (failure) {
    console.debug(failure);
  }
}
