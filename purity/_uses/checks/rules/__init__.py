"""Every rule. To add one, write its module and give it a row here."""

from typing import Final

from purity._uses.checks.rules import (
    broken_contract,
    changing_query,
    dropped_result,
    false_claim,
    lost_purity,
    mutated_copy,
    repeated_query,
    unchecked_code,
    vanishing_effect,
)

RULES: Final = (
    false_claim.RULE,
    dropped_result.RULE,
    vanishing_effect.RULE,
    changing_query.RULE,
    mutated_copy.RULE,
    lost_purity.RULE,
    broken_contract.RULE,
    unchecked_code.RULE,
    repeated_query.RULE,
)
RULE_CODES: Final = tuple(rule.code for rule in RULES)
