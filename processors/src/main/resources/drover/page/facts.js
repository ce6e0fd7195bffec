// The top of a panel: the state of a cell or an edge, or the conditions and the rollout of a policy.

import { commandList } from "./commands.js";
import { element } from "./dom.js";
import { rolloutDetails } from "./rollout.js";
import { badge, inWords, stateOf, statesOf, sum } from "./states.js";
import { earliest, latest, timeSince } from "./time.js";

/** @import {Edge, Fleet, Policy, Since, Tally} from "./feed.js" */

/** The conditions that the details of a rollout already tell. */
const OF_ROLLOUT = ["RollingOut", "RolledBack"];

/**
 * @param {HTMLElement} head
 * @param {string} title
 * @param {Since | undefined} since
 * @param {...(HTMLElement | "")} rest
 */
function entry(head, title, since, ...rest) {
  return element("div", { class: "entry" }, head, element("strong", {}, title), timeSince(since), ...rest);
}

/**
 * The copies of one column on an edge, or of all columns, and since when one has been in the worst of their states.
 * They have been ready only since all of them have.
 * @param {Fleet} fleet
 * @param {Edge} edge
 * @param {number} column -1 for all
 * @returns {{tally?: Tally, since?: Since}}
 */
export function copiesOn(fleet, edge, column) {
  const columns = (column < 0 ? [...edge.cells.keys()] : [column]).filter((each) => edge.cells[each] >= 0);
  if (column >= 0 && columns.length === 0) {
    return {};
  }
  const tallyOf = (/** @type {number} */ each) => fleet.tallies[edge.cells[each]];
  const tally = sum(columns.map(tallyOf));
  const { word } = statesOf(tally)[0];
  const times = columns.filter((each) => tallyOf(each)[word]).map((each) => edge.cellsSince[each]);
  return { tally, since: edge.since[word] ?? (word === "Ready" ? latest(times) : earliest(times)) };
}

/**
 * @param {Edge} edge
 * @param {{tally?: Tally, since?: Since}} copies
 */
export function edgeFacts(edge, { tally, since }) {
  const labels = Object.entries(edge.labels).map(([key, value]) => element("code", {}, `${key}=${value}`));
  const connected = edge.since.Connected && element("span", {}, "Connected ", timeSince(edge.since.Connected));
  return [
    tally ? entry(badge(statesOf(tally)[0]), inWords(tally), since) : element("p", {}, "Not chosen."),
    ...edge.notes.map(({ word, message, commands }) =>
      entry(badge(stateOf(word)), edge.name, edge.since[word], element("p", {}, message), commandList(commands, word)),
    ),
    element("p", { class: "labels" }, connected, edge.version && element("span", {}, `Kubernetes ${edge.version}`)),
    element("p", { class: "labels" }, ...labels),
  ];
}

/** @param {Policy} policy */
export function policyFacts(policy) {
  const suspension = element("p", {}, "nothing is changed on the edges for this policy");
  const conditions = policy.conditions
    .filter(({ type }) => !OF_ROLLOUT.includes(type))
    .map(({ type, isTrue, reason, message, since }) => {
      const state = { ...stateOf(isTrue ? "Ready" : "NotReady"), label: `${type}: ${isTrue ? "True" : "False"}` };
      const time = since > 0 ? { time: since, isExact: true } : undefined;
      return entry(badge(state), isTrue ? "" : reason, time, element("p", {}, message));
    });
  return [
    element("p", {}, policy.kind + (policy.conditions.length > 0 ? "" : ", whose status has yet to follow its spec")),
    policy.isSuspended && entry(badge(stateOf("Suspended")), "", policy.suspendedSince, suspension),
    policy.rollout && rolloutDetails(policy.rollout, policy.conditions),
    ...conditions,
  ];
}
