"use strict";
// The card on which a game is followed: the pitches, the plays, and how the last play ended.

// The call that each button makes, and the play if that ends the plate appearance.
const PITCHES = {
  ball: ["called_ball", PLAY.walk],
  strike: ["called_strike", PLAY.strikeout],
  foul: ["foul"],
};

function drawPlays(lookup) {
  const { game, spot } = lookup;
  const names = playNames(game, spot.half);
  const plays = new Map(names.map((name) => [name, nextPlay(lookup, name)]));
  const now = lookup.winChance();
  const gains = [...plays.values()].map((play) => (play ? play.winChance - now : 0));
  const widest = Math.max(...gains.map(Math.abs), game.equal_within);
  const figures = ({ chance, winChance }, gain) => {
    const gainer = SIDES[gain > 0 ? spot.half : 1 - spot.half];
    const css = { change: gain / widest, colour: `var(--${gainer})` };
    return [
      element("span", { className: "chance" }, chance ? percent(chance) : "–"),
      element("span", { className: "win" }, `win ${percent(winChance)}`),
      element("span", { className: "change", css }, points(gain, 1)),
    ];
  };
  const tile = (name, k) => {
    const play = plays.get(name);
    if (!play) return playTile(game, name, () => say(`${name}: not with ${stateInWords(spot)}.`));
    return playTile(game, name, () => make(spot, play), ...figures(play, gains[k]));
  };
  fill("plays", ...names.map(tile));
  fill("plays-side", battingSideInWords(lookup));
  for (const [id, [call, last]] of Object.entries(PITCHES)) {
    const count = countAfter(game, spot, call);
    const pitch = () =>
      count < 0 ? make(spot, plays.get(last)) : go({ spot: { ...spot, count } });
    setAction(id, pitch);
  }
}

/** Once the game is over the plays stay where they were, so that nothing moves under a finger. */
function drawNoPlays({ game, spot }) {
  fill("plays", ...playNames(game, spot.half).map((name) => playTile(game, name, sayOver)));
  for (const id of Object.keys(PITCHES)) setAction(id, sayOver, false);
}

/** A play without `figures` cannot be made. */
function playTile(game, name, onclick, ...figures) {
  return element(
    "button",
    { id: `play-${game.play_names.indexOf(name)}`, ariaDisabled: !figures.length, onclick },
    element("b", {}, name),
    ...figures,
  );
}

/** Makes a play with its likeliest result, or amends the last play to have another. */
function make(from, play, result = undefined) {
  const last = { from, name: play.name, result: result ?? 0 };
  advance(from, resultsOf(view.game, from, play)[last.result].spot, { last }, result !== undefined);
}

/** Goes on with the game, and says so if the cap has ended a half-inning or the batter is moved. */
function advance(from, asked, change = {}, amends = false) {
  const spot = withBattersDue(view.game, asked);
  const cause = whyImpossible(view.game, spot);
  if (cause) return say(`This page goes no further. ${cause}`);
  step({ spot, ...change }, amends);
  if (spot.final) return;
  const runs = spot.score[from.half] - from.score[from.half];
  say(`${capNote(view.game, from, runs)} ${dueNote(view.game, asked, spot)}`.trim());
}

function drawLastPlay({ game, last }) {
  const play = last && nextPlay(new SpotLookup(game, last.from), last.name);
  const results =
    play &&
    resultsOf(game, last.from, play).map((result) => resultInWords(game, last.from, result));
  fill("last-play", play?.name ?? "none");
  fill("result", ...(results ?? []).map((words) => new Option(words)));
  Object.assign(byId("result"), {
    disabled: !play,
    selectedIndex: last?.result ?? 0,
    onchange: ({ target }) => make(last.from, play, target.selectedIndex),
  });
}

function resultInWords(game, from, { spot, chance, out }) {
  const runs = spot.score[from.half] - from.score[from.half];
  const over = spot.final ? "game over" : !sameHalf(from, spot) && "half-inning over";
  const words = [
    ...(runs ? [`${plural(runs, "run")} in`] : []),
    ...out.map((place) => `${playerOf(game, from.half, byPlace(game, from)[place]).name} out`),
    over || stateInWords(spot),
  ];
  return `${words.join("; ")} (${chance < 0.005 ? "rare" : percent(chance, 0)})`;
}
