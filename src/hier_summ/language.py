"""Telling English from other languages, by the commonest words and by script."""

import re
import unicodedata
from collections import Counter

from hier_summ.transcript import Transcript

# Words that are also common in another language ("a", "in", "is", "to", "we", "was", "okay") are in neither list.
ENGLISH = re.compile(
    r"the|and|that|this|these|those|it|its|you|your|they|them|their|there|she|his|our|with|what|which|who|when|where"
    r"|why|how|are|were|be|been|have|has|does|did|would|could|should|can|not|but|if|or|from|about|because|just|then"
    r"|than|some|any|very|really|now|out|up|yes|yeah|right|well|good|know|think|like|going|get|got|need|see|one|two"
    r"|next|more|new|still|only|after|before|today|thanks|thank|please|done|of|for|on|at|by|all"
    r"|[a-z]+(?:n't|'ll|'re|'ve)|(?:it|that|there|what|let|he|she)'s|i'[md]|[a-z]{3,}(?:ing|ed|ly|ght|ness)"
)
FOREIGN = frozenset(
    word
    for words in (
        "der das und ich nicht ist wir sie ein eine einen zu auf für auch dass aber noch sind haben wie mit dem oder"
        " wird werden kann können müssen bitte danke guten heute nein sehr wenn schon nach bis",  # German
        "het een ik niet dat zijn voor maar ook dit naar wij hebben heeft moeten kunnen wel nog dus deze jullie wat"
        " bedankt goedemorgen vandaag gaan",  # Dutch
        "le les et est je nous vous pas une que qui dans avec sur ce cette mais du au sont très oui merci bonjour"
        " c'est j'ai aujourd'hui il elle faut tous à",  # French
        "el los las del por para una pero como más está muy sí qué hay este esta eso también gracias hola buenos"
        " todos vamos tenemos hoy es lo y la de en un se",  # Spanish
        "não uma você com isso são muito mas temos obrigado obrigada bom então é da",  # Portuguese
        "che non di è sono della gli questo anche perché abbiamo dobbiamo grazie buongiorno tutti oggi",  # Italian
        "och att det är jag inte på som för och og ikke jeg er har til skal på av af vi",  # Scandinavian
        "nie się jest że na jak ale tak czy dzień dziękuję je že jsem jsme není také",  # Polish, Czech
        "bir ve bu için çok evet değil daha yang dan ini itu tidak untuk kita saya dengan akan",  # Turkish, Malay
        "ja ei että se mutta ovat tämä az és hogy nem egy și să nu este pentru",  # Finnish, Hungarian, Romanian
        "và của là không có chúng tôi ang mga ng sa kwa ya wa hai hain nahi aur ki yn mae",  # others in Latin letters
    )
    for word in words.split()
) - {"dan"}  # a first name
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
NAME_PARTICLES = re.compile(r"\b(?:(?:de|la|del|der|Los|Las|El|La) ){1,2}(?=[A-Z][a-z])")  # Los Angeles

SAMPLED_UTTERANCES, SAMPLED_CHARACTERS = 501, 100_000
LETTERS_PER_WORD = 3  # of other scripts, some of which have no spaces
FOREIGN_SHARE = 0.08
ENOUGH_WORDS, ENGLISH_SHARE = 40, 0.1


def is_english(transcript: Transcript) -> bool:
    """False if most of the transcript is in another language. Too little to tell by, such as "Um.", is English."""
    words = Counter(WORD.findall(NAME_PARTICLES.sub("", _sample(transcript)).lower().replace("’", "'")))
    latin: Counter[str] = Counter()
    other_letters = 0
    for word, count in words.items():
        others = sum(not character.isascii() and _is_other_script(character) for character in word)
        other_letters += others * count
        if not others and word.replace("'", "").isalpha():
            latin[word] = count
    total = latin.total()
    english = sum(count for word, count in latin.items() if ENGLISH.fullmatch(word))
    if other_letters / LETTERS_PER_WORD > total + english:
        return False
    foreign = [count for word, count in latin.items() if word in FOREIGN]
    if len(foreign) > 1 and sum(foreign) > max(english / 2, FOREIGN_SHARE * total):
        return False
    # A language in neither list shows only by the lack of English.
    return len(latin) < ENOUGH_WORDS or english >= ENGLISH_SHARE * total


def _sample(transcript: Transcript) -> str:
    """Text from all parts of the transcript, so that a greeting in another language does not decide."""
    step = len(transcript.utterances) // SAMPLED_UTTERANCES + 1
    sampled = transcript.utterances[:: step | 1]  # an even step would hear only one of two speakers
    text = " ".join(utterance.text for utterance in sampled)[:SAMPLED_CHARACTERS]
    return unicodedata.normalize("NFKC", text)


def _is_other_script(character: str) -> bool:
    return character.isalpha() and not unicodedata.name(character, "").startswith("LATIN")
