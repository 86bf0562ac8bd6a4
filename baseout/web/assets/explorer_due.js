"use strict";
// Who can be due. The tables lack some batters who cannot, as `_due` in tabulation/starters.py
// explains, so the page never stands on one. It keeps the slot that was `displaced`, and returns to
// it when it can, because a situation that takes several taps may be impossible half-way.

/** The slot itself if the page can have it up, and otherwise the likeliest one that can be due. */
function slotDue(game, spot, side, slot) {
  const [tables, { slots }] = [halfOf(game, spot)?.phases[0].starters, game.offenses[side]];
  if (!tables || spot.final || slot >= slots) return slot;
  const [due, state] = side === spot.half ? [tables.due, spot.state] : [tables.other_due, 0];
  return (slot + (due.get(spot.score[side], slot, state) ?? 0)) % slots;
}

const canBeDue = (game, spot, side, slot) => slotDue(game, spot, side, slot) === slot;

/** The spot with a batter who can be due on each side. */
function withBattersDue(game, spot) {
  return [AWAY, HOME].reduce((next, side) => {
    const own = spot.displaced[side];
    const meant = own !== null && own < turnsOf(game, side) ? own : spot.up[side];
    const slot = slotDue(game, spot, side, meant);
    const displaced = next.displaced.with(side, slot === meant ? null : meant);
    return { ...(slot === spot.up[side] ? next : withBatter(next, side, slot)), displaced };
  }, spot);
}

/** The batters who are up in one spot and not in an earlier one, or nothing if there are none. */
function newBatters(game, before, spot) {
  const sides = [AWAY, HOME].filter((side) => spot.up[side] !== before.up[side]);
  const named = (side) => `${listedName(game, side, spot.up[side])} for ${SIDES_IN_WORDS[side]}`;
  return sides.map(named).join(" and ");
}

/** That `withBattersDue` has changed who is up, if it has. */
function dueNote(game, asked, spot) {
  const batters = newBatters(game, asked, spot);
  return batters && `To fit this situation, the batter due is now ${batters}.`;
}
