"use strict";
// Who is at the plate and on the bases.
//
// A player is a place in his side's `players`: the lineup, then the bench. A spot's `runners` has one
// for each base, or null where nobody is known. Where a side's batters are all alike, the turns at
// bat are numbered instead, so that one runner can still be told from the next.

const BATTER = 0; // his place, as in model/runners.py; a runner's is his base, from 1

const hasLineup = (game, side) => game.offenses[side].slots > 1;
const hasNames = (game, side) => hasLineup(game, side) && Boolean(playerOf(game, side, 0).name);
const turnsOf = (game, side) =>
  hasLineup(game, side) ? game.offenses[side].slots : game.most_slots;

function playerOf(game, side, player) {
  return game.offenses[side].players[hasLineup(game, side) ? player : 0];
}

/** A player's name with his jersey number, or nothing if he has none. */
function nameOf(game, side, player) {
  const { name, jersey } = playerOf(game, side, player);
  return jersey ? `${name} #${jersey}` : name;
}

/** The same, with his place in the order. */
function listedName(game, side, player) {
  const name = nameOf(game, side, player);
  if (player >= game.offenses[side].slots) return `${name} (bench)`;
  return name ? `${player + 1}. ${name}` : `Slot ${player + 1}`;
}

/**
 * The runner on each base, or null if it is empty. One who is not known is taken to be a runner
 * whose own base has been cleared by a tap, or else one of the batters before, as in `decide`.
 */
function runnersOf(game, spot) {
  const [bases, turns] = [occupied(spot.state), turnsOf(game, spot.half)];
  const lifted = spot.runners.filter((runner, base) => runner !== null && !bases.includes(base));
  const before = range(6).map((k) => (spot.up[spot.half] + 6 * turns - 1 - k) % turns);
  const guesses = [...lifted, ...before.filter((each) => !spot.runners.includes(each)), ...before];
  return spot.runners.map((runner, base) =>
    bases.includes(base) ? (runner ?? guesses.shift()) : null,
  );
}

/** Whether the runners are the batters before, as the tables take them to be. */
function hasUsualRunners(game, spot) {
  const usual = runnersOf(game, { ...spot, runners: UNKNOWN_RUNNERS });
  return runnersOf(game, spot).every((runner, base) => runner === usual[base]);
}

/** The spot with a player on a base. If he was on another, the two runners change places. */
function withRunner(game, spot, base, player) {
  const runners = runnersOf(game, spot);
  const swapped = runners.map((runner) => (runner === player ? runners[base] : runner));
  return { ...spot, runners: swapped.with(base, player) };
}

/** The spot with another batter due, who is then no longer on base. */
function withBatter(spot, side, player) {
  const runners = spot.runners.map((each) => (side === spot.half && each === player ? null : each));
  const displaced = spot.displaced.with(side, null);
  return { ...spot, runners, up: spot.up.with(side, player), displaced };
}

/** Each bunt, steal and walk that can be ordered, as it is for the `player` who bats or runs. */
function optionsAt(game, spot) {
  const [batter, runners] = [spot.up[spot.half], runnersOf(game, spot)];
  const optionsOf = (player) => playerOf(game, spot.half, player).options[spot.state];
  return optionsOf(batter).map(({ runner }, place) => {
    const player = runner === null ? batter : runners[occupied(spot.state)[runner]];
    return { ...optionsOf(player)[place], player };
  });
}

/** The batter and the runners, by their places. */
const byPlace = (game, spot) => [spot.up[spot.half], ...runnersOf(game, spot)];

/** The runners after a move on which those at the places `out` are put out. None passes another. */
function runnersAfter(game, spot, [state, , batted], out) {
  if (state >= LIVE) return UNKNOWN_RUNNERS;
  const takesPart = (player, place) => player !== null && (batted || place !== BATTER);
  const safe = byPlace(game, spot).filter(
    (each, place) => takesPart(each, place) && !out.includes(place),
  );
  return range(3).map((base) => safe[occupied(state).indexOf(base)] ?? null);
}
