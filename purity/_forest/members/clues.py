"""What there is to go on about an unseen member: its names, its uses, and the code around it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from math import log, log1p
from typing import Final, TypeAlias

from purity._analysis.ir.program import name_of
from purity._analysis.unseen.records import Form, Heirs, Member, Sign, Usage
from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Cause, Effect
from purity._forest.members.model import ACTS, ANY, QUESTIONS, VARIES, Clues
from purity._forest.metrics.catalogue import words as listed_words
from purity._forest.metrics.names import CHAIN, member_name, mood_of, type_name, verb_of, words_of

_Clue: TypeAlias = tuple[str, float]
_COMPARED: Final = (
    Effect.WRITES_THIS.value,
    Effect.WRITES_ARGUMENT.value,
    ACTS,
    VARIES,
    Effect.THROWS.value,
)
"""The questions that are also asked of the scan's own methods."""
_WORD_LISTS: Final = ("guards", "outside", "devices", "cursors", "shared", "unstable", "commands")
_PLACE: Final = 0.35
"""The strength of a clue to where a member is. Projects share their verbs more than their nouns."""
_MOST_HOMES: Final = 4
_MOST_USERS: Final = 200
_ACCESSORS: Final = {Form.READ: "get_", Form.ASSIGNMENT: "set_"}


@lru_cache(maxsize=1 << 14)
def plain_name(subject: str) -> str:
    """The same for a property and its accessors."""
    return member_name(subject).rpartition("#")[2].removeprefix("get_").removeprefix("set_")


def name_clues(member: Member, signs: Mapping[Sign, int], homes: Iterable[str] = ()) -> Clues:
    """Those that a member has wherever it is met, even in a table of effects."""
    return dict(_name_clues(member, signs, tuple(homes)))


def own_name_clues(method: Judgement) -> Clues:
    """Those that a scanned method would have if it could not be seen."""
    return {**_own_name_clues(method.id)}


@lru_cache(maxsize=1 << 12)
def _own_name_clues(id_: str) -> Clues:
    member = Member.named(Cause.UNRESOLVED, name_of(id_))
    return name_clues(member, {}) | {f"tabled {member.form}": 1}


def _name_clues(
    member: Member, signs: Mapping[Sign, int], homes: tuple[str, ...]
) -> Iterator[_Clue]:
    _, subject, form = member
    name, owner = plain_name(subject), words_of(type_name(subject))
    role = owner[-1] if owner else ""
    words = owner if form is Form.CONSTRUCTION else words_of(name)
    verb, mood = (verb_of(name), mood_of(name)) if form is Form.CALL else (form, form)
    origin, is_chained, _ = subject.partition(CHAIN)
    for clue in ("member", f"form {form}", f"verb {verb}", f"mood {mood}", f"{form} {name}"):
        yield clue, 1
    yield from ((f"{form} word {word}", 1) for word in words)
    yield from ((f"word {word}", 1) for word in words)
    yield f"{form} ends {words[-1] if words else ''}", 1
    yield from ((f"type word {word}", _PLACE) for word in owner)
    for clue in (f"role {role}", f"role {role} {mood}", f"role {role} {verb}"):
        yield clue, _PLACE
    for kind in _WORD_LISTS:
        for place, found in (("name", words), ("type", owner)):
            if not listed_words(kind).isdisjoint(found):
                yield f"{kind} in {place} of {mood}", 1
                yield f"{kind} in {place}", 1
    if is_chained:
        yield f"chained {mood}", 1
        yield f"chained {form} {name}", 1
        yield from ((f"origin word {word}", _PLACE) for word in words_of(plain_name(origin)))
    spaces = [*origin.split(".")[:-2]] or [
        part for home in homes[:_MOST_HOMES] for part in home.split(".")[1:]
    ]
    parts = {word for space in spaces for word in words_of(space)}
    yield from ((f"namespace word {word}", _PLACE / len(parts) ** 0.5) for word in sorted(parts))
    for sign, count in signs.items():
        share = count / signs[Sign.USED]
        yield f"{form} {sign}", share
        yield f"{mood} {sign}", share
        yield f"ever {form} {sign}", 1
    on_object, dropped = (sign in signs for sign in (Sign.ON_OBJECT, Sign.DROPPED))
    yield f"{mood} {on_object} {dropped} {Sign.GIVEN_OBJECT in signs}", 1
    yield f"verb {verb} {on_object} {dropped}", 1


class Surroundings:
    """What one scan shows of its unseen members."""

    def __init__(
        self,
        judgements: Iterable[Judgement],
        usages: Mapping[Member, Usage],
        heirs: Mapping[str, Heirs],
    ) -> None:
        self._judgements = {judgement.id: judgement for judgement in judgements}
        self.usages, self._heirs = usages, heirs
        self._counts: dict[str, dict[str, int]] = {}

    def clues(self, member: Member) -> Clues:
        usage = self.usages.get(member) or Usage()
        clues = name_clues(member, usage.signs, usage.homes)
        kind = "call" if member.form is Form.CALL else "other"
        clues[f"unseen {member.form}"] = 1
        clues[f"unimplemented {member.form}"] = member.cause is Cause.UNIMPLEMENTED
        for clue, value in (
            *self._namesakes(member),
            *self._users(usage),
            *self._siblings(member),
            *self._callbacks(member, usage),
        ):
            clues[f"{kind}: {clue}"] = value
        return clues

    def overriding(self, member: Member) -> list[Judgement]:
        """The scanned methods that may run in its place, since they derive from its type."""
        heirs, name = self._heirs.get(type_name(member.subject)), plain_name(member.subject)
        if heirs is None or CHAIN in member.subject or member.form is Form.CONSTRUCTION:
            return []
        wanted = _ACCESSORS.get(member.form, "") + name
        return [
            method for type_ in heirs.types for method in self._by_name.get((type_, wanted), ())
        ]

    def kept_delegates(self, member: Member) -> frozenset[Effect] | None:
        """The effects of the lambdas with which its type is made, if it is made with any."""
        if member.form is not Form.CALL or CHAIN in member.subject:
            return None
        return self._made_with_delegates.get(type_name(member.subject))

    def _namesakes(self, member: Member) -> Iterator[_Clue]:
        """A project has habits: its `Read` advances, or does not."""
        name = _ACCESSORS.get(member.form, "") + plain_name(member.subject)
        groups = ("", f"verb {_verb_key(name)}", f"name {name}")
        for question in _COMPARED:
            everywhere, by_verb, by_name = self._shares(groups, question)
            # Where many queries that can be seen use a pool or a store, so will many that cannot.
            (of_queries,) = self._shares(("queries",), question)
            yield f"queries {question}", _log_odds(of_queries) / 3 + 1
            yield f"all {question}", _log_odds(everywhere) / 3
            yield f"same verb {question}", (_log_odds(by_verb) - _log_odds(everywhere)) / 2
            yield f"same name {question}", (_log_odds(by_name) - _log_odds(by_verb)) / 2

    def _users(self, usage: Usage) -> Iterator[_Clue]:
        users = [*filter(None, map(self._judgements.get, usage.users[:_MOST_USERS]))]
        yield "users", log1p(len(usage.users)) / 2
        for question, count in _answers(users).items():
            yield f"users {question}", count / (len(users) + 1)
        for role, count in Counter(map(_role, users)).items():
            yield f"used by {role}", count / (len(users) + 0.5)
            yield f"ever used by {role}", 1

    def _siblings(self, member: Member) -> Iterator[_Clue]:
        """A type that is given commands, or is disposed, has state."""
        traits = Counter(self._traits.get(type_name(member.subject), ()))
        for trait, count in traits.items():
            yield f"type {trait}", count / (traits["member"] + 1)
            yield f"type ever {trait}", 0.5

    def _callbacks(self, member: Member, usage: Usage) -> Iterator[_Clue]:
        """Unseen code may lead back into scanned code."""
        heirs = self._heirs.get(type_name(member.subject)) or Heirs()
        overrides = filter(None, map(self._judgements.get, heirs.overrides[:_MOST_USERS]))
        for group, methods in (("overridden", self.overriding(member)), ("heirs", [*overrides])):
            yield group, bool(methods)
            for question, count in _answers(methods).items():
                yield f"{group} {question}", count / (len(methods) + 0.5)
                yield f"ever {group} {question}", 1
        for question in _COMPARED if usage.given else ():
            shares = (self._shares(("", f"type {type_}"), question)[1] for type_ in usage.given)
            yield f"given {question}", max(shares)
        kept = self.kept_delegates(member)
        yield "made with a delegate", kept is not None
        for question in _COMPARED:
            yield (
                f"delegate {question}",
                not QUESTIONS[question].isdisjoint((*usage.delegated, *(kept or ()))),
            )

    def _shares(self, groups: Iterable[str], question: str) -> list[float]:
        """Each group's share of yeses, drawn towards that of the one before where it is small."""
        shares = [0.2]
        for group in groups:
            answers = self._answers_of(group)
            shares.append((answers.get(question, 0) + shares[-1]) / (answers.get("", 0) + 1))
        return shares[1:]

    def _answers_of(self, group: str) -> Mapping[str, int]:
        """How many of its decided methods say yes to each question. All do to the empty one."""
        if group not in self._counts:
            counts = self._counts[group] = defaultdict(int)
            for effects, count in Counter(self._decided.get(group, ())).items():
                for question in ("", *_affirmed(effects)):
                    counts[question] += count
        return self._counts[group]

    @cached_property
    def _decided(self) -> dict[str, list[tuple[Effect, ...]]]:
        """By group, the effects of each method that is known to have a side effect or none."""
        decided = defaultdict(list)
        for id_, method in self._judgements.items():
            if not method.blockers or _has_side_effect(method):
                for group in _groups(id_):
                    decided[group].append(method.effects)
        return decided

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], list[Judgement]]:
        methods = defaultdict(list)
        for id_, judgement in self._judgements.items():
            methods[_split(id_)].append(judgement)
        return methods

    @cached_property
    def _traits(self) -> dict[str, list[str]]:
        traits: defaultdict[str, list[str]] = defaultdict(list)
        for member, usage in self.usages.items():
            if CHAIN not in member.subject:
                name = plain_name(member.subject)
                kind = mood_of(name) if member.form is Form.CALL else member.form
                signs = (sign for sign in usage.signs if sign is not Sign.USED)
                is_disposed = name.startswith("Dispose") and member.form is Form.CALL
                traits[type_name(member.subject)] += (
                    "member",
                    kind,
                    *signs,
                    *["disposed"] * is_disposed,
                )
        return traits

    @cached_property
    def _made_with_delegates(self) -> dict[str, frozenset[Effect]]:
        return {
            type_name(member.subject): frozenset(usage.delegated)
            for member, usage in self.usages.items()
            if member.form is Form.CONSTRUCTION and Sign.GIVEN_DELEGATE in usage.signs
        }


@lru_cache(maxsize=1 << 15)
def _split(id_: str) -> tuple[str, str]:
    """A method's type, and its own name."""
    type_, _, name = id_[2:].partition("(")[0].rpartition(".")
    return type_, name.rpartition("#")[2].partition("`")[0]


@lru_cache(maxsize=1 << 15)
def _groups(id_: str) -> tuple[str, ...]:
    type_, name = _split(id_)
    groups = ("", f"verb {_verb_key(name)}", f"name {name}", f"type {type_}")
    return (*groups, "queries") if mood_of(name) == "query" else groups


def _verb_key(name: str) -> str:
    return name[:4] if name.startswith(("get_", "set_")) else verb_of(name)


@cache
def _affirmed(effects: tuple[Effect, ...]) -> list[str]:
    return [question for question in _COMPARED if not QUESTIONS[question].isdisjoint(effects)]


def _answers(methods: Iterable[Judgement]) -> Counter[str]:
    return Counter(question for method in methods for question in _affirmed(method.effects))


def _has_side_effect(method: Judgement) -> bool:
    return not QUESTIONS[ANY].isdisjoint(method.effects)


def _role(user: Judgement) -> str:
    name = member_name(user.id)
    if user.kind == "method":
        return (
            "object method"
            if name in ("Equals", "GetHashCode", "ToString", "CompareTo")
            else mood_of(name)
        )
    return name[:3] if user.kind == "accessor" else user.kind


def _log_odds(share: float) -> float:
    share = min(max(share, 0.005), 0.995)
    return log(share / (1 - share))
