// The lists of objects in a panel: the copies on an edge, the copies of one hub object, and the results of a search.

import { panelLink } from "./address.js";
import { count, element, number } from "./dom.js";
import { badge, stateOf, statesOf, total } from "./states.js";
import { timeSince } from "./time.js";

/** @import {Copy, Found, ImageUse} from "./feed.js" */
/** @import {Source} from "./list.js" */

const TYPING_PAUSE_MS = 250;

/**
 * @param {Copy} copy
 * @param {HTMLElement} name
 */
function copyEntry({ state, since, images, revision, generation }, name) {
  const version = revision > 0 ? `revision ${revision}` : generation > 0 && `generation ${generation}`;
  const image = (/** @type {string} */ text, /** @type {string} */ note) =>
    element("p", { class: "image" }, element("code", {}, text), note && element("small", {}, note));
  return element(
    "div",
    { class: "entry" },
    badge(stateOf(state)),
    name,
    ...images.applied.map((each) => image(each, "")),
    ...images.awaited.map((each) => image(each, "pending")),
    element("p", { class: "meta" }, version && element("span", {}, version), timeSince(since)),
  );
}

/**
 * @param {{policy: string, edge: string}} query
 * @returns {Source}
 */
export function copiesOnEdge(query) {
  return {
    path: "copies.json",
    query,
    title: (page) => (page.total > 0 ? `${count(page.total, "object")}, worst first` : "No object"),
    build: (/** @type {Copy} */ copy) => copyEntry(copy, panelLink({ object: copy.id }, copy.object)),
  };
}

/**
 * @param {{object: string, image: string}} query
 * @returns {Source}
 */
export function copiesOfObject(query) {
  return {
    path: "copies.json",
    query,
    title: (page) => (page.total > 0 ? `On ${count(page.total, "edge")}, worst first` : "On no edge"),
    build: (/** @type {Copy} */ copy) => copyEntry(copy, panelLink({ edge: copy.edge }, copy.edge)),
  };
}

/**
 * @param {string} object
 * @param {ImageUse} use
 */
function imageUse(object, { image, applied, awaited }) {
  const parts = [applied > 0 && `on ${count(applied, "edge")}`, awaited > 0 && `pending on ${count(awaited, "edge")}`];
  return element(
    "p",
    { class: "image" },
    panelLink({ object, image }, element("code", {}, image)),
    element("small", {}, parts.filter(Boolean).join(", ")),
  );
}

/** @param {Found} found */
function foundEntry({ id, object, states, images, imageCount }) {
  const badges = statesOf(states).map((state) => {
    const label = total(states) > 0 ? `${number(states[state.word])} ${state.label.toLowerCase()}` : "On no edge";
    return badge({ ...state, label });
  });
  return element(
    "div",
    { class: "entry" },
    panelLink({ object: id }, object),
    element("p", { class: "meta" }, ...badges),
    ...images.map((use) => imageUse(id, use)),
    imageCount > images.length && element("p", {}, `and ${count(imageCount - images.length, "more image")}`),
  );
}

/**
 * @param {string} text
 * @returns {Source}
 */
export function searchResults(text) {
  return {
    path: "search.json",
    query: { text },
    delay: TYPING_PAUSE_MS,
    title: (page) => (page.total > 0 ? `${count(page.total, "object")} found` : "No object or image matches"),
    build: foundEntry,
  };
}
