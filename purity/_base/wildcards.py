"""Names in which `*` stands for any text, as the library table and the packs write them."""


def matches(pattern: str, name: str) -> bool:
    # Compiling each pattern, as `fnmatch` does, would dominate a small scan.
    prefix, star, rest = pattern.partition("*")
    if not star:
        return pattern == name
    if not name.startswith(prefix):
        return False
    if "*" not in rest:
        return name.endswith(rest, len(prefix))
    return any(matches(rest, name[start:]) for start in range(len(prefix), len(name) + 1))
