"""Gives every target test its line and its example."""

from collections.abc import Collection, Iterator, Sequence

from curator.swe.instruction.pointers import pointers_in
from curator.swe.instruction.revision import Revision
from curator.swe.instruction.wording import content_words, sentences
from curator.swe.instruction.writer.brief import Listing, Needs, ShownCase, TargetTest
from curator.swe.instruction.writer.demands import HeldTests, TargetDemand
from curator.swe.instruction.writer.examples import listing_of, listing_of_data
from curator.swe.instruction.writer.parts import CodePart
from curator.swe.instruction.writer.prose import Judge, clean
from curator.swe.instruction.writer.remarks import remark_of, steady_failure, title_of

REMARK_SENTENCES = 2
UNTITLED = "A further case"
UNNAMED = "What the existing tests now work with"


class CaseWriter:
    """`telling` are the tests' words that have to be shown."""

    def __init__(
        self,
        held: HeldTests,
        targets: Sequence[TargetTest],
        needs: Needs,
        telling: Collection[str],
    ) -> None:
        self._held, self._telling = held, telling
        self._failures = {target.id: steady_failure(target.failure) for target in targets}
        needed = {word for name in needs.names for word in name.required}
        self._imports = [
            part
            for part in held.parts
            if part.is_import and part.is_changed and needed & part.words
        ]
        self._shown: set[CodePart | Revision | str] = set()

    def cases(
        self, guards: Sequence[TargetDemand], tells: Judge, may_hint: Judge
    ) -> Iterator[ShownCase]:
        """New targets come first, and last the `guards`, which pass already.

        `tells` strikes a title or a failure, and `may_hint` a comment.
        """
        for demand in (*sorted(self._held.demands, key=_age), *guards):
            listings = tuple(self._listings(demand))
            if not listings:
                continue
            test = demand.test
            failure = next(filter(None, map(self._failures.get, demand.targets)), "")
            failure = "" if failure in self._shown or tells(failure) else failure
            self._shown.add(failure)
            if test is None:
                yield ShownCase(UNNAMED, "", failure, listings)
                continue
            title = _title(test, tells)
            remark = _remark(test, may_hint)
            remark = "" if content_words(remark) <= content_words(title) else remark
            replaces = test.source.file.path if test.is_changed and test.earlier else ""
            yield ShownCase(title, remark, failure, listings, replaces, demand in guards)

    def _listings(self, demand: TargetDemand) -> Iterator[Listing]:
        """An unchanged test has some only if it is the first to use something new."""
        test = demand.test
        support = [part for part in demand.support if part not in self._shown]
        data = [file for file in demand.data if file not in self._shown]
        if not (_is_new(demand) or support or data):
            return
        imports = [part for part in self._imports if test and part.source is test.source]
        parts = [part for part in imports if part not in self._shown] + support
        self._shown.update(parts, data)
        listings = [listing_of(part, self._telling) for part in (*parts, *([test] if test else []))]
        if listings:
            yield Listing("\n\n".join(each.text for each in listings), listings[-1].language)
        yield from (listing_of_data(file) for file in data if not file.is_binary)


def _title(test: CodePart, tells: Judge) -> str:
    title = title_of(test)
    if title.isalnum() and not (tells(title) or pointers_in(title, ())):
        return title
    return " ".join(clean(title, tells)[:1]).removesuffix(".") or UNTITLED


def _remark(test: CodePart, may_hint: Judge) -> str:
    prose = " ".join(clean(remark_of(test), may_hint)[:1])
    return " ".join(sentences(prose)[:REMARK_SENTENCES])


def _age(demand: TargetDemand) -> int:
    return 2 if not _is_new(demand) else int(bool(demand.test and demand.test.earlier))


def _is_new(demand: TargetDemand) -> bool:
    return demand.test is not None and demand.test.is_changed
