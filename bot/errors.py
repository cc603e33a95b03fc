"""How a request fails."""

from typing import Literal

#: Every reason for refusing a request. Each has its sentence in the catalogue's `refused` section.
Reason = Literal[
    "alerts_need_bot", "already_dealt", "already_entered", "already_gone", "already_open", "already_seated",
    "answers_are_private", "asked_already", "asked_too_many", "bad_button", "bad_option", "bad_time", "bad_timezone",
    "barred", "began_alone", "busy", "cannot_attach", "cannot_claim", "cannot_make_roles", "cannot_post_there",
    "cannot_share", "cannot_undo", "challenge_closed", "channel_moderator", "clash", "clocks_change",
    "daily_still_open", "deadline_needs_duplicate", "deadline_too_long", "deal_still_open", "deals_all_played",
    "does_not_fit", "done_already", "error", "expert_not_ready", "game_over", "gift_fits", "host_deals", "invite_bot",
    "invite_everyone", "invite_nobody", "invite_self", "join_first", "lobby_closed", "making_role", "must_discard",
    "must_give", "must_lead", "must_play", "needs_card_penalty", "needs_fewer_seats", "needs_hour", "needs_more_seats",
    "needs_passing", "needs_people", "needs_pot", "needs_server", "needs_target", "needs_teams", "needs_time",
    "newer_release", "no_challenges", "no_embeds", "no_expert", "no_fouls_left", "no_game_here", "no_hints",
    "no_passes_left", "no_rematch_yet", "no_such_game", "no_such_result", "no_such_tournament", "nobody_to_agree",
    "not_dealt", "not_decided", "not_entered", "not_held", "not_host", "not_in_game", "not_invited", "not_manager",
    "not_moderator", "not_organiser", "not_over", "not_seated", "not_your_challenge", "not_your_hand", "not_your_turn",
    "not_yours", "nothing_to_practise", "nothing_to_review", "nothing_to_share", "outranked", "own_case",
    "own_challenge", "own_game", "own_game_to_end", "own_tournament", "permissions", "rematch_begun",
    "rematch_elsewhere", "removed", "removed_from_tournament", "restarting", "role_above_you", "role_has_power",
    "role_not_givable", "role_not_made", "role_unchecked", "round_over", "season_moved_on", "series_needs_moderator",
    "series_stopped", "shared_already", "shares_elsewhere", "shares_no_choice", "shares_nothing", "slow_down", "stale",
    "start_in_or_time", "storage", "table_full", "table_not_ready", "tables_still_playing", "they_are_not_entered",
    "time_is_duration", "too_few", "too_few_entrants", "too_many_games", "too_many_guests", "too_many_series",
    "tournament_begun", "tournament_changed", "tournament_full", "tournament_needs_bot", "tournament_not_begun",
    "tournament_over", "tried_already", "unclear_night", "unclear_time", "unclear_timezone", "undelivered",
    "unreadable", "uploads_limited", "wrong_channel", "you_cannot_make_roles", "you_left",
]  # fmt: skip


class Refused(Exception):
    """The request changed nothing. `reason` names the explanation, and `details` fill it in."""

    def __init__(self, reason: Reason, **details: object) -> None:
        super().__init__(reason)
        self.reason: Reason = reason
        self.details = details


class AlreadyOpen(Refused):
    """The game or tournament asked for is already open, and there can be only one. `game_id` is its id."""

    def __init__(self, game_id: int) -> None:
        super().__init__("already_open")
        self.game_id = game_id


class ExpertNotReady(Refused):
    """The expert is being compiled, so the request can be made again soon."""

    def __init__(self) -> None:
        super().__init__("expert_not_ready")


class Unreadable(Refused):
    """A stored game cannot be read: it is damaged, or from a newer release, or this release has a bug."""
