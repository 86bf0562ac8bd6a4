"use strict";
// A moment of a game, and how it is said in words.
//
// A spot is { inning, half, state, score, up, displaced, inningRuns, count, runners, final }.
// `score`, `up` and `displaced` are [away, home], and `final` marks a game that is over.
// explorer_runners.js explains `runners`, and explorer_due.js `displaced`.
// States and counts are numbered as in model/states.py and model/count.py.

const [AWAY, HOME] = [0, 1];
const [LIVE, STATES, COUNTS] = [24, 28, 12];
const SIDES = ["away", "home"];
const HALVES = ["top", "bottom"];
const BASES = ["first", "second", "third"];
const SIDES_IN_WORDS = ["the visitors", "the home team"];
const BASES_IN_WORDS = [
  "bases empty",
  "runner on 1st",
  "runner on 2nd",
  "1st and 2nd",
  "runner on 3rd",
  "1st and 3rd",
  "2nd and 3rd",
  "bases loaded",
];
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES = { one: "st", two: "nd", few: "rd" };
const UNKNOWN_RUNNERS = [null, null, null];
const NOBODY_DISPLACED = [null, null];

const stateOf = (outs, bases) => outs * 8 + bases;
const outsOf = (state) => state >> 3;
const basesOf = (state) => state & 7;
const occupied = (state) => range(3).filter((base) => state & (1 << base));
const countOf = (balls, strikes) => 3 * balls + strikes;
const ballsOf = (count) => Math.floor(count / 3);
const strikesOf = (count) => count % 3;
const homeLead = (spot) => spot.score[HOME] - spot.score[AWAY];
const battingLead = (spot) => spot.score[spot.half] - spot.score[1 - spot.half];
const sameHalf = (one, other) => one.inning === other.inning && one.half === other.half;

/** The batters of this inning who are out or on base. */
const accounted = (state) =>
  state < LIVE ? outsOf(state) + occupied(state).length : state - LIVE + 3;

function firstPitch(game) {
  return {
    inning: 1,
    half: AWAY,
    state: game.halves[0][AWAY].opening,
    score: [0, 0],
    up: [0, 0],
    displaced: NOBODY_DISPLACED,
    inningRuns: 0,
    count: 0,
    runners: UNKNOWN_RUNNERS,
    final: false,
  };
}

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const ordinal = (number) => number + (SUFFIXES[ORDINALS.select(number)] ?? "th");
const inningInWords = (spot) => `${HALVES[spot.half]} of the ${ordinal(spot.inning)}`;
const stateInWords = ({ state }) => `${outsOf(state)} out, ${BASES_IN_WORDS[basesOf(state)]}`;
const countInWords = ({ count }) => `${ballsOf(count)}-${strikesOf(count)}`;
const withCount = (text, spot) => (spot.count ? `${text}, ${countInWords(spot)} count` : text);
