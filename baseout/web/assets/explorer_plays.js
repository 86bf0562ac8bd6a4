"use strict";
// The plays that can come next, and the spots to which they lead. tabulation/plays.py names them.

const PLAY = {
  homeRun: "Home run",
  walk: "Walk",
  strikeout: "Strikeout",
  sacrifice: "Sacrifice bunt",
  steal: "Steal",
  caught: "Caught stealing",
  wildPitch: "Wild pitch",
};

/** The names of the plays that a side can ever make. */
function playNames(game, side) {
  const { plays, players } = game.offenses[side];
  const canBeMade = (name, place) =>
    range(LIVE).some(
      (state) =>
        plays[state]?.name.includes(place) ||
        plainPlay(game, state, players[0].options[state], name),
    );
  return (game.offenses[side].playNames ??= game.play_names.filter(canBeMade));
}

/** A play that any game can have, for when the tables give it no chance. */
function plainPlay(game, state, options, name) {
  const bunt = options.find(({ runner, failure }) => failure && runner === null);
  const steal = options.find(({ runner }) => runner !== null);
  const likeliest = ({ moves, chance }) => moves[chance.indexOf(Math.max(...chance))];
  const [move, ...out] =
    {
      [PLAY.walk]: [plainMove(game, "walk", state)],
      [PLAY.strikeout]: [plainMove(game, "strikeout", state), BATTER],
      [PLAY.sacrifice]: bunt && [likeliest(bunt.success), BATTER],
      [PLAY.steal]: steal && [likeliest(steal.success)],
      [PLAY.caught]: steal && [likeliest(steal.failure), occupied(state)[steal.runner] + 1],
    }[name] ?? [];
  return move && { moves: [move], chance: [1], ways: [[[1, out]]] };
}

function plainMove(game, event, state) {
  const next = game.count.plain[event][state];
  return [next, accounted(state) + 1 - accounted(next), 1];
}

/**
 * A play's `chance` of coming next, the mean `winChance` after it and its `outcomes`, or undefined
 * if it cannot be made now.
 */
function nextPlay(lookup, name) {
  const { game, spot } = lookup;
  const own = lookup.playsNamed(name);
  const found = own.moves.length ? own : plainPlay(game, spot.state, optionsAt(game, spot), name);
  if (!found) return undefined;
  const moves = found.moves.map((move) => atCount(lookup, move, name === PLAY.wildPitch));
  const outcomes = { moves, chance: normalised(found.chance), ways: found.ways };
  return {
    name,
    chance: sum(own.chance),
    winChance: mean(outcomes, (move) => lookup.winChance(move)),
    outcomes,
  };
}

/** A running play leaves the count alone, or comes on a ball, and then ball four is a walk. */
function atCount({ game, spot, runsToCap }, [state, runs, batted], onBall) {
  if (batted || state >= LIVE || runs >= runsToCap) return [state, runs, batted];
  const count = onBall ? countAfter(game, spot, "called_ball") : spot.count;
  if (count >= 0) return [state, runs, 0, count];
  const [walked, forcedIn] = plainMove(game, "walk", state);
  return [walked, runs + forcedIn, 1];
}

/** The count after a pitch, which is negative for ball four or strike three. */
const countAfter = (game, spot, call) => game.count.next_count[spot.count][game.count.calls[call]];

/**
 * Each `spot` to which a play can lead, with its `chance`, the likeliest result first. A result that
 * can leave different runners on base is listed once for each way, with the places put `out`.
 */
function resultsOf(game, spot, { name, outcomes: { moves, chance, ways } }) {
  const every = moves.flatMap((move, k) =>
    ways[k].map(([share, out]) => ({
      spot: afterMove(game, spot, name, move, out),
      chance: chance[k] * share,
      out,
    })),
  );
  const results = merged(every, (next) => ({ ...next, runners: null }));
  return results.flatMap((result) => {
    const byRunners = merged(result.parts, ({ runners }) => runners);
    const told = byRunners.length > 1 && hasNames(game, spot.half);
    return told ? byRunners : { spot: byRunners[0].spot, chance: result.chance, out: [] };
  });
}

/** The `parts` whose spots are alike, added up. The likeliest come first. */
function merged(every, likeness) {
  const alike = Map.groupBy(every, ({ spot }) => JSON.stringify(likeness(spot)));
  const total = (parts) => ({ ...parts[0], parts, chance: sum(parts.map(({ chance }) => chance)) });
  return [...alike.values()].map(total).sort((one, other) => other.chance - one.chance);
}

function afterMove(game, spot, name, move, out) {
  const [state, runs, batted, count = 0] = move;
  const up = spot.up.with(spot.half, (spot.up[spot.half] + batted) % turnsOf(game, spot.half));
  const runners = runnersAfter(game, spot, move, out);
  const next = { ...spot, state, count, up, displaced: NOBODY_DISPLACED, runners };
  return afterRuns(game, next, runs, name === PLAY.homeRun);
}
