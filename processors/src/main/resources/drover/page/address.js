// Keeps the filter and the open panel in the URL's fragment, so that a link shares them and Back undoes each step.

import { element } from "./dom.js";

/**
 * @typedef {object} Address a part that the URL lacks is empty
 * @property {string} edges the filter of edges
 * @property {string} policies the filter of policies
 * @property {string} state the filter of states
 * @property {string} policy the id of the policy whose panel is open; with an edge, that of a cell
 * @property {string} edge
 * @property {string} object the id of the hub object whose panel is open
 * @property {string} image narrows an object's panel to the edges that have this image
 * @property {string} search
 * @property {string} tab the list that the panel shows. Alone, "timeline" opens the whole fleet's
 */

/** The parts that together say which panel is open. */
export const CLOSED = { policy: "", edge: "", object: "", image: "", search: "", tab: "" };

const EMPTY = { edges: "", policies: "", state: "", ...CLOSED };

/** @type {() => void} */
let onChange = () => {};

/** The control whose further changes, such as more keystrokes, belong to the last step of the history. */
let continued = "";

/** @returns {Address} */
export function address() {
  const given = new URLSearchParams(location.hash.slice(1));
  return /** @type {Address} */ (Object.fromEntries(Object.keys(EMPTY).map((key) => [key, given.get(key) ?? ""])));
}

/**
 * The fragment of the present address with some parts changed.
 * @param {Partial<Address>} change
 */
function fragment(change) {
  return `#${new URLSearchParams(Object.entries({ ...address(), ...change }).filter(([, value]) => value))}`;
}

/**
 * @param {Partial<Address>} change
 * @param {string} control names a control whose changes in a row are one step, such as a text field
 */
export function go(change, control = "") {
  const next = fragment(change);
  if (next !== fragment({})) {
    const url = next === "#" ? location.pathname + location.search : next;
    history[control && control === continued ? "replaceState" : "pushState"](null, "", url);
    continued = control;
  }
  onChange();
}

/** Makes the next change a step of its own. */
export function endStep() {
  continued = "";
}

/**
 * Opens a panel in place of any other.
 * @param {Partial<Address>} subject
 */
export function openPanel(subject) {
  go({ ...CLOSED, ...subject });
}

/**
 * A link to a panel, which can also be copied or opened in a new tab.
 * @param {Partial<Address>} subject
 * @param {Node | string} content
 */
export function panelLink(subject, content) {
  const target = { ...CLOSED, ...subject };
  const link = element("a", { href: fragment(target), "data-key": JSON.stringify(subject) }, content);
  // The filter may have changed since the link was drawn.
  link.addEventListener("pointerdown", () => link.setAttribute("href", fragment(target)));
  link.addEventListener("click", (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.shiftKey) {
      event.preventDefault();
      go(target);
    }
  });
  return link;
}

/** @param {() => void} listener called after each change of the address, whoever made it */
export function watchAddress(listener) {
  onChange = listener;
  addEventListener("popstate", () => {
    endStep();
    listener();
  });
}
