// Draws a rollout, as a card above the grid and in a policy's panel: its revision, its waves and what it waits for.

import { commandList } from "./commands.js";
import { button, count, draw, element, find, number, say } from "./dom.js";
import { droverTime } from "./feed.js";
import { badge, stateOf, stateOfRollout } from "./states.js";
import { duration, timeSince } from "./time.js";

/** @import {Condition, Policy, Rollout, Wait, Wave} from "./feed.js" */

/** @param {HTMLElement} timer */
function sayTimeLeft(timer) {
  const seconds = Math.ceil((Number(timer.dataset.until) - droverTime()) / 1000);
  if (timer.dataset.reason === "Window") {
    say(timer, seconds > 0 ? `opens in ${duration(seconds, 2)}` : "opens now");
  } else {
    say(timer, seconds > 0 ? `${duration(seconds, 2)} left` : "ends now");
  }
}

/** Updates every countdown. The fleet's data does not change while a rollout waits, so nothing is drawn anew. */
export function countDown() {
  /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("time[data-until]")).forEach(sayTimeLeft);
}

/** @param {Wait | undefined} wait */
function countdown(wait) {
  if (!wait?.until) {
    return undefined;
  }
  const end = new Date(wait.until);
  const timer = element("time", {
    datetime: end.toISOString(),
    title: end.toLocaleString(),
    "data-until": wait.until,
    "data-reason": wait.reason,
  });
  sayTimeLeft(timer);
  return timer;
}

/**
 * @param {Rollout} rollout
 * @param {"since" | "age"} form
 */
function badges(rollout, form) {
  const failed = { ...stateOf("Failed"), label: `${count(rollout.failedCount, "edge")} failed` };
  return element(
    "span",
    { class: "badges" },
    badge(stateOfRollout(rollout)),
    countdown(rollout.waiting) ?? timeSince(rollout.since, form),
    rollout.failedCount > 0 && badge(failed),
  );
}

/** @param {Rollout} rollout */
function headline({ revision, waves, waiting, undo }) {
  if (undo) {
    const cause = undo.isAutomatic ? "missed its deadline" : "was undone";
    return `Revision ${undo.from} ${cause} · every edge is sent revision ${undo.to}`;
  }
  const edges = waves.reduce((sum, wave) => sum + wave.edges, 0);
  const updated = waves.reduce((sum, wave) => sum + wave.updated, 0);
  const parts = [
    revision > 0 ? `Revision ${revision}` : "No revision yet",
    waiting && `wave ${waiting.wave} of ${waves.length}`,
    waves.length > 0 && `${number(updated)} of ${count(edges, "edge")} updated`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * How many edges have the change, and have neither passed nor failed with it.
 * @param {Wave} wave
 */
function underWay({ updated, passed, failed }) {
  return Math.max(0, updated - passed - failed);
}

/** @param {Wave} wave */
function waveInWords(wave) {
  const parts = [
    wave.edges > 0 ? `${number(wave.passed)} of ${number(wave.edges)} passed` : "no edge",
    underWay(wave) > 0 && `${number(underWay(wave))} under way`,
    wave.failed > 0 && `${number(wave.failed)} failed`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** @param {Wave} wave */
function bar(wave) {
  const shares = Object.entries({ good: wave.passed, busy: underWay(wave), bad: wave.failed });
  const segments = shares
    .filter(([, edges]) => edges > 0)
    .map(([tone, edges]) => {
      const segment = element("span", { class: tone });
      segment.style.width = `${(100 * edges) / wave.edges}%`; // The content policy forbids a style attribute.
      return segment;
    });
  return element("span", { class: "bar", "aria-hidden": true }, ...segments);
}

/**
 * An undo goes past the waves, so it shows none.
 * @param {Rollout} rollout
 * @param {(wave: Wave, name: string) => string} caption
 */
function waveBars({ waves, waiting, undo }, caption) {
  const bars = waves.map((wave, index) => {
    const name = `Wave ${index + 1}`;
    const attributes = { title: `${name}: ${waveInWords(wave)}`, "aria-current": waiting?.wave === index + 1 };
    return element("span", attributes, bar(wave), element("small", {}, caption(wave, name)));
  });
  return !undo && element("span", { class: "waves" }, ...bars);
}

/**
 * @param {Rollout} rollout
 * @param {Condition[]} conditions
 */
export function rolloutDetails(rollout, conditions) {
  const unnamed = rollout.failedCount - rollout.failed.length;
  const more = unnamed > 0 ? ` and ${number(unnamed)} more` : "";
  const messages = [
    rollout.waiting?.message,
    conditions.find(({ type }) => type === "RolledBack")?.message,
    rollout.failedCount > 0 && `Missed the deadline: ${rollout.failed.join(", ")}${more}`,
  ];
  return element(
    "div",
    { class: "rollout" },
    badges(rollout, "since"),
    element("span", {}, headline(rollout)),
    waveBars(rollout, (wave, name) => `${name}: ${waveInWords(wave)}`),
    ...messages.flatMap((message) => (message ? [element("p", {}, message)] : [])),
    commandList(rollout.commands),
  );
}

/**
 * Draws a card for each rollout that waits, has failed edges or is rolled back.
 * @param {Policy[]} policies
 * @param {(id: string) => void} open
 */
export function drawRollouts(policies, open) {
  const notable = policies.flatMap(({ id, name, rollout }) =>
    rollout && (rollout.waiting || rollout.undo || rollout.failedCount > 0) ? [{ id, name, rollout }] : [],
  );
  draw(find("#rollouts"), notable, ({ id, name, rollout }) =>
    button(
      { class: "rollout", "data-key": id },
      () => open(id),
      element("span", { class: "title" }, element("strong", {}, name), badges(rollout, "age")),
      element("span", {}, headline(rollout)),
      waveBars(rollout, (wave) => `${number(wave.passed)}/${number(wave.edges)} passed`),
      rollout.waiting && element("small", { title: rollout.waiting.message }, rollout.waiting.message),
    ),
  );
}
