// The entry point: connects the feed, the filter and the drawing. The filter is in the URL, so a view can be shared.

import { count, find, number, say } from "./dom.js";
import { follow } from "./feed.js";
import { drawGrid, fitGrid } from "./grid.js";
import { keepStop, steerByKeys } from "./keys.js";
import { Panel } from "./panel.js";
import { countDown, drawRollouts } from "./rollout.js";
import { STATES } from "./states.js";
import { drawStanding, drawStates, drawTotals } from "./summary.js";
import { COLUMNS_AT_ONCE, view } from "./view.js";

const ROWS_AT_ONCE = 100;

const grid = /** @type {HTMLTableElement} */ (find("#grid"));
const edgeField = /** @type {HTMLInputElement} */ (find("#edges"));
const policyField = /** @type {HTMLInputElement} */ (find("#policies"));
const panel = new Panel();
/** @type {Set<string>} */
const unfolded = new Set();
/** @type {import("./feed.js").Fleet | undefined} */
let fleet;
let state = "";
let limit = ROWS_AT_ONCE;
let columnLimit = COLUMNS_AT_ONCE;

function filter() {
  return { edges: edgeField.value, policies: policyField.value, state };
}

function redraw() {
  if (!fleet) {
    return;
  }
  const shown = view(fleet, filter(), unfolded, columnLimit);
  const all = count(fleet.edges.length, "edge");
  find("#fleet").hidden = fleet.edges.length + fleet.policies.length === 0;
  const matching = shown.edges === fleet.edges.length ? "" : `${number(shown.edges)} of ${all} match`;
  say(find("#shown"), shown.lacksPolicy ? "No policy matches" : matching);
  find("#more-policies").hidden = shown.policiesLeft === 0;
  say(find("#more-policies"), `Show more policies (${number(shown.policiesLeft)} left)`);
  drawRollouts(shown.policies, (policy) => panel.open({ policy, edges: [] }));
  drawStates(shown.states, state, (word) => {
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
  redraw();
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
addEventListener("hashchange", readAddress);
new ResizeObserver(fitGrid).observe(find("main"));
steerByKeys(grid);
readAddress();
follow(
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
);
