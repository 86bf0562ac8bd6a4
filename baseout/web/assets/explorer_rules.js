"use strict";
// What the rules allow, and when they end a half-inning or the game. The limits of each half-inning
// are those of `HalfInningRules` in model/schedule.py, whose leads are the batting side's.

const MOST_FINAL_SCORE = 999;

const halfOf = (game, spot) => game.halves[spot.inning - 1]?.[spot.half];
const allowsTies = (game) => game.halves[0][AWAY].end_values.shape[3] > 1;
const hasCap = (game) => game.halves[0][AWAY].capped;

/** As the schedule's `runs_in`: this half-inning's runs if they are not given. */
const assumedRuns = (game, spot) => Math.max(leastRuns(game, spot), 0);

/** The fewest runs that this half-inning can have had, given the score. It may be negative. */
function leastRuns(game, spot) {
  const [half, lead] = [halfOf(game, spot), battingLead(spot)];
  const beyond = spot.score[spot.half] - half.most_before;
  const allowed = beyond < half.cap && lead - beyond >= half.least_start;
  return Math.max(lead - half.most_start, allowed ? beyond : -Infinity);
}

/** The spot with this half-inning's runs moved to the nearest number that its score allows. */
function withPossibleRuns(game, spot) {
  const half = halfOf(game, spot);
  if (!half) return spot;
  const most = Math.min(battingLead(spot) - half.least_start, spot.score[spot.half], half.cap - 1);
  return { ...spot, inningRuns: Math.max(clamp(spot.inningRuns, leastRuns(game, spot), most), 0) };
}

/** The opposite of the schedule's `is_live`. */
function isOver(game, spot) {
  const [half, lead] = [halfOf(game, spot), battingLead(spot)];
  return lead >= half.wins_at || !within(lead - spot.inningRuns, half.least_start, half.most_start);
}

/** The spot as it stands under another game's rules, which may imply runs in this half-inning. */
function inGame(game, spot) {
  if (spot.final || spot.inningRuns || !halfOf(game, spot)) return spot;
  return { ...spot, inningRuns: assumedRuns(game, spot) };
}

/** Why `baseout wp` would refuse a spot, or the page has no tables for it. Otherwise undefined. */
function whyImpossible(game, spot) {
  const half = halfOf(game, spot);
  if (!half) return `Innings go from 1 to ${game.halves.length}.`;
  const mostScore = spot.final ? MOST_FINAL_SCORE : game.most_score;
  if (!spot.score.every((runs) => within(runs, 0, mostScore))) {
    return `Scores go from 0 to ${mostScore}.`;
  }
  if (!within(spot.inningRuns, 0, spot.score[spot.half])) {
    return "The runs in this half-inning go from 0 to the batting side's score.";
  }
  if (!spot.up.every((slot, side) => within(slot, 0, turnsOf(game, side) - 1))) {
    return "The lineup has no such batter.";
  }
  if (!spot.runners.every((runner) => runner === null || playerOf(game, spot.half, runner))) {
    return "The team has no such runner.";
  }
  if (spot.final ? !ending(game, spot) : isOver(game, spot)) {
    const lead = homeLead(spot);
    const ahead = `${SIDES_IN_WORDS[lead < 0 ? AWAY : HOME]} up by ${Math.abs(lead)}`;
    const runs = spot.inningRuns ? `, with ${spot.inningRuns} of the runs scored in it` : "";
    const when = `with ${lead ? ahead : "the score tied"} in the ${inningInWords(spot)}${runs}`;
    return `The game would ${spot.final ? "not " : ""}be over ${when}.`;
  }
  if (spot.inningRuns > half.cap - (spot.final ? 0 : 1)) {
    return `The half-inning would be over at ${plural(half.cap, "run")}.`;
  }
  if (!game.offenses.every(({ plays }) => plays[spot.state])) {
    return "The model has no plays with those outs and runners.";
  }
  const side = spot.up.findIndex((slot, each) => !canBeDue(game, spot, each, slot));
  if (side >= 0) return `Slot ${spot.up[side] + 1} cannot be due now for ${SIDES_IN_WORDS[side]}.`;
}

/**
 * Why a tap cannot lead from one spot to the next, or undefined if it can. A link may hold more
 * runs than the caps allow, as `baseout wp` may, but no tap adds to them.
 */
function whyRefused(game, from, next) {
  const impossible = whyImpossible(game, next);
  if (impossible || next.final) return impossible;
  const escaped = (side) =>
    runsBeyondCap(game, next, side) > Math.max(runsBeyondCap(game, from, side), 0);
  const side = hasCap(game) ? [AWAY, HOME].find(escaped) : undefined;
  if (side !== undefined) {
    const before = plural(earlierRuns(next, side), "run");
    return (
      `Under the cap of ${game.halves[0][side].cap}, ${SIDES_IN_WORDS[side]} cannot have scored ` +
      `${before} before the ${inningInWords(next)}.`
    );
  }
}

const earlierRuns = (spot, side) => spot.score[side] - (side === spot.half ? spot.inningRuns : 0);

/** How far a side's earlier runs exceed the caps of its finished half-innings. */
function runsBeyondCap(game, spot, side) {
  const finished = game.halves.slice(0, spot.inning - (side < spot.half ? 0 : 1));
  return earlierRuns(spot, side) - sum(finished.map((halves) => halves[side].cap));
}

/** The spot in another half-inning, which starts as the rules say unless outs or runners are set. */
function movedTo(game, spot, inning, half) {
  const next = { ...spot, inning, half, inningRuns: 0 };
  if (sameHalf(spot, next)) return spot;
  const untouched = spot.state === halfOf(game, spot).opening;
  const state = untouched ? halfOf(game, next)?.opening : spot.state;
  const runners = half === spot.half && state === spot.state ? spot.runners : UNKNOWN_RUNNERS;
  return { ...next, state, runners };
}

/**
 * The spot once so many runners have crossed the plate, and any half-inning or game that is then
 * over has ended. No run counts past the cap, nor past the winning one except on a home run.
 */
function afterRuns(game, spot, crossed, homeRun = false) {
  const [half, side] = [halfOf(game, spot), spot.half];
  const toWin = homeRun ? Infinity : half.wins_at - battingLead(spot);
  const runs = Math.min(crossed, half.cap - spot.inningRuns, toWin);
  const score = spot.score.with(side, spot.score[side] + runs);
  const next = { ...spot, score, inningRuns: spot.inningRuns + runs };
  if (next.state < LIVE && next.inningRuns < half.cap && battingLead(next) < half.wins_at) {
    return next;
  }
  const cleared = { ...next, count: 0, runners: UNKNOWN_RUNNERS };
  if (ending(game, next)) return { ...cleared, state: half.opening, final: true };
  const following = { ...cleared, inning: spot.inning + side, half: 1 - side, inningRuns: 0 };
  return { ...following, state: halfOf(game, following)?.opening };
}

/** Why the game is over if its half-inning stops at this spot, or undefined if it goes on. */
function ending(game, spot) {
  const [half, lead, when] = [halfOf(game, spot), battingLead(spot), inningInWords(spot)];
  const innings = plural(spot.inning, "inning");
  if (lead > half.loses_at && lead < half.wins_at) {
    const last = allowsTies(game) && half === game.halves.at(-1)[HOME];
    return last ? `A tie stands after ${innings}.` : undefined;
  }
  if (spot.inning < game.innings) {
    return `The mercy rule ends the game in the ${when}, where a lead of ${-half.loses_at} is enough.`;
  }
  if (lead > 0) return `A walk-off ends the game in the ${when}.`;
  if (spot.half === AWAY) return `The home team leads after the ${when}, and need not bat.`;
  return `The visitors lead after ${innings}.`;
}

/** That the cap has ended a spot's half-inning, if it has when so many more runs are in. */
function capNote(game, spot, runs = 0) {
  const { cap } = halfOf(game, spot);
  if (spot.inningRuns + runs < cap) return "";
  return `The cap of ${plural(cap, "run")} ends the ${inningInWords(spot)}.`;
}
