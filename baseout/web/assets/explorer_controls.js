"use strict";
// The scoreboard, the diamond, and who is batting and running.

const GAME_OVER =
  "The game is over. Undo takes back its last play, and First pitch starts another.";

/** The spot that each button leads to, by the button's id, apart from those that score a run. */
function destinations(game, spot) {
  const toHalf = (inning, half) => withPossibleRuns(game, movedTo(game, spot, inning, half));
  const toInning = (inning) => {
    const [same, top] = [toHalf(inning, spot.half), toHalf(inning, AWAY)];
    const isPossible = (next) => !whyImpossible(game, withBattersDue(game, next));
    return !isPossible(same) && isPossible(top) ? top : same;
  };
  const withRuns = (side, runs, inningRuns = spot.inningRuns) => {
    return { ...spot, score: spot.score.with(side, spot.score[side] + runs), inningRuns };
  };
  const [batting, fielding, lastRunOff] = [spot.half, 1 - spot.half, spot.inningRuns - 1];
  const found = {
    "inning-less": toInning(spot.inning - 1),
    "inning-more": toInning(spot.inning + 1),
    [`${SIDES[batting]}-score-less`]: withPossibleRuns(game, withRuns(batting, -1, lastRunOff)),
    [`${SIDES[fielding]}-score-less`]: withPossibleRuns(game, withRuns(fielding, -1)),
    [`${SIDES[fielding]}-score-more`]: withPossibleRuns(game, withRuns(fielding, 1)),
    "inning-runs-less": withRuns(batting, -1, lastRunOff),
    "earlier-runs-less": withRuns(batting, -1),
    "earlier-runs-more": withRuns(batting, 1),
  };
  HALVES.forEach((name, half) => (found[`half-${name}`] = toHalf(spot.inning, half)));
  for (const k of range(3)) {
    found[`outs-${k}`] = { ...spot, state: stateOf(k, basesOf(spot.state)) };
    found[`base-${k + 1}`] = { ...spot, state: spot.state ^ (1 << k) };
    found[`strikes-${k}`] = { ...spot, count: countOf(ballsOf(spot.count), k) };
  }
  for (const k of range(4)) {
    found[`balls-${k}`] = { ...spot, count: countOf(k, strikesOf(spot.count)) };
  }
  return found;
}

function drawControls({ game, spot }, games) {
  for (const [id, next] of Object.entries(destinations(game, spot))) {
    const usable = !whyRefused(game, spot, withBattersDue(game, next));
    if (spot.final) setAction(id, sayOver, false);
    else setAction(id, () => go({ spot: next }), usable);
  }
  // A run for the batting side is one of this half-inning, on whichever stepper it is entered.
  for (const id of [`${SIDES[spot.half]}-score-more`, "inning-runs-more"]) {
    if (spot.final) setAction(id, sayOver, false);
    else setAction(id, () => advance(spot, afterRuns(game, spot, 1)));
  }
  const press = (id, pressed) => (byId(id).ariaPressed = pressed && !spot.final);
  HALVES.forEach((name, half) => (byId(`half-${name}`).ariaPressed = half === spot.half));
  for (const k of range(3)) {
    press(`outs-${k}`, k === outsOf(spot.state));
    press(`base-${k + 1}`, occupied(spot.state).includes(k));
    press(`strikes-${k}`, k === strikesOf(spot.count));
  }
  for (const k of range(4)) press(`balls-${k}`, k === ballsOf(spot.count));
  fill("inning", ordinal(spot.inning));
  byId("runs-row").hidden = !game.runs_matter;
  fill("earlier-runs", earlierRuns(spot, spot.half));
  fill("inning-runs", spot.inningRuns);
  fill("runs-side", capitalised(SIDES[spot.half]));
  fill("cap", halfOf(game, spot).capped ? `, cap of ${halfOf(game, spot).cap}` : "");
  SIDES.forEach((_, side) => drawSide(game, spot, side));
  drawGames(game, spot, games);
}

function drawSide(game, spot, side) {
  const name = SIDES[side];
  const { team, slots } = game.offenses[side];
  fill(`${name}-team`, team);
  fill(`${name}-score`, spot.score[side]);
  byId(`${name}-up-row`).hidden = !hasLineup(game, side);
  fill(`${name}-up-role`, side === spot.half && !spot.final ? "at bat" : "due up");
  const choice = (slot) => {
    const disabled = !canBeDue(game, spot, side, slot);
    const why = disabled ? " (cannot be due)" : "";
    return element("option", { disabled }, listedName(game, side, slot) + why);
  };
  fill(`${name}-up`, ...range(slots).map(choice));
  Object.assign(byId(`${name}-up`), {
    disabled: spot.final,
    selectedIndex: spot.up[side],
    onchange: ({ target }) => go({ spot: withBatter(spot, side, target.selectedIndex) }),
  });
}

function drawRunners({ game, spot }) {
  const named = hasNames(game, spot.half);
  const choice = (_, player) =>
    element(
      "option",
      { disabled: player === spot.up[spot.half] },
      listedName(game, spot.half, player),
    );
  runnersOf(game, spot).forEach((runner, base) => {
    const id = `runner-${base + 1}`;
    byId(`${id}-row`).hidden = !named || runner === null;
    fill(id, ...game.offenses[spot.half].players.map(choice));
    Object.assign(byId(id), {
      selectedIndex: runner,
      onchange: ({ target }) => go({ spot: withRunner(game, spot, base, target.selectedIndex) }),
    });
  });
  const known = spot.runners.filter((runner) => runner !== null);
  byId("tracked").hidden = !named || hasUsualRunners(game, spot);
  byId("guessed").hidden = !named || known.length >= occupied(spot.state).length;
}

function drawGames(shown, spot, games) {
  const button = (game, k) =>
    element(
      "button",
      {
        id: `game-${k + 1}`,
        ariaPressed: game === shown,
        ariaDisabled: Boolean(whyImpossible(game, withBattersDue(game, inGame(game, spot)))),
        onclick: () => go({ game, spot: inGame(game, spot) }),
      },
      game.label,
    );
  fill("games", ...games.map(button));
}
