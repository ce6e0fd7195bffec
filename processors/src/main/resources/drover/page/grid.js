// Draws the grid: a row for each edge, or for many that are alike, and a column for each policy.

import { button, count, draw, element, few, find, number, shape } from "./dom.js";
import { badge, inWords, isOutOfSight, stateOf, stateOfPolicy, statesOf, total } from "./states.js";
import { sinceInWords, timeSince } from "./time.js";

/** @import {Address} from "./address.js" */
/** @import {Policy, Since, Tally} from "./feed.js" */
/** @import {Row, View} from "./view.js" */
/** @typedef {{open: (subject: Partial<Address>) => void, toggle: (id: string) => void}} Actions */
/** @typedef {{id: string, name: string}} Column */

/** The grid's classes, from the roomiest form to the tightest. grid.css says what each gives up. */
const FITS = ["", "brief", "brief counts", "brief counts upright", "brief counts upright dense"];

const PHONE = matchMedia("(max-width: 800px)");

/** @param {...(string | undefined)} parts */
function control(...parts) {
  return { "data-key": JSON.stringify(parts), tabindex: -1 };
}

/** @param {string} label */
function named(label) {
  return { "aria-label": label, title: label };
}

/**
 * Splits a column's name into the lines that it has when it stands upright, after a hyphen, a dot or a slash if it can.
 * A browser does not widen a column for upright text that it wraps by itself.
 * @param {string} name
 */
function linesOf(name) {
  return (name.match(/.{1,20}$|.{8,19}[-./]|.{20}/g) ?? []).map((line) => element("span", {}, line));
}

/**
 * @param {Policy} policy
 * @param {Actions} actions
 */
function heading(policy, actions) {
  const state = stateOfPolicy(policy);
  const label = `${policy.name}: ${state.label}${policy.isSuspended ? ", suspended" : ""}`;
  return element(
    "th",
    { scope: "col" },
    button(
      { ...control(policy.id), ...named(label) },
      () => actions.open({ policy: policy.id }),
      element("span", { class: "name" }, ...linesOf(policy.name)),
      element("span", { class: "badges" }, policy.isSuspended && badge(stateOf("Suspended")), badge(state)),
    ),
  );
}

/**
 * @param {Row} row
 * @param {Actions} actions
 */
function rowHeading(row, actions) {
  const badges = row.notes.map((word, index) => {
    const made = badge(stateOf(word));
    made.append(timeSince(row.notesSince[index], "age") ?? "");
    return made;
  });
  const notes = element("span", { class: "badges" }, ...badges);
  const made =
    row.names.length === 1
      ? button(
          { ...control("edge", row.id), title: row.id },
          () => actions.open({ edge: row.id }),
          element("span", { class: "name" }, row.id),
          notes,
        )
      : button(
          { ...control("edge", row.id), "aria-expanded": row.form === "unfolded" },
          () => actions.toggle(row.id),
          element("span", { class: "name" }, count(row.names.length, "edge")),
          row.notes.length > 0 ? notes : element("span", { class: "some" }, few(row.names)),
        );
  return element("th", { scope: "row" }, made);
}

/**
 * @param {Row} row
 * @param {Column | undefined} column undefined for the column of copies that no policy wants
 * @param {Tally | null} tally
 * @param {Since | undefined} since
 * @param {Actions} actions
 */
function cell(row, column, tally, since, actions) {
  const where = row.names.length === 1 ? row.id : count(row.names.length, "edge");
  const about = column ? `${column.name} on ${where}` : where;
  const key = control("cell", row.id, column?.id);
  if (!tally) {
    const isUnknown = !column && isOutOfSight(row.notes);
    const behind = isUnknown ? "what stays behind is unknown" : "nothing stays behind";
    const label = `${about}: ${column ? "not chosen" : behind}`;
    const look = isUnknown ? "none unknown" : "none";
    return element("td", {}, element("span", { ...key, ...named(label), class: look, role: "img" }));
  }
  const [{ word, label, tone, shape: id }] = statesOf(tally);
  const isPart = column && tally[word] < total(tally);
  const name = `${about}: ${inWords(tally)}${since ? `; ${label.toLowerCase()} ${sinceInWords(since)}` : ""}`;
  return element(
    "td",
    {},
    button(
      { ...key, ...named(name), class: tone },
      () => actions.open({ policy: column?.id ?? "", edge: row.names[0] }),
      shape(id),
      element(
        "span",
        {},
        tally[word] ? number(tally[word]) : "",
        isPart && element("span", { class: "share" }, ` of ${number(total(tally))}`),
        column && element("span", { class: "word" }, ` ${label.toLowerCase()}`),
      ),
      !row.notes.includes(word) && timeSince(since, "age"),
    ),
  );
}

/** Gives the grid the roomiest form that fits. On a phone it scrolls instead of giving up the counts. */
export function fitGrid() {
  const grid = find("#grid");
  for (const fit of PHONE.matches ? FITS.slice(0, -1) : FITS) {
    grid.className = fit;
    if (grid.offsetWidth <= find("#sheet").clientWidth) {
      return;
    }
  }
}

/**
 * @param {View} view
 * @param {number} limit how many rows to draw
 * @param {Actions} actions
 */
export function drawGrid(view, limit, actions) {
  const columns = view.policies.map(({ id, name }) => ({ id, name }));
  const behind = linesOf("Staying behind");
  const hasLeftovers = view.rows.some((row) => row.leftovers > 0);
  draw(find("thead"), [{ policies: view.policies, hasLeftovers }], ({ policies }) =>
    element(
      "tr",
      {},
      element("th", { scope: "col" }, element("span", control("corner"), "Edge")),
      ...policies.map((policy) => heading(policy, actions)),
      hasLeftovers &&
        element("th", { scope: "col" }, element("span", { ...control("behind"), class: "name" }, ...behind)),
    ),
  );
  const items = view.rows.slice(0, limit).map((row) => ({ row, columns, hasLeftovers }));
  draw(find("tbody"), items, ({ row }) =>
    element(
      "tr",
      { class: row.form },
      rowHeading(row, actions),
      ...columns.map((column, index) => cell(row, column, row.cells[index], row.cellsSince[index], actions)),
      hasLeftovers &&
        cell(row, undefined, row.leftovers > 0 ? { Leftover: row.leftovers } : null, row.leftoversSince, actions),
    ),
  );
  const more = find("#more");
  more.hidden = view.rows.length <= limit;
  more.textContent = `Show more (${count(Math.max(0, view.rows.length - limit), "row")} left)`;
}
