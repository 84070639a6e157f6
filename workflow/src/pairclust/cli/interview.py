"""Guided questions to a person, whose answers are saved and can be taken back."""

from collections.abc import Sequence

from pairclust.core.types import FloatArray
from pairclust.files.answers import AnswerFile
from pairclust.questions.guided import GuidedQuestions
from pairclust.questions.random_pairs import Pair


class Interview:
    def __init__(self, views: Sequence[FloatArray], file: AnswerFile, k: int | None) -> None:
        self._views, self._file, self._k = views, file, k
        self._replies: list[tuple[Pair, bool | None]] = []
        self._undone: Pair | None = None
        self._questions = self._from_replies()

    @property
    def n_answers(self) -> int:
        return sum(same is not None for _, same in self._replies)

    @property
    def share_known(self) -> float:
        closure = self._questions.closure
        if closure.complete:
            return 1.0
        known, n = closure.graph.blocks(), closure.n_items
        share = (known.n_pairs("must") + known.n_pairs("cannot")) / (n * (n - 1) / 2)
        return min(share, 0.999)

    def next_pair(self) -> Pair | None:
        return self._undone or self._questions.next_pair()

    def record(self, pair: Pair, same: bool | None) -> None:
        """None skips the pair. An answer is saved first, even one that shows k to be too small."""
        self._undone = None
        self._replies.append((pair, same))
        if same is None:
            self._questions.skip(*pair)
        else:
            self._file.add(*pair, same)
            self._questions.answer(*pair, same)

    def undo(self) -> bool:
        """Take back the last reply, if there is one, and ask that question again."""
        if not self._replies:
            return False
        self._undone, same = self._replies.pop()
        if same is not None:
            self._file.take_back()
        self._questions = self._from_replies()
        return True

    def _from_replies(self) -> GuidedQuestions:
        must, cannot, skipped = (
            [pair for pair, same in self._replies if same is kind] for kind in (True, False, None)
        )
        questions = GuidedQuestions(self._views, self._file.links.with_pairs(must, cannot), self._k)
        for pair in skipped:
            questions.skip(*pair)
        return questions
