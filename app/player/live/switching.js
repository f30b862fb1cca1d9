// When the server switches pages, Streamlit adds two history entries: the new query on the old
// path, and then on the new one. Back would lead to the first, which nobody has seen, and lose the
// run or the labelling session that was left. So the second takes its place.

/** The two entries come within this many milliseconds, even from a busy server. */
const TOGETHER = 5000;

const push = history.pushState.bind(history);
let last = { href: "", time: 0 };

history.pushState = (state, unused, url) => {
  const next = new URL(url ?? location.href, location.href);
  const moves = next.pathname !== location.pathname;
  const halfway = last.href === location.href && performance.now() - last.time < TOGETHER;
  if (moves && halfway && next.search === location.search) history.replaceState(state, unused, url);
  else push(state, unused, url);
  last = { href: moves ? "" : next.href, time: performance.now() };
};
