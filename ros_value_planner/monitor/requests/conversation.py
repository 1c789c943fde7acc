"""What each speaker has just asked for, so that the next words can change it or agree to it."""

import asyncio
from dataclasses import dataclass, replace

from ros_value_planner.messages.requests import FollowUp, ReadResponse
from ros_value_planner.world.requests.model import RequestGoal
from ros_value_planner.world.requests.request_file import MAX_CHARACTERS

# These are real seconds, because a person does not reply any sooner in a fast simulation.
REMEMBERED_SECONDS = 300.0


@dataclass(frozen=True)
class LastRequest:
    """A speaker's last request in words, as it stands after its follow-ups."""

    id: str
    # Its words and those of its follow-ups, oldest first.
    words: tuple[str, ...]
    # The goal that was read, with the offers that have been accepted since, and its reading.
    goal: RequestGoal
    reading: ReadResponse
    forgotten_at: float
    # The offer that the speaker was last shown, if it was for this request.
    offer: str = ""
    # The standing order that it has given.
    order_id: str = ""


class Conversations:
    """Keeps the last request of each speaker. All who give no name count as one speaker."""

    def __init__(self) -> None:
        self._by_speaker: dict[str, LastRequest] = {}

    def last_request(self, speaker: str) -> LastRequest | None:
        last = self._by_speaker.get(speaker)
        return last if last and _real_time() < last.forgotten_at else None

    def earlier_words(self, goal: RequestGoal) -> tuple[str, ...]:
        """Return the words that this goal may follow up."""
        last = self.last_request(goal.speaker)
        if last is None or not goal.is_in_words:
            return ()
        # Words that are sent again with an answer must be read as they were the first time.
        has_answer = goal.choices or goal.accepts or goal.agrees
        return last.words[:-1] if has_answer and goal.text == last.words[-1] else last.words

    def remember(self, goal: RequestGoal, reading: ReadResponse, earlier: tuple[str, ...]) -> None:
        """Make this the speaker's last request. `reading.request` has its id and its words."""
        if goal.is_trial or not goal.is_in_words:
            return
        request = reading.request
        words = [*earlier] if reading.follow_up is not FollowUp.NONE else []
        words.append(request.text)
        while sum(map(len, words)) > MAX_CHARACTERS:
            del words[0]
        self._by_speaker[goal.speaker] = LastRequest(
            id=request.id,
            words=tuple(words),
            goal=goal,
            reading=reading,
            forgotten_at=_real_time() + REMEMBERED_SECONDS,
        )

    def note_offer(self, speaker: str, request_id: str, offer: str) -> None:
        """Record the offer that a request has ended with. It replaces any earlier offer."""
        if last := self.last_request(speaker):
            self._by_speaker[speaker] = replace(last, offer=offer if last.id == request_id else "")

    def note_order(self, speaker: str, request_id: str, order_id: str) -> None:
        """Record the standing order that a request has given."""
        last = self.last_request(speaker)
        if last and last.id == request_id:
            self._by_speaker[speaker] = replace(last, order_id=order_id)

    def forget(self, speaker: str) -> None:
        self._by_speaker.pop(speaker, None)


def _real_time() -> float:
    return asyncio.get_running_loop().time()
