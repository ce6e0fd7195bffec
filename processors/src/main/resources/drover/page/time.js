// Says when something happened and how long ago that was, in the viewer's time zone and by Drover's clock.

import { element, say } from "./dom.js";
import { droverTime } from "./feed.js";

/** @import {Since} from "./feed.js" */

const CLOCK = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const DAY = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });

/**
 * The largest units of a span of time, as in "9m 58s".
 * @param {number} seconds
 * @param {number} units
 */
export function duration(seconds, units) {
  const parts = [
    `${Math.floor(seconds / 86400)}d`,
    `${Math.floor(seconds / 3600) % 24}h`,
    `${Math.floor(seconds / 60) % 60}m`,
    `${seconds % 60}s`,
  ];
  const first = parts.findIndex((part) => !part.startsWith("0"));
  return first < 0 ? "0s" : parts.slice(first, first + units).join(" ");
}

/** @param {number} time */
export function clock(time) {
  return CLOCK.format(time);
}

/** @param {number} time */
function isToday(time) {
  return new Date(time).toDateString() === new Date(droverTime()).toDateString();
}

/** @param {number} time */
export function day(time) {
  return isToday(time) ? "Today" : DAY.format(time);
}

/**
 * The time of day, with the date unless that is today's.
 * @param {number} time
 */
export function moment(time) {
  return isToday(time) ? clock(time) : `${DAY.format(time)}, ${clock(time)}`;
}

/** @param {Since} since */
export function sinceInWords({ time, isExact }) {
  return `since ${isExact ? "" : "at least "}${moment(time)}`;
}

/** @param {HTMLElement} target */
function sayAge(target) {
  const since = { time: Number(target.dataset.since), isExact: target.dataset.exact === "true" };
  const age = duration(Math.max(0, Math.floor((droverTime() - since.time) / 1000)), 1) + (since.isExact ? "" : "+");
  say(target, target.className === "age" ? age : `${sinceInWords(since)} · ${age}`);
}

/**
 * @param {Since | undefined} since
 * @param {"since" | "age"} form "since 09:12 · 2h", or only "2h". A plus sign means "or longer"
 */
export function timeSince(since, form = "since") {
  if (!since) {
    return undefined;
  }
  const start = new Date(since.time);
  const made = element("time", {
    class: form,
    datetime: start.toISOString(),
    title: `Since ${start.toLocaleString()}${since.isExact ? "" : ", or earlier"}`,
    "data-since": since.time,
    "data-exact": since.isExact,
  });
  sayAge(made);
  return made;
}

/** Updates every age. Nothing is drawn anew as time passes. */
export function updateAges() {
  /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("time[data-since]")).forEach(sayAge);
}

/**
 * When the first of several states began. That is known exactly only if every beginning is.
 * @param {(Since | undefined)[]} times
 * @returns {Since | undefined}
 */
export function earliest(times) {
  const known = times.flatMap((since) => since ?? []);
  const isExact = times.every((since) => since?.isExact);
  return known.length > 0 ? { time: Math.min(...known.map(({ time }) => time)), isExact } : undefined;
}

/**
 * When the last of several states began.
 * @param {(Since | undefined)[]} times
 */
export function latest(times) {
  const known = times.flatMap((since) => since ?? []);
  return known.length === times.length ? known.sort((one, other) => other.time - one.time)[0] : undefined;
}
