"use strict";
// The view as the part of a link after its #, in the command line's names.
// Every value ends in a letter or a digit, because chat programs cut off anything else.

const RUNNER_KEYS = BASES.map((base) => `on_${base}`);

/** A value in a link that cannot be understood. */
class LinkError extends Error {}

/** The address leaves out whatever would be assumed without it. */
function toAddress({ game, spot, rates }, games) {
  const assumed = { ...firstPitch(game), state: halfOf(game, spot).opening };
  const usual = { ...fieldsOf(game, assumed), inning_runs: null };
  const fields = Object.entries(fieldsOf(game, spot)).filter(
    ([key, value]) => value !== usual[key],
  );
  const runners = runnersOf(game, spot);
  const named = hasNames(game, spot.half) && !hasUsualRunners(game, spot);
  return `#${new URLSearchParams([
    ...(game === games[0] ? [] : [["game", games.indexOf(game) + 1]]),
    ...fields,
    ...(named ? occupied(spot.state).map((base) => [RUNNER_KEYS[base], runners[base] + 1]) : []),
    ...Object.entries(ratesAt(game, spot, rates)),
  ])}`;
}

function fieldsOf(game, spot) {
  const slot = (side) => (hasLineup(game, side) ? spot.up[side] + 1 : 1);
  return {
    inning: spot.inning,
    half: HALVES[spot.half],
    outs: outsOf(spot.state),
    bases:
      occupied(spot.state)
        .map((base) => base + 1)
        .join("") || "0",
    count: countInWords(spot),
    away_score: spot.score[AWAY],
    home_score: spot.score[HOME],
    away_up: slot(AWAY),
    home_up: slot(HOME),
    inning_runs:
      game.runs_matter && (spot.inningRuns || assumedRuns(game, spot)) ? spot.inningRuns : null,
    final: Number(spot.final),
  };
}

/** The `view` that an address holds, with `notes` on anything in it that could not be used. */
function fromAddress(address, games) {
  const link = new Link(address);
  let game = games[0];
  try {
    game = games[link.whole("game", 1, games.length) - 1];
    const asked = spotIn(link, game);
    const spot = withBattersDue(game, asked);
    const cause = whyImpossible(game, spot);
    if (cause) throw new LinkError(cause);
    const rates = ratesIn(link, game, spot);
    const notes = [dueNote(game, asked, spot), ...link.notes, ...link.unknown()].filter(Boolean);
    return { view: { game, spot, rates }, notes };
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    const note = `That link cannot be followed, so this is the first pitch. ${error.message}`;
    return { view: { game, spot: firstPitch(game), rates: {} }, notes: [note] };
  }
}

function spotIn(link, game) {
  const spot = {
    inning: link.whole("inning", 1, game.halves.length),
    half: link.read("half", AWAY, "top or bottom", (text) => HALVES.indexOf(text)),
    score: SIDES.map((side) => link.whole(`${side}_score`, 0)),
    up: SIDES.map((name, side) => link.whole(`${name}_up`, 1, turnsOf(game, side)) - 1),
    displaced: NOBODY_DISPLACED,
    count: link.read("count", 0, "from 0-0 to 3-2", parsedCount),
    final: Boolean(link.whole("final", 0, 1)),
  };
  spot.inningRuns = runsIn(link, game, spot);
  const { opening } = halfOf(game, spot);
  const bases = link.read("bases", opening, "written as 13, 1_3 or 0", parsedBases);
  spot.state = stateOf(link.whole("outs", 0, 2), bases);
  spot.runners = RUNNER_KEYS.map((key, base) => {
    if (!link.has(key)) return null;
    if (occupied(bases).includes(base)) return link.whole(key, 1) - 1;
    throw new LinkError(`It has ${key}, but ${BASES[base]} base is empty.`);
  });
  return spot;
}

/** As in `wp`, even a link that says 0 has the runs of a lead that cannot have come earlier. */
function runsIn(link, game, spot) {
  if (spot.final) return link.whole("inning_runs", 0);
  if (!link.has("inning_runs")) return assumedRuns(game, spot);
  const ofLead = Math.max(battingLead(spot) - halfOf(game, spot).most_start, 0);
  return link.whole("inning_runs", 0) || ofLead;
}

/** A link's rates are those of whoever would bunt or run in its spot. */
function ratesIn(link, game, spot) {
  const [options, rates] = [optionsAt(game, spot), {}];
  for (const name of game.gambles.filter((each) => link.has(each))) {
    const [text, option] = [link.take(name), options.find((each) => each.name === name)];
    const rate = text ? Number(text) : NaN;
    if (option && rate >= 0 && rate <= 1) rates[rateKey(game, spot, option)] = rate;
    else {
      const why = option ? `a rate goes from 0 to 1, not “${text}”` : "nobody can try that here";
      link.notes.push(`The link's ${name} is left out: ${why}.`);
    }
  }
  return rates;
}

/** Bases as bits, or -1. Older links have `_2_`, and may have lost the end of it. */
function parsedBases(text) {
  const digits = text.match(/[123]/g) ?? [];
  const fits = /^([1_]?[2_]?[3_]?|[123]+|0)$/.test(text) && new Set(digits).size === digits.length;
  return fits ? sum(digits.map((digit) => 1 << (digit - 1))) : -1;
}

function parsedCount(text) {
  const [, balls, strikes] =
    text.replace(/^full( count)?$/, "3-2").match(/^([0-3])\D*([0-2])$/) ?? [];
  return balls ? countOf(Number(balls), Number(strikes)) : -1;
}

/** A link's fields in lower case. Each is taken once, so those that are left are unknown. */
class Link {
  #fields = new URLSearchParams();
  notes = [];

  constructor(address) {
    for (const [key, value] of new URLSearchParams(address.slice(1))) {
      this.#fields.append(
        key.trim().toLowerCase().replaceAll("-", "_"),
        value.trim().toLowerCase(),
      );
    }
  }

  has(key) {
    return this.#fields.has(key);
  }

  take(key) {
    const [text, other] = new Set(this.#fields.getAll(key));
    if (other !== undefined) throw new LinkError(`It gives ${key} twice.`);
    this.#fields.delete(key);
    return text;
  }

  /** `parse` gives a negative number for a text that is not as `wanted`. */
  read(key, usual, wanted, parse) {
    if (!this.has(key)) return usual;
    const text = this.take(key);
    const value = parse(text);
    if (value < 0) throw new LinkError(`Its ${key} must be ${wanted}, not “${text}”.`);
    return value;
  }

  /** A whole number, which is the `least` unless the link gives it. */
  whole(key, least, most = Infinity) {
    const wanted = `a whole number from ${least}${most < Infinity ? ` to ${most}` : ""}`;
    const parse = (text) => (/^\d+$/.test(text) && within(+text, least, most) ? +text : -1);
    return this.read(key, least, wanted, parse);
  }

  unknown() {
    const keys = [...new Set(this.#fields.keys())];
    return keys.map((key) => `The link's “${key}” is left out: this page has no such setting.`);
  }
}
