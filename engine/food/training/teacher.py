"""The transformer teacher: fine-tuned on the few labelled reviews, it labels many more for the small pipeline."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForTokenClassification, AutoTokenizer, get_linear_schedule_with_warmup

from engine.food.context import Indices
from engine.food.sampling import sentence_bounds
from engine.food.training.labels import OUTSIDE, Labelled
from engine.text.tokens import Tokens

EPOCHS = 4
LEARNING_RATE = 1.2e-4
SHARE_WITHOUT_FOOD = 0.3  # of the sentences that name no food, how many an epoch sees
_IGNORED = -100  # transformers' label for a position without a loss


class Teacher:
    def __init__(self, model: str | Path) -> None:
        """`model` is a name on the Hugging Face hub, or a folder."""
        self.tokenizer = AutoTokenizer.from_pretrained(model)
        self.network = AutoModelForTokenClassification.from_pretrained(model, num_labels=3)

    def save(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(folder)
        self.network.save_pretrained(folder)

    def fit(self, labelled: Labelled, *, seed: int) -> None:
        random = np.random.default_rng(seed)
        first, stop = sentence_bounds(labelled.tokens)
        has_food = np.maximum.reduceat(labelled.labels, first) != OUTSIDE
        batches = []
        for _ in range(EPOCHS):
            seen = random.permutation(np.flatnonzero(has_food | (random.random(len(first)) < SHARE_WITHOUT_FOOD)))
            epoch = list(_by_length(first[seen], stop[seen], size=16))
            batches += [epoch[index] for index in random.permutation(len(epoch))]

        self.network.train().base_model.embeddings.requires_grad_(False)
        optimizer = torch.optim.AdamW(self.network.parameters(), lr=LEARNING_RATE, fused=True)
        schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 10, len(batches))
        for batch in batches:
            inputs, token = self._encode(labelled.tokens, batch)
            targets = torch.from_numpy(np.where(token >= 0, labelled.labels[token], _IGNORED))
            self.network(**inputs, labels=targets).loss.backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    def label(self, tokens: Tokens) -> NDArray[np.int64]:
        labels = np.full(len(tokens), OUTSIDE)
        self.network.eval()
        with torch.inference_mode():
            for batch in _by_length(*sentence_bounds(tokens), size=32):
                inputs, token = self._encode(tokens, batch)
                labels[token[token >= 0]] = self.network(**inputs).logits.argmax(-1).numpy()[token >= 0]
        return labels

    def _encode(self, tokens: Tokens, batch: list[tuple[int, int]]) -> tuple[dict, Indices]:
        """The network's inputs, and for each word piece the token that it begins, or -1."""
        words = [tokens.words(first, stop) for first, stop in batch]
        inputs = self.tokenizer(words, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt")
        word = np.array([[-1 if at is None else at for at in inputs.word_ids(row)] for row in range(len(batch))])
        begins = (word >= 0) & (word != np.roll(word, 1, axis=1))
        return inputs, np.where(begins, word + np.array(batch)[:, :1], -1)


def whole_words(model: Path) -> list[str]:
    """The teacher's word pieces, which include the common words and names of English."""
    return list(AutoTokenizer.from_pretrained(model).get_vocab())


def _by_length(first: Indices, stop: Indices, *, size: int) -> Iterator[list[tuple[int, int]]]:
    """Batches of sentences of like length, which need little padding."""
    order = np.argsort(stop - first, kind="stable")
    for at in range(0, len(order), size):
        yield [(int(first[index]), int(stop[index])) for index in order[at : at + size]]
