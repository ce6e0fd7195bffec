// The list of problems in a panel, each with the commands that look further.

import { commandList } from "./commands.js";
import { count, element, number } from "./dom.js";
import { badge, stateOf } from "./states.js";
import { timeSince } from "./time.js";

/** @import {Problem} from "./feed.js" */
/** @import {Source} from "./list.js" */

/**
 * @param {{policy: string, edge: string}} query
 * @param {boolean} isPartial whether Drover cannot see all that the edge holds
 * @returns {Source}
 */
export function problemList(query, isPartial) {
  return {
    path: "problems.json",
    query,
    title: ({ total, counted = total }) =>
      (counted > 0 ? count(counted, "problem") : "No problem") +
      (isPartial ? " known. Drover cannot see all that this edge holds" : "") +
      (counted > total ? `. The first ${number(total)} are listed` : ""),
    build: (/** @type {Problem} */ { reason, object, edge, message, since, commands }) =>
      element(
        "div",
        { class: "entry" },
        badge(stateOf(reason)),
        element("strong", {}, object + (query.edge || !edge ? "" : ` on ${edge}`)),
        element("p", {}, message),
        timeSince(since),
        commandList(commands, `${object} ${edge}`),
      ),
  };
}
