// A list that Drover sends a page at a time. It is fetched again and again, but only while it is shown.

import { button, draw, element, number } from "./dom.js";
import { fetchList } from "./feed.js";

/** @import {ListPage} from "./feed.js" */
/**
 * @typedef {object} Source
 * @property {string} path
 * @property {Record<string, string>} query
 * @property {(page: ListPage) => string} title
 * @property {(item: any) => HTMLElement} build
 * @property {(items: any[]) => any[]} [arrange] picks the items to draw, and may add others
 * @property {number} [delay] how many ms to wait before the first request, while someone may still be typing
 */

const REFRESH_MS = 2000;

/** How many items Drover sends at once. */
const PAGE_SIZE = 100;

export class LiveList {
  #root;
  #hasPager;
  /** @type {Source | undefined} */
  #source;
  #offset = 0;
  /** Numbers the requests, so that a late response to an earlier request is dropped. */
  #turn = 0;
  #timer = 0;

  /**
   * @param {HTMLElement} root
   * @param {boolean} hasPager
   */
  constructor(root, hasPager) {
    this.#root = root;
    this.#hasPager = hasPager;
  }

  /** @param {Source | undefined} source undefined stops the requests */
  show(source) {
    const identity = (/** @type {Source | undefined} */ each) => JSON.stringify([each?.path, each?.query]);
    const isSame = identity(source) === identity(this.#source);
    this.#source = source;
    if (isSame) {
      return;
    }
    this.#offset = 0;
    this.#turn++;
    clearTimeout(this.#timer);
    this.#draw([{ title: source ? "Loading…" : "" }]);
    this.#timer = setTimeout(() => this.#refresh(), source?.delay ?? 0);
  }

  async #refresh() {
    const source = this.#source;
    const turn = ++this.#turn;
    clearTimeout(this.#timer);
    if (!source) {
      return;
    }
    if (!document.hidden) {
      const page = await fetchList(source.path, { ...source.query, offset: `${this.#offset}` }).catch(() => undefined);
      if (turn !== this.#turn) {
        return;
      }
      this.#draw(page ? this.#linesOf(page) : [{ title: "Drover cannot answer just now." }]);
    }
    this.#timer = setTimeout(() => this.#refresh(), REFRESH_MS);
  }

  /** @param {ListPage} page */
  #linesOf(page) {
    const { title, arrange } = /** @type {Source} */ (this.#source);
    const { items, offset, total } = page;
    const pager = this.#hasPager && total > items.length ? [{ pager: [offset, offset + items.length, total] }] : [];
    return [{ title: title(page) }, ...pager, ...(arrange?.(items) ?? items).map((item) => ({ item }))];
  }

  /** @param {{title?: string, pager?: number[], item?: unknown}[]} lines */
  #draw(lines) {
    draw(this.#root, lines, ({ title, pager, item }) => {
      if (pager) {
        return this.#pager(pager);
      }
      return item ? /** @type {Source} */ (this.#source).build(item) : element("h3", {}, title);
    });
  }

  /** @param {number[]} range */
  #pager([from, to, total]) {
    // A button that is not disabled outright can keep the focus.
    const turnTo = (/** @type {string} */ label, /** @type {number} */ offset) => {
      const isPastEnd = offset < 0 || offset >= total;
      const turn = () => {
        this.#offset = isPastEnd ? from : offset;
        void this.#refresh();
      };
      return button({ "data-key": label, "aria-disabled": isPastEnd }, turn, label);
    };
    return element(
      "p",
      { class: "pager" },
      element("span", {}, `${number(from + 1)} to ${number(to)} of ${number(total)}`),
      turnTo("Previous", from - PAGE_SIZE),
      turnTo("Next", to),
    );
  }
}
