// The label, shape and colour of each state of a copy, an edge or a policy.

import { element, number, shape } from "./dom.js";

/** @import {Policy, Rollout, Tally} from "./feed.js" */
/** @typedef {{word: string, label: string, shape: string, tone: string}} State */

/** The states of copies and of edges, worst first. */
export const STATES = [
  { word: "Failed", label: "Failed", shape: "cross", tone: "bad" },
  { word: "NotReady", label: "Not ready", shape: "warning", tone: "warn" },
  { word: "Unreachable", label: "Unreachable", shape: "barred", tone: "lost" },
  { word: "ListFailed", label: "Cannot list", shape: "warning", tone: "warn" },
  { word: "HubBehind", label: "Hub behind", shape: "warning", tone: "warn" },
  { word: "WithdrawalHeld", label: "Brake on", shape: "pause", tone: "warn" },
  { word: "Leftover", label: "Staying behind", shape: "flag", tone: "warn" },
  { word: "Unwanted", label: "To be withdrawn", shape: "down", tone: "plain" },
  { word: "Silent", label: "Not answering", shape: "clock", tone: "lost" },
  { word: "Connecting", label: "Connecting", shape: "clock", tone: "busy" },
  { word: "Pending", label: "Pending", shape: "clock", tone: "busy" },
  { word: "Draining", label: "Draining", shape: "down", tone: "plain" },
  { word: "Drained", label: "Drained", shape: "down", tone: "plain" },
  { word: "Cordoned", label: "Cordoned", shape: "fence", tone: "plain" },
  { word: "Suspended", label: "Suspended", shape: "pause", tone: "plain" },
  { word: "Held", label: "Held", shape: "pause", tone: "held" },
  { word: "Ready", label: "Ready", shape: "tick", tone: "good" },
  { word: "Empty", label: "Nothing to send", shape: "ring", tone: "plain" },
];

/** The flags of an edge on which Drover cannot observe every copy. */
const OUT_OF_SIGHT = ["Unreachable", "Silent", "Connecting", "ListFailed"];

/** @param {string[]} notes */
export function isOutOfSight(notes) {
  return notes.some((word) => OUT_OF_SIGHT.includes(word));
}

const BY_WORD = new Map(STATES.map((state) => [state.word, state]));

/**
 * Any reason that is no state of its own is a failure, and keeps its name.
 * @param {string} word
 * @returns {State}
 */
export function stateOf(word) {
  return BY_WORD.get(word) ?? { ...STATES[0], label: word };
}

/**
 * @param {Tally} tally
 * @returns {State[]} the states that some copy is in, worst first; never empty
 */
export function statesOf(tally) {
  const states = STATES.filter((state) => tally[state.word]);
  return states.length > 0 ? states : [stateOf("Empty")];
}

/** @param {Tally} tally */
export function total(tally) {
  return Object.values(tally).reduce((sum, each) => sum + each, 0);
}

/** @param {Tally[]} tallies */
export function sum(tallies) {
  /** @type {Tally} */
  const all = {};
  for (const tally of tallies) {
    for (const word in tally) {
      all[word] = (all[word] ?? 0) + tally[word];
    }
  }
  return all;
}

/**
 * As in "2 failed, 8 ready".
 * @param {Tally} tally
 */
export function inWords(tally) {
  return statesOf(tally)
    .map(({ word, label }) => (tally[word] ? `${number(tally[word])} ` : "") + label.toLowerCase())
    .join(", ");
}

/** The state of a rollout, by what it waits for. */
const WAITS = [
  { word: "Updating", label: "Updating", shape: "clock", tone: "busy" },
  { word: "NotReady", label: "Waiting for readiness", shape: "warning", tone: "warn" },
  { word: "Soak", label: "Soaking", shape: "clock", tone: "held" },
  { word: "Window", label: "Waiting for a window", shape: "clock", tone: "held" },
  { word: "Approval", label: "Waiting for approval", shape: "pause", tone: "held" },
  { word: "Unreachable", label: "Waiting for a lost edge", shape: "barred", tone: "lost" },
  { word: "Blocked", label: "Blocked", shape: "fence", tone: "bad" },
  { word: "Failed", label: "Halted", shape: "cross", tone: "bad" },
];

/**
 * @param {Rollout} rollout
 * @returns {State}
 */
export function stateOfRollout({ waiting, undo, waves }) {
  if (undo) {
    return { word: "RolledBack", label: waiting ? "Rolling back" : "Rolled back", shape: "back", tone: "warn" };
  }
  if (waiting?.reason === "Window" && !waiting.until) {
    return { ...stateOf("Failed"), label: "No window opens" };
  }
  if (waiting) {
    return WAITS.find(({ word }) => word === waiting.reason) ?? stateOf(waiting.reason);
  }
  const isOut = waves.some((wave) => wave.passed > 0);
  return isOut ? { ...stateOf("Ready"), label: "Rolled out" } : { ...stateOf("Empty"), label: "No change under way" };
}

/**
 * The state that a policy's Ready condition gives. A policy without that condition has an edit still pending.
 * @param {Policy} policy
 * @returns {State}
 */
export function stateOfPolicy(policy) {
  const ready = policy.conditions.find((condition) => condition.type === "Ready");
  if (ready?.reason === "NoEdges" || ready?.reason === "NoObjects") {
    return { ...stateOf("Empty"), label: ready.reason === "NoEdges" ? "No edges" : "No objects" };
  }
  if (ready?.reason === "NoGrant") {
    return { ...stateOf("NotReady"), label: "No grant" };
  }
  if (policy.rollout && (ready?.reason === "RolloutFailed" || ready?.reason === "RolledBack")) {
    return stateOfRollout(policy.rollout);
  }
  return stateOf(ready?.isTrue ? "Ready" : (ready?.reason ?? "Pending"));
}

/** @param {State} state */
export function badge(state) {
  return element("span", { class: `badge ${state.tone}` }, shape(state.shape), element("span", {}, state.label));
}
