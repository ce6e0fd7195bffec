// Computes the grid's rows and columns from the fleet and the filter, without touching the DOM.

import { parseSelector } from "./selector.js";
import { STATES, isOutOfSight, stateOfPolicy, statesOf, sum } from "./states.js";
import { earliest } from "./time.js";

/** @import {Edge, Fleet, Policy, Since, Tally} from "./feed.js" */
/**
 * @typedef {{edges: string, policies: string, state: string}} Filter
 * @typedef {object} Row one edge, or several that are alike
 * @property {string} id
 * @property {string[]} names
 * @property {"single" | "member" | "folded" | "unfolded"} form
 * @property {string[]} notes
 * @property {(Tally | null)[]} cells
 * @property {(Since | undefined)[]} cellsSince
 * @property {(Since | undefined)[]} notesSince
 * @property {number} leftovers
 * @property {Since} [leftoversSince]
 * @typedef {object} View
 * @property {Policy[]} policies those that have a column
 * @property {number} policiesLeft how many more pass the filter
 * @property {Row[]} rows
 * @property {number} edges how many pass the filter
 * @property {Tally} states how many edges are in each state, of those that match the filter's text
 * @property {boolean} lacksPolicy whether the filter of policies matches none
 * @property {string} unread the filter of edges from its first malformed term on
 */

/** More edges than this that look alike become one row, which leaves the screen to those that differ. */
const MOST_UNFOLDED = 8;

/** How many policies get a column at first, and how many more with each click. */
export const COLUMNS_AT_ONCE = 40;

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** @param {string} text */
function terms(text) {
  return text.toLowerCase().split(/[\s,]+/).filter(Boolean);
}

/**
 * An edge is ready only if Drover sees it, and no copy on it is anything else. It has nothing to send only if that
 * holds for every policy, so also for those that the filter hides.
 * @param {Edge} edge
 * @param {string[][]} cells the states in each of its cells whose policy passes the filter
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
 * The policies that get a column. If there are too many, those are the ones in the worst state, worst first.
 * @param {Fleet} fleet
 * @param {number[]} matching the indexes of the policies that pass the filter
 * @param {Edge[]} edges those that match the filter's text
 * @param {string[][]} inTally the states in each of the fleet's tallies
 * @param {number} limit
 */
function worstColumns(fleet, matching, edges, inTally, limit) {
  if (matching.length <= COLUMNS_AT_ONCE) {
    return matching;
  }
  const ofTally = inTally.map((words) => rankOf(new Set(words)));
  const ranked = matching.map((column) => {
    const { word } = stateOfPolicy(fleet.policies[column]);
    const own = Math.max(0, STATES.findIndex((state) => state.word === word));
    return { column, rank: edges.reduce((worst, edge) => Math.min(worst, ofTally[edge.cells[column]] ?? worst), own) };
  });
  return ranked
    .sort((one, other) => one.rank - other.rank)
    .slice(0, limit)
    .map(({ column }) => column);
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
    cellsSince: members[0].cells.map((_, column) => earliest(members.map((row) => row.cellsSince[column]))),
    notesSince: members[0].notes.map((_, note) => earliest(members.map((row) => row.notesSince[note]))),
    leftovers: members.reduce((all, row) => all + row.leftovers, 0),
    leftoversSince: earliest(members.map((row) => row.leftoversSince)),
  };
  return unfolded.has(id) ? [head, ...members.map((row) => /** @type {Row} */ ({ ...row, form: "member" }))] : [head];
}

/**
 * @param {Fleet} fleet
 * @param {Filter} filter
 * @param {Set<string>} unfolded the ids of the rows that the user has opened
 * @param {number} limit how many policies may have a column
 * @returns {View}
 */
export function view(fleet, filter, unfolded, limit) {
  const policyTerms = terms(filter.policies);
  const { matches, unread } = parseSelector(filter.edges);
  const names = fleet.policies.map((policy) => policy.name.toLowerCase());
  const matching = [...names.keys()].filter(
    (index) => policyTerms.length === 0 || policyTerms.some((term) => names[index].includes(term)),
  );
  if (policyTerms.length > 0 && matching.length === 0) {
    return { policies: [], policiesLeft: 0, rows: [], edges: 0, states: {}, lacksPolicy: true, unread };
  }
  const inTally = fleet.tallies.map((tally) => statesOf(tally).map((state) => state.word));
  /** @type {Tally} */
  const states = {};
  /** @type {Map<string, {rank: number, members: Row[]}>} */
  const alike = new Map();
  let edges = 0;
  const named = fleet.edges.filter(matches);
  const columns = worstColumns(fleet, matching, named, inTally, limit);
  for (const edge of named.sort((one, other) => byName(one.name, other.name))) {
    const distinct = [...new Set(matching.map((column) => edge.cells[column]))];
    const isEmpty = edge.cells.every((index) => (inTally[index]?.[0] ?? "Empty") === "Empty");
    const words = wordsOf(edge, distinct.map((index) => inTally[index] ?? []), isEmpty);
    words.forEach((word) => (states[word] = (states[word] ?? 0) + 1));
    if (filter.state === "" || words.has(filter.state)) {
      const notes = edge.notes.map((note) => note.word);
      const rank = rankOf(words);
      const worst = columns.map((column) => inTally[edge.cells[column]]?.[0]);
      const look = [notes, edge.leftovers > 0, isEmpty, rank, worst].join("|");
      const group = alike.get(look) ?? { rank, members: [] };
      alike.set(look, group);
      group.members.push({
        id: edge.name,
        names: [edge.name],
        form: "single",
        notes,
        cells: columns.map((column) => fleet.tallies[edge.cells[column]] ?? null),
        cellsSince: columns.map((column, index) => edge.since[worst[index]] ?? edge.cellsSince[column]),
        notesSince: notes.map((word) => edge.since[word]),
        leftovers: edge.leftovers,
        leftoversSince: edge.since.Leftover,
      });
      edges++;
    }
  }
  const rows = [...alike]
    .sort(([, one], [, other]) => one.rank - other.rank)
    .flatMap(([look, { members }]) => fold(look, members, unfolded));
  const policies = columns.map((column) => fleet.policies[column]);
  return { policies, policiesLeft: matching.length - columns.length, rows, edges, states, lacksPolicy: false, unread };
}
