"""Keeping the libraries' progress bars and advice, which are meant for programmers, off standard error."""

import huggingface_hub
import transformers


def silence_libraries() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()  # the Hub's too
    huggingface_hub.logging.set_verbosity_error()
