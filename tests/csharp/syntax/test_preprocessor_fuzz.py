"""Random directives: well-formed ones against a model, and damaged ones for calm."""

from random import Random

import pytest

from purity._csharp.syntax import limits
from purity._csharp.syntax.parser import parse
from purity._csharp.syntax.scanner import skeleton
from purity._scan.reading.directives import conditions_in

SYMBOLS = ("A", "B", "NET8_0", "Ünï")
LINE_ENDS = ("\n", "\r\n", "\r", "\u2028", "\x85")
OPERATORS = {
    "||": (1, lambda left, right: left or right),
    "&&": (2, lambda left, right: left and right),
    "==": (3, lambda left, right: left == right),
    "!=": (3, lambda left, right: left != right),
}
DEBRIS = (
    *("#if ", "#elif ", "#else", "#endif", "#define ", "#undef ", "#region", "#", *SYMBOLS),
    *("(", ")", "!", "&&", "||", "==", "&", "=", "true", "//", "/*", "*/", "{", "}", ":", "\\"),
    *('"', '@"', '$"', '$$"""', '"""', "'", " ", "\t", "\0", "\x1a", "\ufeff", "😀", "class C{}"),
    *LINE_ENDS * 3,
)


def condition(random, defined, depth, floor=1):
    """Its text, with no more parentheses than it needs, and its value."""
    if depth == 0 or random.random() < 0.3:
        name = random.choice((*SYMBOLS, "true", "false"))
        return name, name == "true" or name in defined
    if random.random() < 0.25:
        text, value = condition(random, defined, depth - 1, floor=4)
        return f"!{text}", not value
    operator = random.choice(list(OPERATORS))
    level, apply = OPERATORS[operator]
    left, first = condition(random, defined, depth - 1, level)
    right, second = condition(random, defined, depth - 1, level + 1)
    text = random.choice(("", " ")).join((left, operator, right))
    return f"({text})" if level < floor else text, apply(first, second)


def section(random, defined, is_active, depth, kept):
    """Yields lines, and adds to `kept` the classes that the compiler would see."""
    for _ in range(random.randint(0, 3)):
        mark, symbol = random.choice(("#", "  #", "\t# ")), random.choice(SYMBOLS)
        match random.randrange(4 if depth else 3):
            case 0:
                name = f"C{random.getrandbits(32)}"
                yield f'class {name} {{ string s = "#endif"; }} // #else'
                kept += [name] * is_active
            case 1:
                verb, change = random.choice([("define", defined.add), ("undef", defined.discard)])
                yield f"{mark}{verb} {symbol} // {random.choice(SYMBOLS)}"
                if is_active:
                    change(symbol)
            case 2:
                yield from ("/*", "#if false", "*/") if is_active else ('"unclosed /*',)
            case 3:
                is_open = is_active
                for word in (
                    "if",
                    *["elif"] * random.randint(0, 2),
                    *["else"] * random.randint(0, 1),
                ):
                    text, holds = ("", True) if word == "else" else condition(random, defined, 3)
                    yield f"{mark}{word} {text}"
                    yield from section(random, defined, is_open and holds, depth - 1, kept)
                    is_open &= not holds
                yield f"{mark}endif"


@pytest.mark.parametrize("seed", range(4))
def test_the_active_code_is_what_the_model_says(seed):
    random = Random(seed)
    for _ in range(100):
        symbols, kept = frozenset(random.sample(SYMBOLS, 2)), []
        text = random.choice(LINE_ENDS).join(section(random, set(symbols), True, 3, kept))
        unit = parse(text, symbols)
        assert ([each.name for each in unit.members], unit.problems) == (kept, ()), text


@pytest.mark.parametrize("seed", range(4))
def test_debris_never_crashes_and_only_mentioned_symbols_matter(seed):
    random = Random(seed)
    for _ in range(200):
        text = "".join(random.choices(DEBRIS, k=random.randint(1, 40)))
        symbols = frozenset(random.sample(SYMBOLS, 2))
        code, problems = skeleton(text, symbols)
        assert len(code) == len(text), text
        assert skeleton(
            text, symbols & {name for test in conditions_in(text) for name in test.symbols}
        ) == (code, problems), text
        assert not any("internal" in each.message for each in parse(text, symbols).problems), text


def test_a_condition_past_the_limit_is_reported():
    text = f"#if {'!' * (limits.MOST_CONDITION_GROUPS + 1)}A\n#endif\nclass C {{ }}"
    unit = parse(text, frozenset())
    assert [each.message for each in unit.problems] == ["the preprocessor condition is too complex"]
    assert [each.name for each in unit.members] == ["C"]
