"use strict";
// The grids of run expectancy, counts and win probability. Each cell is a button that goes to its spot.

const LEADS_EACH_WAY = 5;
// By the number of runners, as the grid is usually printed.
const BASES_IN_ORDER = [0, 1, 2, 4, 3, 5, 6, 7];

/** Only one cell of a grid is a tab stop; the arrow keys reach the rest. */
function cell(id, change, text, label, css, current, tabStop = current) {
  return element(
    "button",
    {
      id,
      css,
      ariaLabel: `${label}: ${text}`,
      ariaCurrent: current,
      tabIndex: tabStop ? 0 : -1,
      onclick: () => go(change),
    },
    text,
  );
}

/** A cell's label, with any batters who are up there and are not now. */
function withNewBatters(label, game, now, next) {
  const batters = newBatters(game, now, next);
  return batters ? `${label}, with ${batters}` : label;
}

function drawExpectancy({ game: shown, spot }, games) {
  const states = BASES_IN_ORDER.map((bases) => range(3).map((outs) => stateOf(outs, bases)));
  const askedAt = (game, state) => inGame(game, { ...spot, state });
  const spotAt = (game, state) => withBattersDue(game, askedAt(game, state));
  const expectedRuns = (game, state) =>
    whyImpossible(game, spotAt(game, state))
      ? NaN
      : new SpotLookup(game, spotAt(game, state)).runs.expected;
  const live = games.filter((game) => !whyImpossible(game, spotAt(game, spot.state)));
  const most = Math.max(
    ...live.flatMap((game) => states.flat().map((state) => expectedRuns(game, state) || 0)),
  );
  let othersBat = false;
  const grid = (game) => {
    const stateCell = (state) => {
      const [runs, next] = [expectedRuns(game, state), spotAt(game, state)];
      if (Number.isNaN(runs)) return "";
      const id = `expectancy-${games.indexOf(game) + 1}-${state}`;
      const css = { colour: "var(--blue)", strength: runs / most || 0 };
      const here = state === spot.state;
      const [change, text] = [{ game, spot: askedAt(game, state) }, runs.toFixed(2)];
      const label = withNewBatters(stateInWords(next), game, spot, next);
      othersBat ||= Boolean(newBatters(game, spot, next));
      return cell(id, change, text, label, css, here && game === shown, here);
    };
    return element(
      "table",
      { className: "cells" },
      element("caption", { hidden: games.length === 1 }, game.label),
      ...tableOf(
        ["Bases", "0 out", "1 out", "2 out"],
        states.map((row) => [basesIcon(row[0]), ...row.map(stateCell)]),
      ),
    );
  };
  fill("expectancy", ...live.map(grid));
  byId("expectancy-batters").hidden = !othersBat;
}

function drawCounts(lookup) {
  const { spot } = lookup;
  const chances = range(COUNTS).map((count) => lookup.winChance([spot.state, 0, 0, count]));
  const gains = chances.map((chance) => chance - chances[0]);
  const widest = Math.max(...gains.map(Math.abs), lookup.game.equal_within);
  const countCell = (count) => {
    const [next, gainer] = [
      { ...spot, count },
      SIDES[gains[count] > 0 ? spot.half : 1 - spot.half],
    ];
    const css = { colour: `var(--${gainer})`, strength: Math.abs(gains[count]) / widest };
    const [text, current] = [percent(chances[count]), count === spot.count];
    return cell(`count-${count}`, { spot: next }, text, countInWords(next), css, current);
  };
  const rows = range(4).map((balls) => [
    plural(balls, "ball"),
    ...range(3).map((strikes) => countCell(countOf(balls, strikes))),
  ]);
  fill("counts", ...tableOf(["", ...range(3).map((n) => plural(n, "strike"))], rows));
  fill("counts-side", battingSideInWords(lookup));
}

function drawMap({ game, spot }) {
  const lead = homeLead(spot);
  const middle = lead - clamp(lead, 1 - LEADS_EACH_WAY, LEADS_EACH_WAY - 1);
  const leads = Array.from(
    { length: 2 * LEADS_EACH_WAY + 1 },
    (_, k) => middle + k - LEADS_EACH_WAY,
  );
  let othersBat = false;
  const leadCell = (moved, to) => {
    // Under a cap, an earlier half-inning may have no room for the runs that both sides have now.
    const past = 2 * moved.inning + moved.half < 2 * spot.inning + spot.half;
    const fewer = past && hasCap(game) ? 0 : Math.min(...spot.score);
    const score = [fewer + Math.max(-to, 0), fewer + Math.max(to, 0)];
    const asked = withPossibleRuns(game, { ...moved, score });
    const next = withBattersDue(game, asked);
    if (whyRefused(game, spot, next)) return "";
    othersBat ||= Boolean(newBatters(game, spot, next));
    const { home, away } = new SpotLookup(game, next).chances();
    const css = {
      colour: `var(--${home > away ? "home" : "away"})`,
      strength: Math.abs(home - away),
    };
    const label = `${inningInWords(next)}, away ${next.score[AWAY]}, home ${next.score[HOME]}`;
    const current = sameHalf(next, spot) && to === lead;
    return cell(
      `map-${next.inning}-${next.half}-${to}`,
      { spot: asked },
      (home * 100).toFixed(0),
      withNewBatters(label, game, spot, next),
      css,
      current,
    );
  };
  // Of the extra innings, only the first and the one under way.
  const innings = game.halves
    .map((_, k) => k + 1)
    .filter((n) => n <= game.innings + 1 || n === spot.inning);
  const rows = innings.flatMap((inning) =>
    [AWAY, HOME].map((half) => {
      const moved = movedTo(game, spot, inning, half);
      const name = element(
        "span",
        { role: "img", ariaLabel: inningInWords(moved) },
        `${"▲▼"[half]}${inning}`,
      );
      return [name, ...leads.map((to) => leadCell(moved, to))];
    }),
  );
  fill("map", ...tableOf(["", ...leads.map((to) => (to ? points(to / 100, 0) : "tied"))], rows));
  fill("map-state", withCount(stateInWords(spot), spot));
  const changed = (inning) => movedTo(game, spot, inning, AWAY).state !== spot.state;
  byId("map-openings").hidden = !innings.some(changed);
  byId("map-batters").hidden = !othersBat;
}
