// The timeline: what has changed, failed and recovered, in the whole fleet or for one policy or edge.

import { panelLink } from "./address.js";
import { count, element, nameOf, number, shape } from "./dom.js";
import { stateOf } from "./states.js";
import { clock, day, moment } from "./time.js";

/** @import {Names, TimelineEvent} from "./feed.js" */
/** @import {Source} from "./list.js" */
/** @typedef {{shape: string, tone: string}} Look */

/** How many events stand above the grid. */
const LATEST = 4;

const CHANGE = { shape: "pen", tone: "plain" };

/** What is said of an edge when a flag is set, and when it is cleared. */
const FLAGS = /** @type {Record<string, string[]>} */ ({
  Unreachable: ["Unreachable:", "Reachable again:"],
  ListFailed: ["Cannot list", "Can list again:"],
  HubBehind: ["The hub is behind", "The hub is no longer behind"],
  WithdrawalHeld: ["The brake holds copies on", "The brake holds no more copies on"],
  Draining: ["Draining", "No longer draining"],
  Cordoned: ["Cordoned", "Uncordoned"],
  Suspended: ["Suspended", "Resumed"],
});

/** The look of a rollout's event. Any other is that of the state of the same word. */
const MILESTONES = /** @type {Record<string, Look>} */ ({
  Revision: { shape: "flag", tone: "busy" },
  Updating: stateOf("Pending"),
  Passed: stateOf("Ready"),
  Complete: stateOf("Ready"),
  Approval: stateOf("Held"),
  Window: stateOf("Held"),
  RolledBack: { shape: "back", tone: "warn" },
});

/** @param {Names} names */
function objectsOf({ first, total }) {
  return element("strong", {}, total > 2 ? `${first[0]} and ${number(total - 1)} more` : first.join(" and "));
}

/** @param {Names} names */
function edgesOf({ first, total }) {
  const links = first.flatMap((edge, index) => [index > 0 && ", ", panelLink({ edge }, edge)]);
  return total > first.length ? [element("strong", {}, count(total, "edge")), ", such as ", links[1]] : links;
}

/**
 * @param {TimelineEvent} event
 * @returns {[Look, ...(Node | string | false)[]]}
 */
function sentence({ type, detail, objects, edges, policies, message }) {
  switch (type) {
    case "STARTED":
      return [{ shape: "ring", tone: "plain" }, "Drover started"];
    case "PROBLEM": {
      const verb = detail === "NotReady" ? " not ready on " : ` failed (${detail}) on `;
      return [stateOf(detail), objectsOf(objects), verb, ...edgesOf(edges)];
    }
    case "RECOVERED":
      return [stateOf("Ready"), objectsOf(objects), " became ready on ", ...edgesOf(edges)];
    case "JOINED":
    case "LEFT":
      return [CHANGE, type === "JOINED" ? "Joined: " : "Left: ", ...edgesOf(edges)];
    case "FLAG_SET":
      return [stateOf(detail), `${FLAGS[detail][0]} `, ...edgesOf(edges)];
    case "FLAG_CLEARED":
      return [stateOf("Ready"), `${FLAGS[detail][1]} `, ...edgesOf(edges)];
    case "ROLLOUT": {
      const policy = panelLink({ policy: policies[0], tab: "timeline" }, nameOf(policies[0]));
      return [MILESTONES[detail] ?? stateOf(detail), policy, `: ${message}`];
    }
    default:
      return [CHANGE, objectsOf(objects), ` ${type.toLowerCase()} on the hub`];
  }
}

/**
 * @param {TimelineEvent} event
 * @param {boolean} isBrief whether it stands above the grid, with no heading for its day
 */
function line(event, isBrief) {
  const [look, ...words] = sentence(event);
  const { first, last } = event;
  const notes = [
    !first.isExact && "It may have begun earlier",
    clock(first.time) !== clock(last) && `First at ${moment(first.time)}`,
    event.type === "PROBLEM" && event.message,
  ].flatMap((note) => (note && !isBrief ? [element("small", {}, note)] : []));
  const when = (first.isExact ? "" : "by ") + (isBrief ? moment(last) : clock(last));
  return element(
    "div",
    { class: "event" },
    element("time", { datetime: new Date(last).toISOString(), title: new Date(last).toLocaleString() }, when),
    element("span", { class: `mark ${look.tone}` }, shape(look.shape)),
    element("p", {}, ...words, ...notes),
  );
}

/**
 * @param {{policy: string, edge: string}} query
 * @returns {Source}
 */
export function timelineList(query) {
  return {
    path: "timeline.json",
    query,
    title: (page) => (page.total > 0 ? "" : "Nothing has happened yet"),
    arrange: (/** @type {TimelineEvent[]} */ events) =>
      events.flatMap((event, index) =>
        index > 0 && day(events[index - 1].last) === day(event.last) ? [event] : [day(event.last), event],
      ),
    build: (item) => (typeof item === "string" ? element("h3", {}, item) : line(item, false)),
  };
}

/** @returns {Source} */
export function latestEvents() {
  return {
    ...timelineList({ policy: "", edge: "" }),
    arrange: (events) => events.slice(0, LATEST),
    build: (event) => line(event, true),
  };
}
