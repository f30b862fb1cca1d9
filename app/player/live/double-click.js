// Once a row has been removed, the next row's button lies under the pointer.

/**
 * Drop the second click of a double click on a button whose key starts with "remove-".
 * @param {AbortSignal} signal
 */
export function removeOncePerDoubleClick(signal) {
  document.addEventListener(
    "click",
    (event) => {
      const { detail, target } = event;
      if (detail > 1 && target instanceof Element && target.closest("[class*=st-key-remove-]")) {
        event.stopPropagation();
      }
    },
    { signal, capture: true },
  );
}
