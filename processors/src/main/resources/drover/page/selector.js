// Parses the filter of edges: kubectl's label selectors, in any letter case, with spaces or commas between the terms.
// A lone word also matches part of a name, and "key=" matches any value. EdgeSelector.java has the same rules.

/** @typedef {(edge: {name: string, labels: Record<string, string>}) => boolean} Test */

/** A space may follow an operator only if one precedes it, since "region= shop" is two terms. */
const TERM = new RegExp(
  String.raw`[\s,]*(?:!\s*(?<absent>[-\w./]+)|(?<key>[-\w./]+)` +
    String.raw`(?:\s+(?<set>in|notin)\s*\((?<values>[-\w.,\s]*)\)` +
    String.raw`|\s*(?<operator>==|!=|=)(?:(?<=\s[=!]=|\s=)\s+)?(?<value>[-\w.]*)` +
    String.raw`|(?!\s+(?:in|notin)(?:[\s,]|$))))(?=[\s,]|$)`,
  "y",
);

/**
 * @param {string} key
 * @param {(value: string) => boolean} accepts
 * @param {boolean} isWanted false for the edges that lack such a label
 * @returns {Test}
 */
function label(key, accepts, isWanted) {
  return ({ labels }) =>
    isWanted === Object.entries(labels).some((each) => each[0].toLowerCase() === key && accepts(each[1].toLowerCase()));
}

/**
 * @param {Record<string, string>} term
 * @returns {Test}
 */
function read({ absent, key, set, values, operator, value }) {
  if (absent) {
    return label(absent, () => true, false);
  }
  if (set) {
    const listed = values.split(",").map((each) => each.trim());
    return label(key, (each) => listed.includes(each), set === "in");
  }
  const has = label(key, (each) => !value || each === value, operator !== "!=");
  return operator ? has : (edge) => edge.name.includes(key) || has(edge);
}

/**
 * A malformed filter matches no edge.
 * @param {string} text
 * @returns {{matches: Test, unread: string}} unread is the text from the first malformed term on
 */
export function parseSelector(text) {
  const lowered = text.toLowerCase();
  /** @type {Test[]} */
  const terms = [];
  let end = 0;
  TERM.lastIndex = 0;
  for (let term = TERM.exec(lowered); term?.groups; term = TERM.exec(lowered)) {
    terms.push(read(term.groups));
    end = TERM.lastIndex;
  }
  const unread = text.slice(end).replace(/^[\s,]+/, "");
  return { matches: (edge) => unread === "" && terms.every((test) => test(edge)), unread };
}
