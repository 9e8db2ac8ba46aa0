"""The paper's equations written plainly: an utterance, a beam and a step at a time, with a GRU model's own weights.

The tests hold the vectorised code to it, and paper_speed.py measures against it.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import torch
from torch import Tensor, nn

from hier_summ.models.features import token_features, utterance_features
from hier_summ.models.layout import Layout


@dataclass
class Memory:
    ids: list[Tensor]  # for each utterance, (tokens,)
    words: list[Tensor]  # for each utterance, (tokens, width)
    utterances: Tensor  # (utterances, width)


def read_both_ways(layers: nn.Module, states: Tensor) -> Tensor:
    for forwards, backwards in zip(layers.forwards, layers.backwards, strict=True):
        states = torch.cat([forwards(states)[0], backwards(states.flip(0))[0].flip(0)], dim=1)
    return states


def encode(model: Any, inputs: Any) -> Memory:
    """`inputs` is one transcript from the tokenizer. There is no dropout."""
    encoder, config, ids = model.base_model, model.config, inputs["input_ids"]
    layout, lengths = Layout.of(inputs["utterance_ids"], None), inputs["utterance_ids"][0].bincount().tolist()
    vectors = encoder.words.embeddings(ids[0])
    if config.meeting_features:  # extra inputs, which are no part of the equations
        vectors = torch.cat([vectors, token_features(ids, layout)], dim=1)
    words = [read_both_ways(encoder.words.gru, utterance) for utterance in vectors.split(lengths)]
    pooled = config.pooled_utterances
    vectors = torch.stack([torch.cat([each.mean(0), each.amax(0)]) if pooled else each[-1] for each in words])
    if config.meeting_features:
        vectors = torch.cat([vectors, utterance_features(inputs["speaker_ids"], layout)], dim=1)
    states = read_both_ways(encoder.utterances.gru, vectors)
    if pooled:
        states = states + encoder.utterances.shortcut(vectors).tanh()
    return Memory(list(ids[0].split(lengths)), words, states)


def attend(attention: nn.Module, state: Tensor, memory: Memory) -> tuple[Tensor, list[Tensor]]:
    """Equations 1 and 2: attention on each utterance, and on each utterance's words."""
    query = attention.word_query(state)
    if attention.utterance_query is None:
        on_words = (torch.cat(memory.words) @ query).softmax(0).split([len(words) for words in memory.words])
        return torch.stack([weights.sum() for weights in on_words]), list(on_words)
    on_utterances = (memory.utterances @ attention.utterance_query(state)).softmax(0)
    pairs = zip(on_utterances, memory.words, strict=True)
    return on_utterances, [share * (words @ query).softmax(0) for share, words in pairs]


def step(model: Any, token: int, state: Tensor, memory: Memory) -> tuple[Tensor, Tensor, Tensor]:
    """Equation 3: the next token's log-probabilities, the attention on utterances, and the decoder's new state."""
    decoder = model.decoder
    state = decoder.gru(decoder.embeddings(torch.tensor([token])), state[None])[0][0]
    on_utterances, on_words = attend(decoder.attention, state, memory)
    context = sum(weights @ words for weights, words in zip(on_words, memory.words, strict=True))
    features = torch.cat([context, state])
    scores = decoder.output(decoder.narrow(features) * decoder.scale).log_softmax(0)
    if decoder.copy_gate is not None:
        gate = decoder.copy_gate(features).sigmoid()
        copied = torch.zeros_like(scores).index_add(0, torch.cat(memory.ids), torch.cat(on_words))
        scores = ((1 - gate) * scores.exp() + gate * copied + 1e-12).log()
    return scores, on_utterances, state


def first_state(model: Any, memory: Memory) -> Tensor:
    return model.decoder.bridge(memory.utterances[-1])


def teacher_force(model: Any, memory: Memory, labels: list[int]) -> tuple[Tensor, Tensor]:
    """Log-probabilities (steps, vocabulary) and attention (steps, utterances)."""
    state, scores, attention = first_state(model, memory), [], []
    for token in [model.config.decoder_start_token_id, *labels[:-1]]:
        own_scores, own_attention, state = step(model, token, state, memory)
        scores.append(own_scores)
        attention.append(own_attention)
    return torch.stack(scores), torch.stack(attention)


def sentences_of(tokens: list[int], separator: int) -> list[range]:
    """The positions of each whole sentence, its separator included."""
    ends = [position + 1 for position, token in enumerate(tokens) if token == separator]
    return [range(start, end) for start, end in zip([0, *ends], ends, strict=False)]


def mean_distance(rows: Tensor) -> Tensor:
    distances = [(first - second).norm() for first, second in combinations(rows, 2)]
    return torch.stack(distances).mean() if distances else torch.tensor(0.0)


def diversity(attention: Tensor, sentences: list[range]) -> tuple[Tensor, Tensor]:
    """Equations 4 to 7: intra- and inter-sentence diversity."""
    rows = [attention[list(sentence)] for sentence in sentences]
    intra = torch.stack([mean_distance(each) for each in rows]).mean()
    return intra, mean_distance(torch.stack([each.mean(0) for each in rows]))


def loss(model: Any, batch: Any, weights: dict[str, float]) -> Tensor:
    """Equation 12, for one fully labelled meeting from MeetingCollator."""
    memory, labels, heads = encode(model, batch), batch["labels"][0], model.encoder.heads.layers
    scores, attention = teacher_force(model, memory, labels.tolist())
    smoothing = model.config.label_smoothing
    likelihood = -((1 - smoothing) * scores[range(len(labels)), labels] + smoothing * scores.mean(1)).mean()
    acts = nn.functional.cross_entropy(heads["dialogue_act"](memory.utterances), batch["dialogue_act_labels"][0])
    salient = heads["salience"](memory.utterances)[:, 0].sigmoid()
    salience = nn.functional.binary_cross_entropy(salient, batch["salience_labels"][0])
    intra, inter = diversity(attention, sentences_of(labels.tolist(), model.config.sep_token_id))
    auxiliary = weights["dialogue_act"] * acts + weights["salience"] * salience
    return likelihood + auxiliary + weights["diversity"] * intra / inter


def unigram_penalty(tokens: list[int], beta: float, vocabulary: int) -> Tensor:
    """Equation 13."""
    return beta * torch.tensor(tokens).bincount(minlength=vocabulary) / len(tokens)


def rejected_tokens(tokens: list[int], size: int, separator: int) -> set[int]:
    """Those that would give the sentence in progress an n-gram of an earlier sentence."""
    sentences = sentences_of(tokens, separator)
    current = tokens[sentences[-1].stop :] if sentences else tokens
    earlier = [tokens[sentence.start : sentence.stop - 1] for sentence in sentences]
    grams = [words[start : start + size] for words in earlier for start in range(len(words) - size + 1)]
    return {gram[-1] for gram in grams if len(current) >= size - 1 and gram[:-1] == current[len(current) - size + 1 :]}


def beam_search(model: Any, memory: Memory, beams: int, steps: int, beta: float, size: int) -> list[int]:
    """The best `steps` tokens, for a summary that may not yet end. Only the paper's two rules apply."""
    config = model.config
    hypotheses = [(0.0, [config.decoder_start_token_id], first_state(model, memory))]
    for _ in range(steps):
        candidates = []
        for total, tokens, before in hypotheses:
            scores, _, state = step(model, tokens[-1], before, memory)
            scores = scores - unigram_penalty(tokens, beta, len(scores))
            scores[[config.eos_token_id, *rejected_tokens(tokens, size, config.sep_token_id)]] = -torch.inf
            best = zip(*(part.tolist() for part in scores.topk(beams)), strict=True)
            candidates += [(total + score, [*tokens, token], state) for score, token in best]
        hypotheses = sorted(candidates, key=lambda candidate: -candidate[0])[:beams]
    return hypotheses[0][1]
