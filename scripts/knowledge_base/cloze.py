"""Asks a masked language model which concepts people would name for a term."""

import json
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

MODEL = "google-bert/bert-base-uncased"
PATTERNS = ("{} and other [MASK].", "[MASK] such as {}.")
ANSWERS_KEPT = 12
BATCH = 256

Answers = dict[str, dict[str, float]]
"""For each term, the words that fill the gap, with their mean probability."""


def ask(terms: Iterable[str], cache: Path) -> Answers:
    """The model's answers. They take minutes, so they are kept in `cache` for the next build."""
    answers: Answers = json.loads(cache.read_text()) if cache.exists() else {}
    wanted = sorted(set(terms))
    if new := [term for term in wanted if term not in answers]:
        answers |= _fill_gaps(new)
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_text(json.dumps(answers))
    return {term: answers[term] for term in wanted}


@torch.inference_mode()
def _fill_gaps(terms: list[str]) -> Answers:
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    # Narrower floats round differently from one processor to the next, and most have to emulate them.
    model = AutoModelForMaskedLM.from_pretrained(MODEL, dtype=torch.float32).eval()
    lengths = {term: len(tokenizer.tokenize(term)) for term in terms}
    answers: Answers = {}
    for _, group in groupby(sorted(terms, key=lengths.__getitem__), key=lengths.__getitem__):
        same_length = list(group)
        for start in range(0, len(same_length), BATCH):
            batch = same_length[start : start + BATCH]
            probabilities = 0
            for pattern in PATTERNS:
                prompts = tokenizer([pattern.format(term) for term in batch], return_tensors="pt")
                gaps = model.bert(**prompts).last_hidden_state[prompts.input_ids == tokenizer.mask_token_id]
                probabilities += model.cls(gaps).softmax(dim=-1) / len(PATTERNS)
            for term, values, ids in zip(batch, *probabilities.topk(ANSWERS_KEPT), strict=True):
                words = tokenizer.convert_ids_to_tokens(ids)
                answers[term] = {
                    word: round(value, 4) for word, value in zip(words, values.tolist(), strict=True)
                }
    return answers
