"""Each command's flags and help, in a module of its name. None loads anything that does the work.

Such a module has `PURPOSE`, `EXAMPLES` and `declare(parser)`. The command's code is the function
`run`, in the module of the same name in `purity._cli`.
"""

COMMANDS = (
    *("scan", "explain", "init", "check", "diff", "annotate", "export", "testgen", "verify"),
    *("lsp", "suggest", "train", "features", "cache", "completion"),
)
"""In the order of the help."""
