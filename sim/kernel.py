"""The compiled game loop, and the bit-packed words that it works on.

A block of games plays each half-inning together, so the rules are applied once per half-inning.
Each game is packed into one 64-bit *lane*. A step makes one play in every lane, in a few short
loops over vectors of lanes, and then drops the lanes whose half-inning is over. Starters, policies,
form, logs and a count take further work, which is skipped when they are not in use.

A play takes one random word and one load from an alias table. Words come from a SplitMix64 stream
that is keyed by the seed, the half-inning and the step, and indexed by the game's number. A game
therefore does not depend on the others, and two policies get the same words in each half-inning.

For speed, indices are cast to unsigned, which skips numba's test for negative ones.
"""

import numpy as np

from baseout.model.arrays import Floats, Ints
from baseout.model.compiling import aligned_empty, compiled, inlined
from baseout.model.count import Call
from baseout.model.game_states import AWAY, HOME
from baseout.model.hook import DURING, ENDED
from baseout.model.play_types import PlayType
from baseout.sim.layout import KernelInput, KernelOutput, PitchTables, SideTables
from baseout.sim.vectors import (
    GROUP,
    WIDTH,
    Words,
    load,
    minimum,
    small_product,
    split,
    store,
    where,
)

LANES = 1024  # so that a step's arrays stay in the first-level cache
MOST_PLAYS = 10_000  # in a half-inning; its runs then fit their field

# The lowest bit of each field of a lane. A play's *outcome* is the fields up to three bits of runs.
STATE, SLOT, BATTED, HOMER, THIRD_OUT, RUNS = 0, 5, 12, 13, 14, 15
# The runs field is offset so that it overflows into STOPPED at a cap or a walk-off.
STOPPED, CLOSE, STARTER, FACED, ALLOWED, GAME = 29, 30, 31, 32, 42, 52
NO_LIMIT = 1 << STOPPED - RUNS
OVER = 1 << THIRD_OUT | 1 << STOPPED
_IDLE = LANES << GAME  # a lane of no game, which fills up the last vector
ROWS = 1 << SLOT  # of a table, of which the live states use 24

# A bucket of an alias table is a threshold above two outcomes.
OUTCOME_BITS = RUNS + 3
THRESHOLD_BITS = 63 - 2 * OUTCOME_BITS
HALF_WORD = 32  # the upper half of a random word picks the play, and the lower decides the hook

# The columns of a schedule (a cap or a deciding lead of 0 is none), and of `KernelOutput.halves`.
OPENING, CAP, DECIDING_LEAD, PHASE, CLOSE_PHASE = range(5)
PLAYED, SCORED, PLAYS = range(3)
LOG_COLUMNS = 4
SUMMARY = -1  # marks the log's row after a half-inning, which holds the runs that count
PITCHED = 40  # from this bit, the log's bucket holds 1 + the transition of a play made by pitches
FINE, ENDLESS_HALF, ENDLESS_GAME = range(3)

# The rows of `games`, which has the live games in order. The first two are pairs: away, home.
_SCORE, _SAVED, _LIMIT = 0, 2, 4
# The rows of `work`: four in the order of the lanes in play, and the rest by a lane's GAME.
_PLAYING, _WORDS, _CELLS, _LOADED = range(4)
_FINISHED, _LEAD, _INNING_RUNS, _OTHER_SLOT, _BALLS, _STRIKES = range(4, 10)
_LEVEL = 10  # of form, a pair

_BATTER_DONE = -1  # in place of the balls
_PLAY_TYPES, _NO_PLAY = len(PlayType), int(PlayType.NO_PLAY)
_BALL_CALLS = int(Call.CALLED_BALL), int(Call.OTHER_BALL)
_STRIKE_CALLS = int(Call.CALLED_STRIKE), int(Call.OTHER_STRIKE)
_FOUL = int(Call.FOUL)

_POINT = 20  # bits, enough to divide any count of batters faced by any number of slots
_LAG = 3 * WIDTH  # how far loads trail the arithmetic, so that they need not wait for it
_ROW_WIDTH = LANES + WIDTH + 8  # one cache line more, so that the rows fall in different cache sets
# SplitMix64's published constants.
_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_MIXERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_SHIFTS = np.uint64(30), np.uint64(27), np.uint64(31)


@compiled()
def play(setup: KernelInput, key: np.uint64, first: int, output: KernelOutput) -> int:
    """Play the games numbered from `first`, enough to fill `output`. Returns a status."""
    games = aligned_empty((_LIMIT + 1, _ROW_WIDTH), np.int64)
    work = aligned_empty((_LEVEL + 2, _ROW_WIDTH), np.int64)
    for done in range(0, output.scores.shape[1], LANES):
        scores = output.scores[:, done : done + LANES]
        status = _play_block(setup, key, first + done, games, work, scores, output)
        if status != FINE:
            return status
    return FINE


@inlined()
def _play_block(
    setup: KernelInput,
    key: np.uint64,
    first: int,
    games: Ints,
    work: Ints,
    scores: Ints,
    output: KernelOutput,
) -> int:
    live = scores.shape[1]
    for side in (AWAY, HOME):
        for i in range(live):
            games[_SCORE + side, i] = setup.score[side]
            games[_SAVED + side, i] = setup.lanes[side] | i << GAME
    # Half-innings are numbered from 0, which leaves this key for form.
    stream, levels = _stream(_random(key, -1), 0, first), len(setup.sides[HOME].buckets)
    for i in range(live if len(setup.levels) else 0):
        pair = _pick(setup.levels, _random(stream, i))
        work[_LEVEL + AWAY, i], work[_LEVEL + HOME, i] = pair // levels, pair % levels
    for half in range(setup.first_half, setup.first_half + len(output.halves)):
        batting, inning = half & 1, setup.schedule[min(half // 2, len(setup.schedule) - 1)]
        half_key, saved = _random(key, half), games[_SAVED + batting]
        flags = _open_half(setup, half, inning, games, work, live)
        # Until a game has ended, each lane's GAME is also its place among the live ones.
        moved = live < scores.shape[1]
        finished = work[_FINISHED] if moved else saved
        plays = _play_half(
            setup, half, inning, half_key, first, flags, work, live, finished, output
        )
        if not plays:
            return ENDLESS_HALF
        for i in range(live if moved else 0):
            saved[i] = finished[_game(saved[i])]
        runs = _close_half(_cap(setup, half, inning), batting, games, work, live)
        for column, amount in ((PLAYED, live), (SCORED, runs), (PLAYS, plays)):
            output.halves[half - setup.first_half, column] += amount
        for i in range(live if len(output.log) else 0):
            _log(output, first + _game(saved[i]), half, SUMMARY, work[_LOADED, i])
        if flags & 1 << STARTER:
            stream = _stream(half_key, 0, first)
            for at in range(0, live, WIDTH):
                store(work[_WORDS], at, _words(stream, load(saved, at)))
            _hook(setup.sides[batting], ENDED, half // 2, saved, work, live)
        stop = half + 1 == setup.stop_half
        if stop or inning[DECIDING_LEAD]:
            live = _end_games(inning, batting, stop, games, live, scores)
        if not live:
            return FINE
    return ENDLESS_GAME


@inlined()
def _open_half(
    setup: KernelInput, half: int, inning: Ints, games: Ints, work: Ints, live: int
) -> int:
    """Pack each live game into a lane. Returns the bitwise or of the lanes."""
    batting, resumed = half & 1, half == setup.first_half
    side, (least_close, most_close) = setup.sides[batting], setup.close
    state, scored = (setup.state, setup.inning_runs) if resumed else (inning[OPENING], 0)
    cap, deciding = _cap(setup, half, inning), inning[DECIDING_LEAD] if batting == HOME else 0
    starter_may_pitch = half // 2 < side.pull.shape[1]
    kept = (1 << BATTED) - (1 << SLOT) | -(1 << (STARTER if starter_may_pitch else FACED))
    ours, theirs = games[_SCORE + batting], games[_SCORE + 1 - batting]
    saved, limits, lanes = games[_SAVED + batting], games[_LIMIT], work[_PLAYING]
    flags = 0
    for i in range(live):
        lead = ours[i] - theirs[i]
        limits[i] = limit = min(cap, deciding - lead) if deciding else cap
        close = (lead - scored >= least_close) & (lead - scored <= most_close)
        lanes[i] = lane = saved[i] & kept | NO_LIMIT - limit << RUNS | close << CLOSE | state
        flags |= lane
    for i in range(live if len(side.choice) else 0):
        game, head_start = _game(saved[i]), NO_LIMIT - limits[i]
        work[_LEAD, game] = ours[i] - theirs[i] - head_start
        work[_INNING_RUNS, game] = scored - head_start
        work[_OTHER_SLOT, game] = _bits(games[_SAVED + 1 - batting, i], SLOT, BATTED)
    return flags


@inlined()
def _cap(setup: KernelInput, half: int, inning: Ints) -> int:
    """The runs that can still count in this half-inning."""
    scored = setup.inning_runs if half == setup.first_half else 0
    return inning[CAP] - scored if inning[CAP] else NO_LIMIT


@inlined()
def _play_half(
    setup: KernelInput,
    half: int,
    inning: Ints,
    key: np.uint64,
    first: int,
    flags: int,
    work: Ints,
    count: int,
    finished: Ints,
    output: KernelOutput,
) -> int:
    """Play until every lane is in `finished`. Returns the plays made, or 0 if there is no end."""
    side, plays = setup.sides[half & 1], 0
    pitching = half == setup.first_half and len(setup.pitching.pitches) > 0
    for game in range(count if pitching else 0):
        work[_BALLS, game], work[_STRIKES, game] = setup.pitching.balls, setup.pitching.strikes
    for step in range(1, MOST_PLAYS + 1):
        plays += count
        starters = flags & 1 << STARTER
        if len(side.choice):
            _follow_policy(side, half // 2, work, count)
        if len(setup.levels):
            _take_form(work[_LEVEL + (half & 1)], work, count)
        _draw(side, inning, _stream(key, step, first), starters, work, count)
        if pitching:
            pitching = _pitch(setup.pitching, _stream(key, -step, first), work, count)
        flags = _move(work, count)
        for i in range(count if len(output.log) else 0):
            _log(output, first + _game(work[_PLAYING, i]), half, work[_CELLS, i], work[_LOADED, i])
        if starters:
            _hook(side, DURING, half // 2, work[_PLAYING], work, count)
        if flags & OVER:
            count = _retire(work, count, finished)
        if not count:
            return plays
    return 0


@inlined()
def _draw(
    side: SideTables, inning: Ints, stream: np.uint64, starters: int, work: Ints, count: int
) -> None:
    """Each lane's random word, and the bucket that it picks.

    Where there are several options or levels of form, _CELLS has each lane's.
    """
    options, phases, stages, rows, width = side.buckets.shape
    phase, close_phase = (inning[PHASE], inning[CLOSE_PHASE]) if phases > 1 else (0, 0)
    usual, close = phase * stages * rows, close_phase * stages * rows
    per_slot = (1 << _POINT) // (rows // ROWS) + 1  # in fixed point, as vectors cannot divide
    lanes, words, cells = work[_PLAYING], work[_WORDS], work[_CELLS]
    store(lanes, count, _IDLE)
    store(cells, count, 0)
    for at in range(0, count, WIDTH):
        lane = load(lanes, at)
        word = _words(stream, lane)
        row = where(lane & 1 << CLOSE, close, usual) + _bits(lane, STATE, BATTED)
        if starters:
            turns = small_product(_bits(lane, FACED, ALLOWED), per_slot) >> _POINT
            stage = where(lane & 1 << STARTER, minimum(turns + 1, stages - 1), 0)
            row = row + small_product(stage, rows)
        if options > 1:
            row = row + small_product(load(cells, at), phases * stages * rows)
        # Scaled by the width, the whole part is the bucket and the fraction is still uniform.
        scaled = (word >> HALF_WORD) * width
        store(cells, at, small_product(row, width) + (scaled >> HALF_WORD))
        store(words, at, scaled << HALF_WORD | _bits(word, 0, HALF_WORD))
        _gather(side.buckets, work, at - _LAG)
    _gather_rest(side.buckets, work, count)


@inlined()
def _take_form(levels: Ints, work: Ints, count: int) -> None:
    """Put in _CELLS the level of each lane's game."""
    lanes, cells = work[_PLAYING], work[_CELLS]
    for i in range(count):
        cells[i] = levels[np.uint64(_game(lanes[i]))]


@inlined()
def _follow_policy(side: SideTables, inning: int, work: Ints, count: int) -> None:
    """Put in _CELLS the option that the managers choose in each lane."""
    choice = side.choice
    for i in range(count):
        lane = work[_PLAYING, i]
        game, runs = _game(lane), _bits(lane, RUNS, STOPPED)
        situation = (
            inning,
            _bits(lane, CLOSE, STARTER),
            work[_INNING_RUNS, game] + runs,
            work[_LEAD, game] + runs - side.least_lead,
            _bits(lane, STATE, SLOT),
            _bits(lane, SLOT, BATTED),
            work[_OTHER_SLOT, game],
        )
        cell = 0
        for axis in range(choice.ndim):
            cell = cell * choice.shape[axis] + max(0, min(situation[axis], choice.shape[axis] - 1))
        work[_CELLS, i] = choice.flat[cell]


@compiled()
def _pitch(tables: PitchTables, stream: np.uint64, work: Ints, count: int) -> bool:
    """Pitch to each first batter who is still up until a play comes, which replaces the lane's own.

    Returns whether any of them is up after it.
    """
    still_up = False
    for i in range(count):
        game, state = _game(work[_PLAYING, i]), _bits(work[_PLAYING, i], STATE, SLOT)
        balls, strikes = work[_BALLS, game], work[_STRIKES, game]
        if balls == _BATTER_DONE:
            continue
        own, thrown, play_type = _random(stream, game), 0, _NO_PLAY
        while play_type == _NO_PLAY:
            thrown += 1
            pitch = _pick(tables.pitches[state, balls, strikes], _random(own, thrown))
            call, play_type = pitch // _PLAY_TYPES, pitch % _PLAY_TYPES
            balls += call in _BALL_CALLS
            strikes += call in _STRIKE_CALLS or (call == _FOUL and strikes < 2)
        made = _pick(tables.plays[state, play_type], _random(own, thrown + 1))
        outcome = tables.outcomes[state, made]
        work[_LOADED, i] = outcome << OUTCOME_BITS | outcome
        work[_CELLS, i] |= tables.transitions[state, made] + 1 << PITCHED
        batted = _bits(outcome, BATTED, HOMER)
        work[_BALLS, game], work[_STRIKES, game] = _BATTER_DONE if batted else balls, strikes
        still_up |= batted == 0
    return still_up


@inlined()
def _pick(cumulative: Floats, word: np.uint64) -> int:
    """The first index whose cumulative chance is above the word, as a fraction of 1."""
    uniform, low, high = _bits(int(np.int64(word)), 11, 64) / 2**53, 0, len(cumulative) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if uniform < cumulative[middle] else (middle + 1, high)
    return low


@inlined()
def _gather(table: Ints, work: Ints, at: int) -> None:
    """Load one vector's cells. Within a loop of arithmetic, this uses units that would be idle."""
    flat, cells, loaded = table.flat, work[_CELLS], work[_LOADED]
    if at >= 0:
        for i in range(WIDTH):
            loaded[np.uint64(at + i)] = flat[np.uint64(cells[np.uint64(at + i)])]


@inlined()
def _gather_rest(table: Ints, work: Ints, count: int) -> None:
    """Load the cells that a loop over `count` lanes has left because of its lag."""
    for at in range((count + WIDTH - 1 & -WIDTH) - _LAG, count, WIDTH):
        _gather(table, work, at)


@inlined()
def _move(work: Ints, count: int) -> int:
    """Make each lane's play, with its outcome in _LOADED. Returns the bitwise or of the lanes."""
    lanes, words, loaded = work[_PLAYING], work[_WORDS], work[_LOADED]
    flags = 0
    for i in range(count):
        bucket = loaded[i]
        own = _bits(words[i], 64 - THRESHOLD_BITS, 64) < _bits(bucket, 2 * OUTCOME_BITS, 64)
        loaded[i] = outcome = _bits(bucket >> OUTCOME_BITS if own else bucket, 0, OUTCOME_BITS)
        lanes[i] = lane = (lanes[i] & -(1 << RUNS)) + outcome
        flags |= lane
    return flags


@inlined()
def _hook(side: SideTables, moment: int, inning: int, lanes: Ints, work: Ints, count: int) -> None:
    """Charge each starter with the play just made, if any, and let the manager pull him."""
    pull = side.pull[moment, inning]
    words, cells, loaded = work[_WORDS], work[_CELLS], work[_LOADED]
    store(lanes, count, _IDLE)
    for at in range(0, count, WIDTH):
        lane = load(lanes, at)
        if moment == DURING:
            play = load(loaded, at)
            faced, runs = _bits(play, BATTED, HOMER), _bits(play, RUNS, OUTCOME_BITS)
            lane = lane + where(lane & 1 << STARTER, faced << FACED | runs << ALLOWED, 0)
            store(lanes, at, lane)
        row = small_product(_bits(lane, FACED, ALLOWED), pull.shape[1])
        store(cells, at, row + _bits(lane, ALLOWED, GAME))
        _gather(pull, work, at - _LAG)
    _gather_rest(pull, work, count)
    for i in range(count):
        due = (moment == ENDED) | (lanes[i] & (OVER | 1 << BATTED) == 1 << BATTED)
        pulled = due & (_bits(words[i], 0, HALF_WORD) < loaded[i])
        lanes[i] &= ~(1 << STARTER) if pulled else -1


@inlined()
def _retire(work: Ints, count: int, finished: Ints) -> int:
    """Move the lanes that are over to `finished`, and compact the rest. Returns their number."""
    lanes, over = work[_PLAYING], work[_CELLS]
    kept, first = 0, LANES
    for at in range(0, count, WIDTH):
        for group in range(0, WIDTH, GROUP):
            in_play = split(lanes, at + group, OVER | _IDLE, kept, over, first)
            kept, first = kept + in_play, first - GROUP + in_play
    for i in range(first, LANES):
        lane = over[np.uint64(i)]
        finished[_game(lane)] = lane
    return kept


@inlined()
def _close_half(cap: int, batting: int, games: Ints, work: Ints, live: int) -> int:
    """Score the runs that count, and leave them in _LOADED. Returns their sum."""
    scores, saved, limits = games[_SCORE + batting], games[_SAVED + batting], games[_LIMIT]
    counted, total = work[_LOADED], 0
    for i in range(live):
        lane = saved[i]
        crossed = _bits(lane, RUNS, CLOSE) - (NO_LIMIT - limits[i])
        counted[i] = runs = min(crossed, cap if lane & 1 << HOMER else limits[i])
        saved[i] = lane - (crossed - runs << ALLOWED if lane & 1 << STARTER else 0)
        scores[i] += runs
        total += runs
    return total


@inlined()
def _end_games(inning: Ints, batting: int, stop: bool, games: Ints, live: int, scores: Ints) -> int:
    """Record the scores, and compact the games that go on. Returns their number."""
    deciding, kept = inning[DECIDING_LEAD], 0
    for i in range(live):
        away, home = games[_SCORE + AWAY, i], games[_SCORE + HOME, i]
        game = _game(games[_SAVED, i])
        scores[AWAY, game], scores[HOME, game] = away, home
        if not stop:
            for row in range(_LIMIT):
                games[row, np.uint64(kept)] = games[row, i]
            kept += (home - away < deciding) & ((batting == AWAY) | (away - home < deciding))
    return kept


@inlined()
def _log(output: KernelOutput, game: int, half: int, cell: int, value: int) -> None:
    row = output.logged[0]
    if row < len(output.log):
        for column, entry in enumerate((game, half, cell, value)):
            output.log[row, column] = entry
    output.logged[0] += 1


@inlined()
def _stream(key: np.uint64, step: int, first: int) -> np.uint64:
    """The random stream for one step of a half-inning, advanced to the block's first game."""
    return np.uint64(_random(key, step) + np.uint64(first) * _GAMMA)


@inlined()
def _random(stream: np.uint64, place: int) -> np.uint64:
    """The word at one place of a SplitMix64 stream."""
    return np.uint64(_mixed(stream + np.uint64(place) * _GAMMA))


@inlined()
def _words(stream: np.uint64, lanes: Words) -> Words:
    """The word of each lane's game, as `_random` gives it."""
    return _mixed(_bits(lanes, GAME, 63) * _GAMMA + stream)


@inlined()
def _mixed(word: Words) -> Words:
    """SplitMix64's output from its state, for one word or a vector."""
    word = (word ^ word >> _SHIFTS[0]) * _MIXERS[0]
    word = (word ^ word >> _SHIFTS[1]) * _MIXERS[1]
    return word ^ word >> _SHIFTS[2]


@inlined()
def _game(lane: int) -> int:
    return _bits(lane, GAME, 63)


@inlined()
def _bits(word: int, low: int, high: int) -> int:
    return word >> low & (1 << high - low) - 1
