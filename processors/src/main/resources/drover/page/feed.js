// Fetches the fleet and the panel's lists from Drover. URLs are relative, so the page works under any path prefix.

/**
 * @typedef {Record<string, number>} Tally how many copies are in each state
 * @typedef {{time: number, isExact: boolean}} Since a Unix time in ms. If not exact, the state may have begun earlier
 * @typedef {{word: string, message: string, commands: string[]}} Note
 * @typedef {{type: string, isTrue: boolean, reason: string, message: string, since: number}} Condition
 * @typedef {{edges: number, updated: number, passed: number, failed: number}} Wave
 * @typedef {{reason: string, wave: number, message: string, until?: number}} Wait until is a Unix time in ms
 * @typedef {{from: number, to: number, isAutomatic: boolean}} Undo
 * @typedef {{revision: number, waves: Wave[], failed: string[], failedCount: number, waiting?: Wait,
 *   undo?: Undo, since?: Since, commands: string[]}} Rollout
 * @typedef {{items: any[], offset: number, total: number, counted?: number}} ListPage
 * @typedef {{edge: string, object: string, reason: string, message: string, since?: Since, commands: string[]}} Problem
 * @typedef {{edge: string, object: string, id: string, state: string, since?: Since, revision: number,
 *   generation: number, images: {applied: string[], awaited: string[]}}} Copy
 * @typedef {{image: string, applied: number, awaited: number}} ImageUse
 * @typedef {{id: string, object: string, states: Tally, images: ImageUse[], imageCount: number}} Found
 * @typedef {{first: string[], total: number}} Names
 * @typedef {{type: string, detail: string, first: Since, last: number, policies: string[], objects: Names,
 *   edges: Names, message: string}} TimelineEvent
 * @typedef {object} Edge
 * @property {string} name
 * @property {string} version
 * @property {Record<string, string>} labels
 * @property {Note[]} notes
 * @property {number} leftovers
 * @property {number[]} cells for each policy, an index into the tallies, or -1 if it has not chosen the edge
 * @property {Record<number, Since>} cellsSince for each cell that is not ready, by the index of its policy
 * @property {Record<string, Since>} since for each note, by its word, and for "Connected" and "Leftover"
 * @typedef {object} Policy
 * @property {string} id
 * @property {string} kind
 * @property {string} name
 * @property {boolean} isSuspended
 * @property {Since} [suspendedSince]
 * @property {Condition[]} conditions
 * @property {Rollout} [rollout]
 * @typedef {object} Listing the totals of a large fleet, of which Drover sends only some edges
 * @property {number} edges
 * @property {number} matching how many edges pass the filter
 * @property {number} offset how many of those come before the ones that were sent
 * @property {Tally} states how many edges are in each state, of those that match the filter's text
 * @property {Tally} copies
 * @typedef {object} Fleet
 * @property {Listing} [listing]
 * @property {"STARTING" | "LIVE" | "STANDBY" | "HUB_LOST"} standing
 * @property {string} detail
 * @property {Edge[]} edges
 * @property {Edge} [open] the edge whose panel is open, with the times of its ready cells too
 * @property {Policy[]} policies
 * @property {Tally[]} tallies
 * @typedef {{isConnected: boolean, countedAt: number}} Contact
 */

const INTERVAL_MS = 1000;
const PATIENCE_MS = 4000;
const TIMEOUT_MS = 20000;

let clockOffset = 0;

/** The Unix time in ms by Drover's clock, which decides when a soak ends and a window opens. */
export function droverTime() {
  return Date.now() + clockOffset;
}

/**
 * @param {string} address
 * @param {Record<string, string>} headers
 */
async function ask(address, headers = {}) {
  const response = await fetch(address, { headers, cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok && response.status !== 304) {
    throw new Error(`Drover answered ${response.status}`);
  }
  return response;
}

/**
 * @param {string} path
 * @param {Record<string, string>} query
 * @returns {Promise<ListPage>}
 */
export async function fetchList(path, query) {
  const response = await ask(`${path}?${new URLSearchParams(query)}`);
  return response.json();
}

/**
 * Polls the fleet while the page is visible. The connection's state is reported on a timer, since a request can hang.
 * @param {(fleet: Fleet) => void} onFleet called after each change
 * @param {(contact: Contact) => void} onContact called every second
 * @param {() => string} query what to ask for; empty for all that Drover sends by default
 * @returns {() => void} polls at once, unless a request is under way
 */
export function follow(onFleet, onContact, query) {
  let tag = "";
  let askedAt = 0;
  let countedAt = 0;
  let hasFailed = false;
  let isAsking = false;

  // The connection counts as lost only if a request fails or hangs. A hidden page sends no requests.
  const isOverdue = () => isAsking && Date.now() - askedAt >= PATIENCE_MS;
  const tell = () => onContact({ isConnected: !hasFailed && !isOverdue(), countedAt });

  async function poll() {
    isAsking = true;
    askedAt = Date.now();
    try {
      const response = await ask(query() ? `fleet.json?${query()}` : "fleet.json", tag ? { "If-None-Match": tag } : {});
      clockOffset = Number(response.headers.get("Drover-Time") ?? Date.now()) - Date.now();
      if (response.ok) {
        onFleet(await response.json());
        tag = response.headers.get("ETag") ?? "";
      }
      countedAt = Date.now() - 1000 * Number(response.headers.get("Age"));
      hasFailed = false;
    } catch (cause) {
      console.warn(cause);
      hasFailed = true;
    }
    isAsking = false;
    tell();
  }

  function tick() {
    tell();
    if (!isAsking && !document.hidden) {
      void poll();
    }
  }

  setInterval(tick, INTERVAL_MS);
  document.addEventListener("visibilitychange", tick);
  tick();
  return tick;
}
