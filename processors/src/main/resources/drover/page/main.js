// The entry point: connects the feed, the filter and the drawing. The filter is in the URL, so a view can be shared.

import { count, find, number, say } from "./dom.js";
import { follow } from "./feed.js";
import { drawGrid, fitGrid } from "./grid.js";
import { keepStop, steerByKeys } from "./keys.js";
import { Panel } from "./panel.js";
import { countDown, drawRollouts } from "./rollout.js";
import { STATES } from "./states.js";
import { drawStanding, drawStates, drawTotals, edgeCount } from "./summary.js";
import { COLUMNS_AT_ONCE, view } from "./view.js";

const ROWS_AT_ONCE = 100;

/** How many edges of a large fleet Drover sends at once. */
const EDGES_AT_ONCE = 1000;

const grid = /** @type {HTMLTableElement} */ (find("#grid"));
const edgeField = /** @type {HTMLInputElement} */ (find("#edges"));
const policyField = /** @type {HTMLInputElement} */ (find("#policies"));
const panel = new Panel();
/** @type {Set<string>} */
const unfolded = new Set();
/** @type {import("./feed.js").Fleet | undefined} */
let fleet;
let state = "";
let offset = 0;
let limit = ROWS_AT_ONCE;
let columnLimit = COLUMNS_AT_ONCE;

function filter() {
  return { edges: edgeField.value, policies: policyField.value, state };
}

/** Drover filters a large fleet, since the page has only some of its edges. */
function query() {
  const given = Object.entries({ ...filter(), offset: offset ? String(offset) : "" }).filter(([, value]) => value);
  return fleet?.listing ? String(new URLSearchParams(given)) : "";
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
  const shown = view(fleet, filter(), unfolded, columnLimit);
  const all = edgeCount(fleet);
  const passing = fleet.listing?.matching ?? shown.edges;
  find("#fleet").hidden = all + fleet.policies.length === 0;
  const matching = passing === all ? "" : `${number(passing)} of ${count(all, "edge")} match`;
  drawPager(fleet);
  say(find("#shown"), shown.lacksPolicy ? "No policy matches" : matching);
  find("#more-policies").hidden = shown.policiesLeft === 0;
  say(find("#more-policies"), `Show more policies (${number(shown.policiesLeft)} left)`);
  drawRollouts(shown.policies, (policy) => panel.open({ policy, edges: [] }));
  drawStates(fleet.listing?.states ?? shown.states, state, (word) => {
    state = word;
    refilter();
  });
  drawGrid(shown, limit, { open: (subject) => panel.open(subject), toggle });
  keepStop(grid);
  panel.markOpener();
}

/** @param {string} id */
function toggle(id) {
  if (!unfolded.delete(id)) {
    unfolded.add(id);
  }
  redraw();
}

function refilter() {
  limit = ROWS_AT_ONCE;
  columnLimit = COLUMNS_AT_ONCE;
  offset = 0;
  redraw();
  if (fleet?.listing) {
    poll();
  }
  const address = new URL(location.href);
  address.hash = String(new URLSearchParams(Object.entries(filter()).filter(([, value]) => value)));
  history.replaceState(null, "", address);
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  edgeField.value = given.get("edges") ?? "";
  policyField.value = given.get("policies") ?? "";
  state = STATES.find(({ word }) => word === given.get("state"))?.word ?? "";
  redraw();
}

edgeField.addEventListener("input", refilter);
policyField.addEventListener("input", refilter);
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
addEventListener("hashchange", readAddress);
new ResizeObserver(fitGrid).observe(find("main"));
steerByKeys(grid);
readAddress();
const poll = follow(
  (next) => {
    fleet = next;
    drawTotals(next);
    panel.update(next);
    redraw();
  },
  (contact) => {
    drawStanding(fleet, contact);
    countDown();
  },
  query,
);
