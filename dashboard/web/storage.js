// What a browser keeps between visits. The pages also work where it keeps nothing.

/**
 * @param {string} key
 * @returns {any} null if nothing is kept
 */
export function load(key) {
  try {
    return JSON.parse(localStorage.getItem(`pawl.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {boolean} whether it is kept
 */
export function save(key, value) {
  try {
    localStorage.setItem(`pawl.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
