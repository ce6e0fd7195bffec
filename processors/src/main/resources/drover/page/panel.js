// The panel beside the grid. The address says what it shows: a cell, an edge, a policy, an object, a search or the
// timeline.

import { CLOSED, address, go, openPanel, panelLink } from "./address.js";
import { button, byKey, draw, element, find, nameOf, say } from "./dom.js";
import { copiesOn, edgeFacts, policyFacts } from "./facts.js";
import { isShown } from "./focus.js";
import { LiveList } from "./list.js";
import { copiesOfObject, copiesOnEdge, searchResults } from "./objects.js";
import { problemList } from "./problems.js";
import { isOutOfSight, stateOfPolicy, statesOf } from "./states.js";
import { timelineList } from "./timeline.js";

/** @import {Address} from "./address.js" */
/** @import {Edge, Fleet, Policy} from "./feed.js" */
/** @import {Source} from "./list.js" */

const TABS = /** @type {Record<string, string>} */ ({ problems: "Problems", objects: "Objects", timeline: "Timeline" });

/**
 * Names what a panel is about. Empty if the address opens none.
 * @param {Address} at
 */
function subjectOf({ policy, edge, object, image, search, tab }) {
  if (search.trim()) {
    return "search";
  }
  return policy || edge || object ? JSON.stringify([policy, edge, object, image]) : tab === "timeline" ? tab : "";
}

export class Panel {
  #root = find("#panel");
  #among = /** @type {HTMLSelectElement} */ (find("#among select"));
  #list = new LiveList(find("#list"), true);
  #subject = "";
  /** The tab that is shown while the address names none. It stays when the last problem goes. */
  #firstTab = "";
  /** The data-key of the control that gets the focus back. */
  #opener = "";

  constructor() {
    find("#close").addEventListener("click", () => openPanel({}));
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.#subject && go(CLOSED));
    this.#among.addEventListener("change", () => go({ edge: this.#among.value }, "among"));
  }

  /**
   * Call it after each change of the address or of the fleet.
   * @param {Fleet} fleet
   * @param {string[]} alike the edges that share a row with the panel's edge
   */
  update(fleet, alike) {
    const at = address();
    const subject = subjectOf(at);
    const isNew = subject !== this.#subject;
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    if (isNew && find("main").contains(focused)) {
      this.#opener = focused.dataset.key ?? "";
    }
    this.#subject = subject;
    this.#firstTab = isNew ? "" : this.#firstTab;
    this.#root.hidden = subject === "";
    document.body.classList.toggle("with-panel", subject !== "");

    const edges = at.edge && alike.length > 1 ? alike : [];
    draw(this.#among, edges, (name) => new Option(name, name));
    this.#among.value = at.edge;
    find("#among").hidden = edges.length === 0;
    this.#list.show(subject ? this.#drawSubject(fleet, at) : undefined);
    if (isNew) {
      this.#root.scrollTop = 0;
      this.#moveFocus(focused);
    }
  }

  /** Marks the control that opened the panel. Call it again after each redraw. */
  markOpener() {
    find("main").querySelector(".open")?.classList.remove("open");
    if (this.#subject && this.#subject !== "search") {
      byKey(find("main"), this.#opener)?.classList.add("open");
    }
  }

  /**
   * Whoever types, or goes through the edges of a row, keeps the focus.
   * @param {HTMLElement} focused
   */
  #moveFocus(focused) {
    if (isShown(focused) && (focused === this.#among || focused instanceof HTMLInputElement)) {
      return;
    }
    if (this.#subject) {
      find("#subject").focus();
    } else if (this.#root.contains(focused) || focused === document.body) {
      (byKey(find("main"), this.#opener) ?? find('#grid [tabindex="0"]') ?? find("#search")).focus();
    }
  }

  /**
   * @param {string} title
   * @param {unknown} data all that the facts depend on
   * @param {() => (Node | false | undefined)[]} facts
   * @param {string[]} tabs
   * @param {string} chosen
   */
  #drawHead(title, data = "", facts = () => [], tabs = [], chosen = "") {
    say(find("#subject"), title);
    draw(find("#facts"), [[title, data]], () => element("div", {}, ...facts()));
    draw(find("#tabs"), tabs.map((tab) => ({ tab, isChosen: tab === chosen })), ({ tab, isChosen }) =>
      button({ "data-key": tab, "aria-pressed": isChosen }, () => go({ tab }), TABS[tab]),
    );
  }

  /**
   * Draws all but the list, and returns what the list is to show.
   * @param {Fleet} fleet
   * @param {Address} at
   * @returns {Source}
   */
  #drawSubject(fleet, at) {
    const { object, image } = at;
    if (this.#subject === "search") {
      this.#drawHead("Search");
      return searchResults(at.search);
    }
    if (object) {
      const only = () => ["Only where it has ", element("code", {}, image), ". ", panelLink({ object }, "Show all")];
      const title = `${object.split(/[./]/)[0]} ${nameOf(object)}`;
      this.#drawHead(title, [object, image], () => [image !== "" && element("p", {}, ...only())]);
      return copiesOfObject({ object, image });
    }
    if (this.#subject === "timeline") {
      this.#drawHead("Timeline");
      return timelineList({ policy: "", edge: "" });
    }
    return this.#drawPlace(fleet, at);
  }

  /**
   * A cell, an edge or a policy.
   * @param {Fleet} fleet
   * @param {Address} at
   * @returns {Source}
   */
  #drawPlace(fleet, at) {
    const column = fleet.policies.findIndex(({ id }) => id === at.policy);
    /** @type {Policy | undefined} */
    const policy = fleet.policies[column];
    /** @type {Edge | undefined} */
    const edge = [fleet.open ?? [], fleet.edges].flat().find(({ name }) => name === at.edge);
    const isGone = (at.policy && !policy) || (at.edge && !edge);
    const copies = edge ? copiesOn(fleet, edge, column) : {};
    const isPartial = isOutOfSight(edge?.notes.map((note) => note.word) ?? []);

    const tabs = at.edge ? ["problems", "objects", "timeline"] : ["problems", "timeline"];
    if (!isGone && !this.#firstTab) {
      const { word } = edge ? statesOf(copies.tally ?? {})[0] : stateOfPolicy(/** @type {Policy} */ (policy));
      const isWell = ["Ready", "Pending", "Empty"].includes(word) && !isPartial && (policy || !edge?.leftovers);
      this.#firstTab = tabs[isWell ? 1 : 0];
    }
    const tab = tabs.includes(at.tab) ? at.tab : this.#firstTab || tabs[0];

    const title = [policy?.name ?? nameOf(at.policy), at.edge].filter(Boolean).join(" on ");
    const facts = () => {
      if (isGone) {
        return [element("p", {}, "It is not in the fleet.")];
      }
      return edge ? edgeFacts(edge, copies) : policyFacts(/** @type {Policy} */ (policy));
    };
    this.#drawHead(title, [isGone, edge ?? policy, copies], facts, tabs, tab);

    const query = { policy: at.policy, edge: at.edge };
    if (tab === "problems") {
      return problemList(query, isPartial);
    }
    return tab === "objects" ? copiesOnEdge(query) : timelineList(query);
  }
}
