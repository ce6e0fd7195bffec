// The entry point: connects the feed, the address and the drawing.

import { CLOSED, address, endStep, go, openPanel, watchAddress } from "./address.js";
import { find, number, say } from "./dom.js";
import { follow } from "./feed.js";
import { guardFocus } from "./focus.js";
import { drawGrid, fitGrid } from "./grid.js";
import { keepStop, steerByKeys } from "./keys.js";
import { LiveList } from "./list.js";
import { Panel } from "./panel.js";
import { countDown, drawRollouts } from "./rollout.js";
import { STATES } from "./states.js";
import { drawMatches, drawStanding, drawStates, drawTotals, edgeCount } from "./summary.js";
import { updateAges } from "./time.js";
import { latestEvents } from "./timeline.js";
import { COLUMNS_AT_ONCE, view } from "./view.js";

const ROWS_AT_ONCE = 100;

/** How many edges of a large fleet Drover sends at once. */
const EDGES_AT_ONCE = 1000;

/** The text fields. Each has the id of the part of the address that it edits. */
const FIELDS = /** @type {const} */ (["edges", "policies", "search"]);

const grid = /** @type {HTMLTableElement} */ (find("#grid"));
const panel = new Panel();
const latest = new LiveList(find("#events"), false);
/** @type {Set<string>} */
const unfolded = new Set();
/** @type {import("./feed.js").Fleet | undefined} */
let fleet;
let filter = { edges: "", policies: "", state: "" };
let offset = 0;
let limit = ROWS_AT_ONCE;
let columnLimit = COLUMNS_AT_ONCE;

/** Drover filters a large fleet, since the page has only some of its edges. Its size is unknown at first. */
function query() {
  const listing = !fleet || fleet.listing ? { ...filter, offset: offset ? String(offset) : "" } : {};
  return String(new URLSearchParams(Object.entries({ ...listing, open: address().edge }).filter(([, value]) => value)));
}

/** @param {import("./feed.js").Fleet} shown */
function drawPager({ listing, edges }) {
  find("#pager").hidden = !listing || listing.matching <= edges.length;
  if (listing) {
    const last = listing.offset + edges.length;
    say(find("#pager span"), `Edges ${number(listing.offset + 1)} to ${number(last)}, worst first`);
    find("#earlier").hidden = listing.offset === 0;
    find("#later").hidden = last >= listing.matching;
  }
}

/** @param {number} pages */
function turn(pages) {
  offset = Math.max(0, (fleet?.listing?.offset ?? 0) + pages * EDGES_AT_ONCE);
  limit = ROWS_AT_ONCE;
  poll();
}

function redraw() {
  if (!fleet) {
    return;
  }
  const shown = view(fleet, filter, unfolded, columnLimit);
  const isEmpty = edgeCount(fleet) + fleet.policies.length === 0;
  find("#fleet").hidden = isEmpty;
  find("#finder").hidden = isEmpty;
  latest.show(isEmpty ? undefined : latestEvents());
  drawPager(fleet);
  drawMatches(fleet, shown);
  find("#more-policies").hidden = shown.policiesLeft === 0;
  say(find("#more-policies"), `Show more policies (${number(shown.policiesLeft)} left)`);
  drawRollouts(shown.policies, (policy) => openPanel({ policy }));
  drawStates(fleet.listing?.states ?? shown.states, filter.state, (state) => go({ state }));
  drawGrid(shown, limit, { open: openPanel, toggle });
  keepStop(grid);
  panel.update(fleet, shown.rows.find((row) => row.names.includes(address().edge))?.names ?? []);
  panel.markOpener();
  fitGrid();
}

/** @param {string} id */
function toggle(id) {
  if (!unfolded.delete(id)) {
    unfolded.add(id);
  }
  redraw();
}

function readAddress() {
  const at = address();
  for (const id of FIELDS) {
    const field = /** @type {HTMLInputElement} */ (find(`#${id}`));
    if (field.value !== at[id]) {
      field.value = at[id];
    }
  }
  const state = STATES.find(({ word }) => word === at.state)?.word ?? "";
  const next = { edges: at.edges, policies: at.policies, state };
  if (JSON.stringify(next) !== JSON.stringify(filter)) {
    filter = next;
    limit = ROWS_AT_ONCE;
    columnLimit = COLUMNS_AT_ONCE;
    offset = 0;
  }
  redraw();
  if (fleet && (fleet.listing || at.edge)) {
    poll();
  }
}

for (const id of FIELDS) {
  const field = /** @type {HTMLInputElement} */ (find(`#${id}`));
  field.addEventListener("input", () => go({ ...(id === "search" ? CLOSED : {}), [id]: field.value }, id));
  field.addEventListener("change", endStep);
}
find("#search").addEventListener("keydown", (event) => event.key === "Enter" && find("#subject").focus());
find("#whole-timeline").addEventListener("click", () => openPanel({ tab: "timeline" }));
find("#clear").addEventListener("click", () => go({ edges: "", policies: "", state: "" }));
find("#more").addEventListener("click", () => {
  limit += ROWS_AT_ONCE;
  redraw();
});
find("#more-policies").addEventListener("click", () => {
  columnLimit += COLUMNS_AT_ONCE;
  redraw();
});
find("#earlier").addEventListener("click", () => turn(-1));
find("#later").addEventListener("click", () => turn(1));
addEventListener("resize", fitGrid);
steerByKeys(grid);
guardFocus();
watchAddress(readAddress);
readAddress();
const poll = follow(
  (next) => {
    fleet = next;
    drawTotals(next);
    redraw();
  },
  (contact) => {
    drawStanding(fleet, contact);
    countDown();
    updateAges();
  },
  query,
);
