// A control keeps the focus once it has been used, and with it the keys that the player needs.

const SIDEBAR = "[data-testid=stSidebar]";
const PRESSED = "summary, [type=checkbox], button:not([aria-haspopup])";

/**
 * Take the focus from a sidebar control whose choice is made. Tab still goes on from there.
 * @param {AbortSignal} signal
 */
export function freeKeysAfterChoices(signal) {
  const options = { signal, capture: true };
  document.addEventListener(
    "pointerup",
    ({ target }) => {
      if (target instanceof Element) release(target.closest("[role=option]") ? "input" : PRESSED);
    },
    options,
  );
  document.addEventListener("keydown", ({ key }) => key === "Enter" && release("input"), options);
}

/** Once the control has handled the event. @param {string} kinds */
function release(kinds) {
  setTimeout(() => {
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && focused.closest(SIDEBAR) && focused.matches(kinds)) {
      focused.blur();
    }
  });
}
