// Making and finding elements. Text always goes in as text, never as markup.

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {...Child} children
 * @returns {HTMLDivElement}
 */
export function div(className, ...children) {
  return h("div", { className }, ...children);
}

/**
 * @param {...Child} children
 * @returns {HTMLParagraphElement} a remark in smaller type
 */
export function remark(...children) {
  return h("p", { className: "quiet" }, ...children);
}

/**
 * @param {Child} label
 * @param {() => void} onclick
 * @returns {HTMLButtonElement}
 */
export function button(label, onclick) {
  return h("button", { type: "button", onclick }, label);
}

/**
 * @param {string} label
 * @param {string} href
 * @returns {HTMLAnchorElement} a link that looks like a button
 */
export function linkButton(label, href) {
  return h("a", { className: "button", href }, label);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(value));
  }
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
 * Leaves the same text alone, which keeps the reader's selection.
 * @param {Element} element
 * @param {string} text
 * @returns {void}
 */
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/**
 * @param {string} text in which `backticks` mark code
 * @returns {Child[]}
 */
export function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/**
 * Wraps `draw` so that it runs only when an argument has changed, which keeps the reader's focus,
 * hover and zoom.
 * @template {unknown[]} Data
 * @param {(...data: Data) => void} draw
 * @returns {(...data: Data) => void}
 */
export function whenChanged(draw) {
  /** @type {Data | undefined} */
  let drawn;
  /** @type {(one: unknown, other: unknown) => boolean} */
  const isSame = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);
  return (...data) => {
    const isDrawn = drawn?.every((old, index) => isSame(old, data[index]));
    drawn = data;
    if (!isDrawn) {
      draw(...data);
    }
  };
}
