// Shows the commands that look further into a problem. The page never runs one.

import { button, element, say } from "./dom.js";

const CONFIRMATION_MS = 1500;

/**
 * A page that is served without TLS, and not from localhost, has no clipboard. The text is then only selected.
 * @param {HTMLElement} code
 * @param {HTMLElement} control
 */
async function copy(code, control) {
  getSelection()?.selectAllChildren(code);
  const isCopied = await navigator.clipboard?.writeText(code.textContent ?? "").then(() => true, () => false);
  say(control, isCopied ? "Copied" : "Selected");
  setTimeout(() => say(control, "Copy"), CONFIRMATION_MS);
}

/**
 * @param {string[]} commands
 * @param {string} owner tells the buttons from those of the same command elsewhere in a list
 */
export function commandList(commands, owner = "") {
  const lines = commands.map((command) => {
    // A browser would otherwise break a line inside "--edge".
    const words = command.split(/( )/).map((word) => (word === " " ? word : element("span", {}, word)));
    const code = element("code", {}, ...words);
    const attributes = { "data-key": `${owner} ${command}`, "aria-label": `Copy ${command}` };
    const control = button(attributes, () => copy(code, control), "Copy");
    return element("div", { class: "command" }, code, control);
  });
  return element("div", { class: "commands" }, ...lines);
}
