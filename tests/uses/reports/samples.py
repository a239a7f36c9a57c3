"""Records built by hand, so that a report can be tested without the analyser."""

from purity import Basis, Blocker, Cause, Definition, Effect, Level, Method, Report, Verdict

SIDE_EFFECT_FREE = (
    Effect.USES_THIS,
    Effect.READS_STATIC,
    Effect.NONDETERMINISTIC,
    Effect.READS_CULTURE,
    Effect.THROWS,
    Effect.FILLS_CACHE,
)
TAX_RATE = Blocker(Cause.UNRESOLVED, "Acme.Tax.Rate")


def pure(id="M:Shop.Cart.Total", **fields):
    defaults = {
        "project": "Shop",
        "file": "src/Cart.cs",
        "line": 12,
        "kind": "method",
        "verdict": Verdict.PURE,
        "basis": Basis.STATIC,
        "confidence": 1.0,
        "level": Level.PURE,
        "effects": (),
        "kinds": (),
        "conditions": (),
        "blockers": (),
    }
    return Method(id=id, **defaults | fields)


def impure(id="M:Shop.Cart.Save", **fields):
    defaults = {
        "verdict": Verdict.IMPURE,
        "level": Level.IMPURE,
        "effects": (Effect.USES_THIS, Effect.IO),
    }
    return pure(id, **defaults | fields)


def unknown(id="M:Shop.Cart.Tax", **fields):
    defaults = {
        "verdict": Verdict.UNKNOWN,
        "confidence": None,
        "level": Level.UNKNOWN,
        "blockers": (TAX_RATE,),
    }
    return pure(id, **defaults | fields)


def predicted(id="M:Shop.Cart.Fee", confidence=0.97, **fields):
    defaults = {"verdict": Verdict.PURE, "basis": Basis.PREDICTED, "pure_probability": confidence}
    return unknown(id, confidence=confidence, **defaults | fields)


def report(*methods, allowed=SIDE_EFFECT_FREE, notices=()):
    return Report(
        definition=Definition.SIDE_EFFECT_FREE,
        allowed=allowed,
        files=1,
        methods=methods,
        notices=notices,
    )
