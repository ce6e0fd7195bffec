// Moves the keyboard's focus to the nearest control whenever the one that has it is removed or hidden.

import { byKey } from "./dom.js";

const CONTROLS = "button, a[href], input, select, [tabindex]";

/** @type {{control: HTMLElement, around: {parent: HTMLElement, index: number}[]} | undefined} */
let last;

/** @param {HTMLElement} target */
export function isShown(target) {
  return target.isConnected && target.getClientRects().length > 0;
}

/** @param {HTMLElement} parent */
function controlsIn(parent) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(CONTROLS)]);
}

/** @param {HTMLElement} control */
function remember(control) {
  const around = [];
  for (let parent = control.parentElement; parent; parent = parent.parentElement) {
    around.push({ parent, index: controlsIn(parent).indexOf(control) });
  }
  last = { control, around };
}

/** Prefers a control with the same data-key, and then the one that has taken the lost one's place. */
function restore() {
  if (!last || isShown(last.control)) {
    return;
  }
  const key = last.control.dataset.key;
  for (const { parent, index } of last.around.filter((each) => isShown(each.parent))) {
    const controls = controlsIn(parent);
    const same = key ? byKey(parent, key) : null;
    const next = [same ?? [], controls.slice(index), controls.slice(0, index).reverse()].flat().find(isShown);
    if (next) {
      next.focus({ preventScroll: true });
      remember(next);
      return;
    }
  }
}

export function guardFocus() {
  document.addEventListener("focusin", (event) => remember(/** @type {HTMLElement} */ (event.target)));
  // A click beside every control gives the focus up on purpose.
  document.addEventListener("pointerdown", (event) => {
    if (!last?.control.contains(/** @type {Node} */ (event.target))) {
      last = undefined;
    }
  });
  new MutationObserver(restore).observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden"] });
  addEventListener("resize", restore);
}
