"use strict";
// What is on view, and the steps that led to it. Each step is an entry in the browser's history that
// holds all the earlier ones, so Back, Forward, Undo and a reload agree.

const SCROLL_MILLISECONDS = 300;

let games;
// { game, spot, rates }, with the `last` play or the rate that was `slid` if that was the step here.
let view;
let earlier = [];
let scrollTimer;

/** Changes part of the view for a tap, or says why not. */
function go(change, amends = false) {
  const { game, spot: asked } = { ...view, ...change };
  const spot = withBattersDue(game, asked);
  const cause = whyRefused(game, view.spot, spot);
  if (cause) return say(cause);
  step({ ...change, spot }, amends);
  say(dueNote(game, asked, spot));
}

/** A step that `amends` the last takes its place, so that one Undo takes back both. */
function step(change, amends = false) {
  const { game, spot, rates, last } = view;
  const next = { game, spot, rates, last: "rates" in change ? last : undefined, ...change };
  const essence = (each) => JSON.stringify([games.indexOf(each.game), each.spot, each.rates]);
  if (essence(next) === essence(view)) return;
  show(next, amends ? earlier : [...earlier, view]);
  record(amends ? "replaceState" : "pushState");
}

function undo() {
  if (!earlier.length) return say("There is nothing to undo.");
  show(earlier.at(-1), earlier.slice(0, -1));
  record("pushState");
}

function show(next, steps) {
  [view, earlier] = [next, steps];
  say("");
  keepingPlace(draw);
}

function record(method) {
  const views = [...earlier, view].map((each) => ({ ...each, game: games.indexOf(each.game) }));
  history[method]({ edition: edition(), views, scrolled: scrollY }, "", toAddress(view, games));
}

/** Notes how far the page is scrolled, for a reload. The browser would restore it too early. */
function recordScrolling() {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(() => record("replaceState"), SCROLL_MILLISECONDS);
}

/** Tells this page from another that was written to the same file. */
const edition = () => games.map(({ size }) => size).join();

/** Shows the history's current entry. One that this page did not make is a link. */
function followHistory() {
  if (history.state?.edition === edition()) {
    const views = history.state.views.map((each) => ({ ...each, game: games[each.game] }));
    return show(views.pop(), views);
  }
  const { view: linked, notes } = fromAddress(location.hash, games);
  show(linked, view ? [...earlier, view] : []);
  record("replaceState");
  say(notes.join(" "), { stays: true });
}
