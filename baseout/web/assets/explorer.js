"use strict";
// Starting the page, and drawing it.

const NOTICE_MILLISECONDS = 5000;

let noticeTimer;

function draw() {
  const { game, spot, rates } = view;
  document.body.classList.toggle("final", spot.final);
  byId("undo").ariaDisabled = !earlier.length;
  drawControls(view, games);
  drawLastPlay(view);
  drawAbout(game);
  if (spot.final) {
    drawFinal(view);
    drawNoPlays(view);
    return;
  }
  const lookup = new SpotLookup(game, spot);
  drawSituation(lookup);
  drawStarters(lookup);
  drawPlays(lookup);
  drawRunners(view);
  drawDecision(lookup, rates);
  drawRuns(lookup);
  drawCounts(lookup);
  drawExpectancy(view, games);
  drawMap(view);
  if (games.length > 1) drawComparison(view, games);
}

/** A notice that `stays` is there until the next step. */
function say(text, { stays = false } = {}) {
  fill("notice", text);
  clearTimeout(noticeTimer);
  if (!stays) noticeTimer = setTimeout(() => fill("notice"), NOTICE_MILLISECONDS);
}

function sayOver() {
  say(GAME_OVER);
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href.replace(/#$/, ""));
    say("The link to this situation is copied.");
  } catch {
    say("Copy the link from the address bar: it keeps this situation.");
  }
}

/** A game whose options have their outcomes in place of the numbers that stood for them. */
function withOutcomes(game) {
  for (const { players, outcomes } of game.offenses) {
    for (const option of players.flatMap(({ options }) => options.flat())) {
      option.success = outcomes[option.success];
      option.failure = outcomes[option.failure] ?? null;
      option.ways = option.ways.map((way) => outcomes[way]);
    }
  }
  return game;
}

async function start() {
  const read = async ({ dataset, textContent }) => ({
    label: dataset.label,
    size: textContent.length,
    ...withOutcomes(await unpack(textContent)),
  });
  games = await Promise.all([...document.querySelectorAll("script[data-label]")].map(read));
  byId("undo").onclick = undo;
  byId("restart").onclick = () => go({ spot: firstPitch(view.game) });
  byId("copy").onclick = copyLink;
  byId("map").onkeydown = byId("counts").onkeydown = byId("expectancy").onkeydown = moveFocus;
  // Safari does not give a tapped button the focus, by which the page keeps its place.
  const focus = ({ target }) => target.closest("button")?.focus({ preventScroll: true });
  addEventListener("click", focus, { capture: true });
  addEventListener("popstate", followHistory);
  addEventListener("scroll", recordScrolling);
  history.scrollRestoration = "manual";
  const scrolled = history.state?.scrolled ?? 0;
  followHistory();
  byId("waiting").remove();
  document.querySelector("main").hidden = false;
  scrollTo(0, scrolled);
}

start();
