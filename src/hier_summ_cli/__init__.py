"""The hier-summ command.

It lives beside the library because importing hier_summ imports transformers, which takes seconds, and `--help` or a
mistyped file name should not wait for that. Each subcommand is a module with a `run(arguments)` function.
"""
