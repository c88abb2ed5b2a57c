// Making and finding elements. Text always goes in as text, never as markup.

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) {
    throw new Error(`the page has no #${id}`);
  }
  return found;
}

/**
 * Wraps `draw` so that it runs only when its data has changed, which keeps the reader's selection,
 * hover and zoom.
 * @template T
 * @param {(data: T) => void} draw
 * @returns {(data: T) => void}
 */
export function whenChanged(draw) {
  let drawn = "";
  return (data) => {
    const key = JSON.stringify(data);
    if (key !== drawn) {
      drawn = key;
      draw(data);
    }
  };
}
