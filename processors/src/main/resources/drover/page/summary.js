// Draws what stands above the grid: whether the page is live, the totals and the states to filter by.

import { button, count, draw, element, find, number, say, shape } from "./dom.js";
import { STATES, stateOf, sum, total } from "./states.js";

/** @import {Contact, Fleet, Tally} from "./feed.js" */
/** @import {View} from "./view.js" */

/** Drover caches its answers. From this age on, the page shows how old the answer is. */
const NOTABLE_AGE_S = 3;

/** From this age of the answer on, the page no longer calls itself live. */
const DELAYED_AGE_S = 10;

/** @param {Fleet} fleet */
export function edgeCount(fleet) {
  return fleet.listing?.edges ?? fleet.edges.length;
}

/**
 * @param {Fleet | undefined} fleet
 * @param {boolean} isConnected
 * @returns {{word: string, tone: string, notice: string}}
 */
function standingOf(fleet, isConnected) {
  const stale = fleet && edgeCount(fleet) > 0 ? " What is shown may be out of date." : "";
  if (!isConnected) {
    return { word: "Not connected", tone: "bad", notice: `Drover does not answer this page. Trying again.${stale}` };
  }
  switch (fleet?.standing) {
    case undefined:
      return { word: "Connecting", tone: "busy", notice: "" };
    case "STARTING":
      return { word: "Starting", tone: "busy", notice: `Drover is still listing the hub.${stale}` };
    case "STANDBY":
      return {
        word: "Standby",
        tone: "plain",
        notice: `This process stands by, since ${fleet.detail} holds the Lease. That one's page shows the fleet.`,
      };
    case "HUB_LOST":
      return {
        word: "Hub lost",
        tone: "bad",
        notice: `Drover cannot reach the hub, so all copies stay as they are.${stale} ${fleet.detail}`.trim(),
      };
    case "LIVE":
      return { word: "Live", tone: "good", notice: adviceOn(fleet) };
  }
}

/** @param {Fleet} fleet */
function adviceOn(fleet) {
  if (edgeCount(fleet) === 0) {
    return "No edge has joined yet. Add one with: drover join NAME --edge-kubeconfig FILE";
  }
  return fleet.policies.length === 0 ? "There is no policy yet. Apply a Propagation to the hub." : "";
}

/**
 * @param {Fleet | undefined} fleet
 * @param {Contact} contact
 */
export function drawStanding(fleet, contact) {
  const { word, tone, notice } = standingOf(fleet, contact.isConnected);
  const age = Math.floor((Date.now() - contact.countedAt) / 1000);
  document.body.classList.toggle("stale", word !== "Live");
  // A hidden page does not poll, so the age of its answer means nothing.
  document.title = word === "Live" || document.hidden ? "Drover" : `${word} · Drover`;
  const isDelayed = word === "Live" && age >= DELAYED_AGE_S;
  say(find("#pulse"), isDelayed ? "Delayed" : word);
  find("#pulse").className = isDelayed ? "warn" : tone;
  const since = new Date(contact.countedAt).toLocaleTimeString();
  say(find("#age"), contact.countedAt > 0 && age >= NOTABLE_AGE_S ? `as of ${since}` : "");
  const banner = find("#notice");
  banner.hidden = notice === "";
  banner.className = word === "Live" ? "plain" : tone;
  say(banner, notice);
}

/** @param {Fleet} fleet */
export function drawTotals(fleet) {
  const tallies = fleet.edges.flatMap(({ cells }) => cells.map((index) => fleet.tallies[index] ?? {}));
  const copies = fleet.listing?.copies ?? sum(tallies);
  const parts = [
    count(edgeCount(fleet), "edge"),
    count(fleet.policies.length, "policy", "policies"),
    `${number(copies.Ready ?? 0)} of ${count(total(copies), "copy", "copies")} ready`,
  ];
  say(find("#totals"), edgeCount(fleet) + fleet.policies.length > 0 ? parts.join(" · ") : "");
}

/**
 * Says how many edges pass the filter, and in place of an empty grid, why none does.
 * @param {Fleet} fleet
 * @param {View} shown
 */
export function drawMatches(fleet, { edges, lacksPolicy, unread }) {
  const all = edgeCount(fleet);
  const passing = fleet.listing?.matching ?? edges;
  const matching = passing === all ? "" : `${number(passing)} of ${count(all, "edge")} match`;
  say(find("#shown"), unread ? "Not a selector" : lacksPolicy ? "No policy matches" : matching);
  find("#edges").setAttribute("aria-invalid", String(unread !== ""));

  const forms = "Write part of a name, key=value, key!=value, key in (a,b), key notin (a,b), key or !key.";
  const lack = `No ${lacksPolicy ? "policy" : "edge"} matches the filter.`;
  find("#nothing").hidden = all === 0 || (passing > 0 && !lacksPolicy && !unread);
  say(find("#nothing p"), unread ? `Cannot read “${unread}”. ${forms}` : lack);
}

/**
 * These buttons are also the grid's legend.
 * @param {Tally} edges how many are in each state
 * @param {string} chosen
 * @param {(word: string) => void} choose
 */
export function drawStates(edges, chosen, choose) {
  const items = STATES.filter(({ word }) => edges[word] || word === chosen).map(({ word }) => ({
    word,
    edges: edges[word] ?? 0,
    isChosen: word === chosen,
  }));
  draw(find("#states"), items, (item) => {
    const state = stateOf(item.word);
    const label = `${state.label}: ${count(item.edges, "edge")}`;
    return button(
      { class: state.tone, "data-key": item.word, "aria-pressed": item.isChosen, "aria-label": label, title: label },
      () => choose(item.isChosen ? "" : item.word),
      shape(state.shape),
      state.label,
      element("strong", {}, number(item.edges)),
    );
  });
}
