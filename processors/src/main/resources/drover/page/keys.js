// Keyboard navigation: the grid is a single Tab stop, inside which the arrow keys move the focus.

/** @type {Record<string, [number, number]>} */
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/**
 * @template T
 * @param {ArrayLike<T>} items
 * @param {number} index
 */
function nearest(items, index) {
  return items[Math.max(0, Math.min(items.length - 1, index))];
}

/**
 * @param {HTMLTableElement} grid each of whose cells holds one element that can take the focus
 * @param {Element | null} stop
 */
function moveStop(grid, stop) {
  grid.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  stop?.setAttribute("tabindex", "0");
}

/**
 * Restores the grid's Tab stop. Call it after each redraw, which may have removed that element.
 * @param {HTMLTableElement} grid
 */
export function keepStop(grid) {
  if (!grid.querySelector('[tabindex="0"]')) {
    moveStop(grid, grid.querySelector("tbody [tabindex]") ?? grid.querySelector("[tabindex]"));
  }
}

/** @param {HTMLTableElement} grid */
export function steerByKeys(grid) {
  grid.addEventListener("focusin", () => moveStop(grid, document.activeElement));
  grid.addEventListener("keydown", (event) => {
    const move = MOVES[event.key];
    const from = /** @type {HTMLTableCellElement | null | undefined} */ (document.activeElement?.closest("th, td"));
    if (move && from && !event.altKey && !event.metaKey) {
      event.preventDefault();
      const row = nearest(grid.rows, /** @type {HTMLTableRowElement} */ (from.parentElement).rowIndex + move[0]);
      /** @type {HTMLElement} */ (nearest(row.cells, from.cellIndex + move[1]).firstElementChild).focus();
    }
  });
}
