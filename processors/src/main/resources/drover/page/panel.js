// The panel beside the grid: a cell, an edge or a policy, with its problems, which are fetched only while it is open.

import { button, byKey, count, draw, element, find, number, say } from "./dom.js";
import { fetchProblems } from "./feed.js";
import { rolloutDetails } from "./rollout.js";
import { badge, inWords, isOutOfSight, stateOf, statesOf, sum } from "./states.js";

/** @import {Edge, Fleet, Policy, Problems} from "./feed.js" */
/** @typedef {{policy?: string, edges: string[]}} Subject what the panel shows, one edge at a time */

const REFRESH_MS = 2000;
const PROBLEMS_AT_ONCE = 200;

/** The conditions that the details of a rollout already tell. */
const OF_ROLLOUT = ["RollingOut", "RolledBack"];

/**
 * @param {HTMLElement} head
 * @param {string} title
 * @param {string} message
 */
function entry(head, title, message) {
  return element("div", { class: "entry" }, head, element("strong", {}, title), element("p", {}, message));
}

/** @param {Edge} edge */
function edgeFacts(edge) {
  const labels = Object.entries(edge.labels).map(([key, value]) => element("code", {}, `${key}=${value}`));
  return [
    element("p", { class: "labels" }, edge.version && element("span", {}, `Kubernetes ${edge.version}`), ...labels),
    ...edge.notes.map((note) => entry(badge(stateOf(note.word)), edge.name, note.message)),
  ];
}

/** @param {Policy} policy */
function policyFacts(policy) {
  return [
    element("p", {}, policy.kind + (policy.conditions.length > 0 ? "" : ", whose status has yet to follow its spec")),
    policy.isSuspended && entry(badge(stateOf("Suspended")), "", "nothing is changed on the edges for this policy"),
    policy.rollout && rolloutDetails(policy.rollout, policy.conditions),
    ...policy.conditions.filter(({ type }) => !OF_ROLLOUT.includes(type)).map(({ type, isTrue, reason, message }) => {
      const state = { ...stateOf(isTrue ? "Ready" : "NotReady"), label: `${type}: ${isTrue ? "True" : "False"}` };
      return entry(badge(state), isTrue ? "" : reason, message);
    }),
  ];
}

export class Panel {
  #root = find("#panel");
  #among = /** @type {HTMLSelectElement} */ (find("#among select"));
  /** @type {Subject | undefined} */
  #subject;
  /** @type {Fleet | undefined} */
  #fleet;
  /** The data-key of the control that gets the focus back. */
  #opener = "";
  #limit = PROBLEMS_AT_ONCE;
  /** Numbers the requests, so that a late response to an earlier request is dropped. */
  #turn = 0;
  #timer = 0;

  constructor() {
    find("#close").addEventListener("click", () => this.#close());
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.#subject && this.#close());
    this.#among.addEventListener("change", () => this.#begin());
  }

  /** @param {Subject} subject */
  open(subject) {
    this.#opener = document.activeElement?.getAttribute("data-key") ?? "";
    this.#subject = subject;
    this.#among.replaceChildren(...subject.edges.map((name) => new Option(name, name)));
    find("#among").hidden = subject.edges.length < 2;
    this.#root.hidden = false;
    this.#begin();
    this.markOpener();
    find("#subject").focus();
  }

  /** @param {Fleet} fleet */
  update(fleet) {
    this.#fleet = fleet;
    this.#drawFacts();
  }

  /** Marks the control that opened the panel. Call it again after each redraw. */
  markOpener() {
    find("main").querySelector(".open")?.classList.remove("open");
    if (this.#subject) {
      byKey(find("main"), this.#opener)?.classList.add("open");
    }
  }

  #close() {
    this.#subject = undefined;
    this.#root.hidden = true;
    this.#turn++;
    clearTimeout(this.#timer);
    this.markOpener();
    byKey(find("main"), this.#opener)?.focus();
  }

  #begin() {
    this.#limit = PROBLEMS_AT_ONCE;
    this.#drawFacts();
    this.#drawLine("Loading…");
    void this.#refresh();
  }

  #drawFacts() {
    const fleet = this.#fleet;
    if (!fleet || !this.#subject) {
      return;
    }
    const { policy: id } = this.#subject;
    const name = this.#among.value;
    const column = fleet.policies.findIndex((policy) => policy.id === id);
    const policy = fleet.policies[column];
    const edge = fleet.edges.find((each) => each.name === name);
    const cells = edge?.cells.map((index) => fleet.tallies[index]) ?? [];
    const tally = id ? cells[column] : sum(cells.filter(Boolean));
    say(find("#subject"), [policy?.name ?? id, name].filter(Boolean).join(" on "));
    draw(find("#facts"), [{ id, name, policy, edge, tally }], () => {
      if ((id && !policy) || (name && !edge)) {
        const isUnlisted = name && !edge && fleet.listing;
        return element("p", {}, isUnlisted ? "It is not among the edges shown." : "It is no longer in the fleet.");
      }
      const copies = tally ? entry(badge(statesOf(tally)[0]), inWords(tally), "") : element("p", {}, "Not chosen.");
      return element("div", {}, ...(edge ? [copies, ...edgeFacts(edge)] : policyFacts(policy)));
    });
  }

  async #refresh() {
    const turn = ++this.#turn;
    clearTimeout(this.#timer);
    if (!document.hidden) {
      const about = { policy: this.#subject?.policy, edge: this.#among.value };
      const problems = await fetchProblems(about).catch(() => undefined);
      if (turn !== this.#turn) {
        return;
      }
      this.#drawProblems(problems, about);
    }
    this.#timer = setTimeout(() => this.#refresh(), REFRESH_MS);
  }

  /** @param {string} text */
  #drawLine(text) {
    draw(find("#problems"), [text], () => element("h3", {}, text));
  }

  /**
   * @param {Problems | undefined} answer
   * @param {{policy?: string, edge: string}} about
   */
  #drawProblems(answer, about) {
    if (!answer) {
      this.#drawLine("Drover cannot tell the problems just now.");
      return;
    }
    const { problems, total } = answer;
    const edge = this.#fleet?.edges.find((each) => each.name === about.edge);
    const isPartial = isOutOfSight(edge?.notes.map((note) => note.word) ?? []);
    const many = total > 0 ? count(total, "problem") : "No problem";
    const scope = isPartial ? " known. Drover cannot see all that this edge holds" : "";
    const cut = total > problems.length ? `. The first ${number(problems.length)} are listed` : "";
    const rest = problems.length - this.#limit;
    const showMore = () => {
      this.#limit += PROBLEMS_AT_ONCE;
      this.#drawProblems(answer, about);
    };
    const items = [many + scope + cut, ...problems.slice(0, this.#limit), ...(rest > 0 ? [rest] : [])];
    draw(find("#problems"), items, (item) => {
      if (typeof item === "string") {
        return element("h3", {}, item);
      }
      if (typeof item === "number") {
        return button({ "data-key": "more" }, showMore, `Show more (${item} left)`);
      }
      return entry(badge(stateOf(item.reason)), item.object + (about.edge ? "" : ` on ${item.edge}`), item.message);
    });
  }
}
