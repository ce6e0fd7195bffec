// Builds elements. Strings only ever become text nodes or attribute values, so text from an edge is never markup.

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * @param {string} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {...(Node | string | false | undefined)} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, String(value)));
  made.append(...children.flatMap((child) => child || []));
  return made;
}

/**
 * @param {Record<string, string | number | boolean>} attributes
 * @param {() => void} onClick
 * @param {...(Node | string | false | undefined)} children
 */
export function button(attributes, onClick, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  // Safari does not focus a button on a click.
  made.addEventListener("click", () => made.focus({ preventScroll: true }));
  made.addEventListener("click", onClick);
  return made;
}

/** @param {string} id the id of a symbol in index.html */
export function shape(id) {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#${id}`);
  return picture;
}

/** @param {string} selector */
export function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * Sets an element's text only if it differs, or a screen reader would read it out again.
 * @param {HTMLElement} target
 * @param {string} text
 */
export function say(target, text) {
  if (target.textContent !== text) {
    target.textContent = text;
  }
}

/**
 * Gives a parent one child for each item. A child is built again only if its item has changed, so that an update
 * disturbs no click and no selection of text elsewhere. The focus returns to the control with the same data-key.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items plain data
 * @param {(item: T) => HTMLElement} build
 */
export function draw(parent, items, build) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  const old = new Map([...parent.children].map((child) => [drawnFrom.get(child), child]));
  const children = items.map((item) => {
    const source = JSON.stringify(item);
    const child = old.get(source) ?? build(item);
    old.delete(source);
    drawnFrom.set(child, source);
    return child;
  });
  const kept = new Set(children);
  [...parent.children].filter((child) => !kept.has(child)).forEach((child) => child.remove());
  children.forEach((child, index) => {
    if (parent.children[index] !== child) {
      parent.insertBefore(child, parent.children[index] ?? null);
    }
  });
  if (focused && !parent.contains(document.activeElement)) {
    byKey(parent, focused)?.focus({ preventScroll: true });
  }
}

/**
 * @param {HTMLElement} parent
 * @param {string} key
 */
export function byKey(parent, key) {
  return /** @type {HTMLElement | null} */ (parent.querySelector(`[data-key="${CSS.escape(key)}"]`));
}

/** @param {number} value */
export function number(value) {
  return value < 1000 ? String(value) : value.toLocaleString("en");
}

/**
 * @param {number} value
 * @param {string} one
 * @param {string} many
 */
export function count(value, one, many = `${one}s`) {
  return `${number(value)} ${value === 1 ? one : many}`;
}

/** @param {string[]} names */
export function few(names) {
  return names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${number(names.length - 3)} more` : "");
}

/**
 * The name in an id such as "Deployment.apps/shop/web", with its namespace if it has one.
 * @param {string} id
 */
export function nameOf(id) {
  return id.split("/").slice(1).filter(Boolean).join("/");
}
