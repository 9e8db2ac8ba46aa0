from hier_summ import Sentence, Summary, Transcript, Utterance
from hier_summ.evidence import MOST, with_evidence, with_inferred_evidence, word_overlap

TRANSCRIPT = Transcript(tuple(map(Utterance, ["The remote is big.", "Rubber remotes.", "A remote.", *["Yes."] * 97])))


def cited(text, attention):
    weights = [0.0] * 100
    for index, weight in attention.items():
        weights[index] = weight
    return with_evidence([Sentence(text, attention=tuple(weights))], TRANSCRIPT)[0].evidence


def test_rare_words_count_for_more_and_function_words_for_nothing():
    rubber, remote, nothing = word_overlap(["It is rubber.", "The remote.", "It is the one."], TRANSCRIPT)
    assert rubber[1] > remote[0] == remote[1] > rubber[0] == 0
    assert not nothing.any()


def test_attention_decides_where_no_word_is_shared():
    assert cited("They agreed.", {50: 0.6, 7: 0.4}) == (7, 50)


def test_shared_words_bring_in_an_utterance_that_had_no_attention():
    assert cited("It will be rubber.", {50: 0.6, 7: 0.4}) == (1, 7, 50)


def test_even_attention_cites_only_a_few():
    evidence = cited("A big remote.", dict.fromkeys(range(100), 0.01))
    assert len(evidence) <= MOST
    assert evidence[:3] == (0, 1, 2)


def test_a_model_that_never_reads_cites_nothing():
    assert with_evidence([Sentence("A big remote.")], TRANSCRIPT)[0].evidence == ()


def test_evidence_is_inferred_only_where_there_is_none():
    sentences = (Sentence("Rubber."), Sentence("Rubber.", evidence=(9,)), Sentence("Steel."))
    linked = with_inferred_evidence(Summary(TRANSCRIPT, sentences))
    assert [sentence.evidence for sentence in linked.sentences] == [(1,), (9,), ()]
