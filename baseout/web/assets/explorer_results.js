"use strict";
// The bar with the situation and the chances, the runs to come, and what the numbers rest on.

const TIMES = ["his first", "his second", "his third"];
// Where leverage is usually called medium, and high.
const LEVERAGE_WORDS = [
  [2, "high"],
  [0.85, "medium"],
  [0, "low"],
];

const battingSideInWords = ({ game, spot }) =>
  SIDES_IN_WORDS[spot.half] + (allowsTies(game) ? ", with a tie as half," : "");

function drawSituation(lookup) {
  const { game, spot, half } = lookup;
  const inning = `${capitalised(HALVES[spot.half])} ${ordinal(spot.inning)}`;
  fill("where", [inning, spot.score.join("–"), withCount(stateInWords(spot), spot)].join(" · "));
  const batter = hasLineup(game, spot.half) && listedName(game, spot.half, spot.up[spot.half]);
  fill("at-bat", "At bat: ", element("b", {}, batter || SIDES_IN_WORDS[spot.half]));
  const runs = element("b", {}, `${spot.inningRuns} of ${half.cap}`);
  fill("toward-cap", ...(half.capped ? ["Runs toward the cap: ", runs] : []));
  drawChances(game, lookup.chances());
}

function drawFinal({ game, spot }) {
  const [lead, [away, home]] = [homeLead(spot), spot.score];
  fill("where", element("b", {}, `Final: away ${away}, home ${home}`));
  fill("ending", [capNote(game, spot), ending(game, spot)].join(" ").trim());
  drawChances(game, { home: Number(lead > 0), away: Number(lead < 0), tie: Number(!lead) });
}

function drawChances(game, { home, away, tie }) {
  fill("home-win", percent(home));
  fill("away-win", percent(away));
  fill("tie", percent(tie));
  byId("tie-part").hidden = !allowsTies(game);
  setVariables(byId("balance"), { "away-share": away, "tie-share": tie, "home-share": home });
}

function drawRuns({ leverage, runs: { expected, bars } }) {
  fill("leverage", leverage.toFixed(2));
  fill("leverage-word", LEVERAGE_WORDS.find(([least]) => leverage >= least)[1]);
  const tallest = Math.max(...bars);
  fill("expected-runs", expected.toFixed(3));
  fill("p-score", percent(1 - bars[0]));
  fill(
    "distribution",
    ...bars.map((chance, runs) =>
      element(
        "li",
        { css: { height: chance / tallest } },
        element("b", {}, runs === bars.length - 1 ? `${runs}+` : runs),
        element("i", {}),
        element("span", {}, percent(chance)),
      ),
    ),
  );
}

function drawStarters({ game, spot, faced }) {
  const starters = game.offenses.flatMap(({ opposing_starter: starter, slots }, side) => {
    if (!starter) return [];
    const [count, possible] = faced[side];
    const runs = plural(spot.score[side], "run");
    if (count < 0) return `${starter}: out.`;
    if (possible) return `${starter}: in, after ${plural(count, "batter")} and ${runs}.`;
    const time = TIMES[Math.floor(count / slots)] ?? "a late";
    const why = `slot ${spot.up[side] + 1} cannot be due now`;
    return `${starter}: in, on ${time} time through the order, after ${runs} (${why}).`;
  });
  const basis = game.bullpens
    ? "The bullpens pitch throughout."
    : "Starters are assumed to have lasted as most do, and a last digit may be off by one.";
  fill("starters", starters.length ? [basis, ...starters].join(" ") : "");
}

function drawAbout(game) {
  const borrowed = game.count.note ? { count: game.count.note } : {};
  fill(
    "about",
    ...Object.entries({ ...game.about, ...borrowed }).flatMap(([name, text]) => [
      element("dt", {}, capitalised(name.replace("_", " "))),
      element("dd", {}, text),
    ]),
  );
}
