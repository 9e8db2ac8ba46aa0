"""The tokenizer of a new recurrent punctuator."""

import string
from collections import Counter
from itertools import chain, islice
from typing import Any

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

_SPECIAL = {"pad_token": "[PAD]", "unk_token": "[UNK]", "sep_token": "[SEP]"}
_CHARACTERS = string.ascii_lowercase + string.digits + string.punctuation
_MINIMUM_COUNT = 10  # rarer words are left to their pieces, which then get trained


def build_tokenizer(counts: Counter[str], size: int, encoder: str | None) -> Any:
    """WordPiece in which a common word, even "don't", is one token.

    Room that the text leaves goes to the first entries of `encoder`'s vocabulary, whose embeddings tell the model
    about words that its training text lacks.
    """
    characters = [prefix + character for prefix in ("", "##") for character in _CHARACTERS]
    common = [word for word, count in counts.most_common() if count >= _MINIMUM_COUNT and word.isascii()]
    endings = Counter(f"##{word[-length:]}" for word in counts for length in (2, 3, 4) if len(word) > length + 2)
    pieces = [ending for ending, count in endings.most_common(size // 40) if count > 1]
    if encoder:
        known = AutoTokenizer.from_pretrained(encoder).get_vocab()
        spare = [entry for entry in sorted(known, key=known.get) if entry.isascii() and entry.lstrip("#").isalpha()]
    else:
        spare = [word for word, count in counts.most_common() if count > 1 and word.isascii()]
    entries = islice(dict.fromkeys(chain(_SPECIAL.values(), characters, pieces, common, map(str.lower, spare))), size)
    tokenizer = Tokenizer(models.WordPiece({entry: index for index, entry in enumerate(entries)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(handle_chinese_chars=False, lowercase=True)
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.decoder = decoders.WordPiece()
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **_SPECIAL)
