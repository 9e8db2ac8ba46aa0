import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hier_summ.language import is_english
from hier_summ.transcript import Transcript, Utterance

ENGLISH = [
    "",
    "Hello",
    "Um. Uh-huh. Mm, er, hmm. Yeah.",
    "er er er um er",
    "😀 👍 42",
    "kubectl rollout restart nginx ingress, etcd quorum, gRPC p99 latency",
    "WE WILL REPLACE THE ROOF",
    "Dan de la Cruz is flying from Los Angeles to Las Vegas.",
    "Ask 田中さん and Наталья about the launch in 東京 😀.",
    "Bonjour à tous! Sorry, let's do this in English, because Priya has joined us today.",
    "Set α to 0.5, β to 2.",
]
FOREIGN = [
    "Guten Morgen, wir müssen heute das Dach besprechen.",
    "Goedemorgen, we moeten het dak van de schuur vervangen.",
    "Bonjour, nous devons remplacer le toit.",
    "Buenos días, tenemos que cambiar el techo.",
    "Bom dia, temos que trocar o telhado.",
    "Buongiorno a tutti, dobbiamo cambiare il tetto.",
    "Jag tycker att vi ska byta taket på fredag.",
    "Myślę, że dach nie jest dobry.",
    "我们今天讨论 Kubernetes 的部署问题。",
    "屋根を交換しましょう。",
    "Доброе утро, нужно заменить крышу.",
    "صباح الخير، يجب أن نغير السقف",
    "हमें छत बदलनी होगी",
    # Lithuanian is in no list.
    "Labas rytas visiems, šiandien turime aptarti dviračių pastogės stogą ir pavasario šventę. Stogas vėl praleidžia"
    " vandenį, pirmadienį sušlapo trys dviračiai. Gavau du pasiūlymus, lopas kainuoja pigiau, bet naujas stogas laikys"
    " ilgiau. Pernai jau lopėme, užteko vos keturiems mėnesiams, todėl keisime viską. Kas paskambins meistrui iki"
    " penktadienio?",
]


def spoken(*texts):
    return Transcript(tuple(map(Utterance, texts)))


@pytest.mark.parametrize("text", ENGLISH)
def test_english(text):
    assert is_english(spoken(text))


@pytest.mark.parametrize("text", FOREIGN)
def test_other_languages(text):
    assert not is_english(spoken(text))


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.sampled_from(FOREIGN[:-1]), st.integers(10, 1500))
def test_the_bulk_decides_and_not_the_opening(foreign, count):
    english = "I think that we should replace the roof."
    assert is_english(spoken(*[foreign] * (count // 10), *[english] * count))
    assert not is_english(spoken(*[english] * (count // 10), *[foreign] * count))
