// Computes the grid's rows and columns from the fleet and the filter, without touching the DOM.

import { STATES, isOutOfSight, statesOf, sum } from "./states.js";

/** @import {Edge, Fleet, Policy, Tally} from "./feed.js" */
/**
 * @typedef {{edges: string, policies: string, state: string}} Filter
 * @typedef {object} Row one edge, or several that are alike
 * @property {string} id
 * @property {string[]} names
 * @property {"single" | "member" | "folded" | "unfolded"} form
 * @property {string[]} notes
 * @property {(Tally | null)[]} cells
 * @property {number} leftovers
 * @typedef {object} View
 * @property {Policy[]} policies
 * @property {Row[]} rows
 * @property {number} edges how many pass the filter
 * @property {Tally} states how many edges are in each state, of those that match the filter's text
 * @property {boolean} lacksPolicy whether the filter of policies matches none
 */

/** More edges than this that look alike become one row, which leaves the screen to those that differ. */
const MOST_UNFOLDED = 8;

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** @param {string} text */
function terms(text) {
  return text.toLowerCase().split(/[\s,]+/).filter(Boolean);
}

/**
 * @param {Edge} edge
 * @param {string} term part of a name, key=value, key!=value, or key= for any value
 */
function matches(edge, term) {
  const [, key, not, value] = /^(.*?)(!?)=(.*)$/.exec(term) ?? [];
  if (key === undefined) {
    return edge.name.includes(term);
  }
  const has = Object.entries(edge.labels).some(
    (label) => label[0].toLowerCase() === key && (value === "" || label[1].toLowerCase() === value),
  );
  return has !== Boolean(not);
}

/**
 * An edge is ready only if Drover sees it, and no copy on it is anything else. It has nothing to send only if that holds
 * for every policy, so also for those that the filter hides.
 * @param {Edge} edge
 * @param {string[][]} cells the states in each of its cells that the filter shows
 * @param {boolean} isEmpty
 */
function wordsOf(edge, cells, isEmpty) {
  const notes = edge.notes.map((note) => note.word);
  const words = new Set(cells.flat());
  words.delete("Empty");
  const isReady = words.delete("Ready") && words.size === 0 && !isOutOfSight(notes);
  notes.forEach((word) => words.add(word));
  if (edge.leftovers > 0) {
    words.add("Leftover");
  }
  if (isReady) {
    words.add("Ready");
  }
  return isEmpty && words.size === 0 ? words.add("Empty") : words;
}

/**
 * An edge that is in no state, since no visible policy has chosen it, comes last.
 * @param {Set<string>} words
 */
function rankOf(words) {
  return words.size === 0 ? STATES.length : STATES.findIndex((state) => words.has(state.word));
}

/**
 * @param {string} id
 * @param {Row[]} members
 * @param {Set<string>} unfolded
 * @returns {Row[]}
 */
function fold(id, members, unfolded) {
  if (members.length <= MOST_UNFOLDED) {
    return members;
  }
  /** @type {Row} */
  const head = {
    id,
    names: members.flatMap((row) => row.names),
    form: unfolded.has(id) ? "unfolded" : "folded",
    notes: members[0].notes,
    cells: members[0].cells.map((cell, column) => cell && sum(members.map((row) => row.cells[column] ?? {}))),
    leftovers: members.reduce((all, row) => all + row.leftovers, 0),
  };
  return unfolded.has(id) ? [head, ...members.map((row) => /** @type {Row} */ ({ ...row, form: "member" }))] : [head];
}

/**
 * @param {Fleet} fleet
 * @param {Filter} filter
 * @param {Set<string>} unfolded the ids of the rows that the user has opened
 * @returns {View}
 */
export function view(fleet, filter, unfolded) {
  const policyTerms = terms(filter.policies);
  const edgeTerms = terms(filter.edges);
  const names = fleet.policies.map((policy) => policy.name.toLowerCase());
  const columns = [...names.keys()].filter(
    (index) => policyTerms.length === 0 || policyTerms.some((term) => names[index].includes(term)),
  );
  if (policyTerms.length > 0 && columns.length === 0) {
    return { policies: [], rows: [], edges: 0, states: {}, lacksPolicy: true };
  }
  const inTally = fleet.tallies.map((tally) => statesOf(tally).map((state) => state.word));
  /** @type {Tally} */
  const states = {};
  /** @type {Map<string, {rank: number, members: Row[]}>} */
  const alike = new Map();
  let edges = 0;
  const named = fleet.edges.filter((edge) => edgeTerms.every((term) => matches(edge, term)));
  for (const edge of named.sort((one, other) => byName(one.name, other.name))) {
    const cells = columns.map((column) => inTally[edge.cells[column]] ?? []);
    const isEmpty = edge.cells.every((index) => (inTally[index]?.[0] ?? "Empty") === "Empty");
    const words = wordsOf(edge, cells, isEmpty);
    words.forEach((word) => (states[word] = (states[word] ?? 0) + 1));
    if (filter.state === "" || words.has(filter.state)) {
      const notes = edge.notes.map((note) => note.word);
      const look = [notes, edge.leftovers > 0, isEmpty, cells.map((cell) => cell[0])].join("|");
      const group = alike.get(look) ?? { rank: rankOf(words), members: [] };
      alike.set(look, group);
      group.members.push({
        id: edge.name,
        names: [edge.name],
        form: "single",
        notes,
        cells: columns.map((column) => fleet.tallies[edge.cells[column]] ?? null),
        leftovers: edge.leftovers,
      });
      edges++;
    }
  }
  const rows = [...alike]
    .sort(([, one], [, other]) => one.rank - other.rank)
    .flatMap(([look, { members }]) => fold(look, members, unfolded));
  return { policies: columns.map((column) => fleet.policies[column]), rows, edges, states, lacksPolicy: false };
}
