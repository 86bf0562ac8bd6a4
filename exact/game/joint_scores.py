"""Final scores from any game state under any rules, by carrying both sides forward together."""

import numpy as np

from baseout.exact.game.endings import Finals, WholeHalf, ended, play_extras, with_runs
from baseout.exact.game.joint import Joint
from baseout.exact.game.mid_count import Ends, plate_appearance_ends
from baseout.exact.game.pregame_sides import Side
from baseout.exact.game.side_chain import rest_of_half
from baseout.exact.half_inning.visits import MOST_PLAY_RUNS
from baseout.model.arrays import Floats
from baseout.model.form import Form
from baseout.model.game_spec import GameSpec
from baseout.model.game_states import AWAY, HOME, SIDES, GameStates
from baseout.model.progress import progress_bar
from baseout.model.states import HOMER


def joint_scores(
    spec: GameSpec, game_state: GameStates, through: int | None = None, form: Form | None = None
) -> Finals:
    """The scores as the game ends, or after `through`, an inning before the last scheduled.

    Form applies only from the first pitch.
    """
    finals, now = Finals(), int(game_state.inning[0])
    last = through or max(spec.schedule.innings, now, spec.last_starter_inning)
    ends = plate_appearance_ends(spec, game_state, walk_off=True)
    joint = Joint(spec, form, ends.after, ends.chance, last)
    origins = (joint.sides[AWAY].origin, joint.sides[HOME].origin)
    with progress_bar(last + 1 - now, "innings") as advance:
        for inning in range(now, last + 1):
            under_way = inning == now and game_state.half[0] == HOME
            if inning > now:
                joint.play()
            if inning >= spec.schedule.first_deciding_inning:
                homers = (
                    _homers_from(joint, game_state, ends)
                    if under_way
                    else _play_bottom(joint, inning, finals)
                )
                runs, rules = joint.runs(), spec.schedule[inning, HOME]
                homers = with_runs(homers, runs.shape[1])
                finals.add(ended(runs, homers, origins[1] - origins[0], rules), origins)
                joint.keep_undecided()
            elif not under_way:
                joint.play()
            advance(1)

    def whole_half(side: int, inning: int, close: bool) -> WholeHalf:
        return bullpens[side].whole_half(inning, close)

    if through:
        finals.add(joint.runs(), origins)
    else:
        bullpens = [Side(spec, side, form, finals.negligible) for side in SIDES]
        play_extras(spec, whole_half, last, *joint.ties(), finals)
    return finals


def _play_bottom(joint: Joint, inning: int, finals: Finals) -> Floats:
    """Play the bottom half where it is needed, and return its home runs for `ended`."""
    (visitors, hosts), (chances, lead) = joint.sides, joint.by_other_runs()
    needed = joint.spec.schedule[inning, AWAY].goes_on(-lead)
    over = (chances * ~needed) @ joint.standing(HOME).by_runs().T
    finals.add(over, (visitors.origin, hosts.origin))
    kinds = joint.spec.closeness(HOME, inning)
    close = joint.spec.is_close(lead) & (len(kinds) > 1)
    homers = [hosts.homers(inning, kind, chances * (needed & (close == kind))) for kind in kinds]
    joint.keep_undecided()
    joint.play()
    return np.asarray(np.sum(homers, axis=0))


def _homers_from(joint: Joint, game_state: GameStates, ends: Ends) -> Floats:
    """The home runs for `ended`, in a bottom half that is under way."""
    visitors, hosts = joint.sides
    homers = np.zeros((*(joint.standing(side).runs.max() + 1 for side in SIDES), MOST_PLAY_RUNS))
    away, home = game_state.score[0] - (visitors.origin, hosts.origin)
    hit = ends.kind == HOMER
    np.add.at(homers[away, home], ends.runs[hit] - 1, ends.chance[hit])
    if (live := ends.live(joint.spec)).size:
        each = rest_of_half(hosts.levels[0], ends.after[live]).homers()[:, 0]
        for end, later in zip(live, each, strict=True):
            rest = homers[away, home + ends.runs[end] :][: len(later)]
            rest += ends.chance[end] * later[: len(rest)]
    return homers
