"""From labelled files to a model folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.personality.files import COMPARISON, SHIPPED, copy_part, weights_path, write_report
from engine.personality.model import CompactModel, FamilyModel
from engine.personality.terms import count_terms
from engine.personality.training.anchors import Anchors
from engine.personality.training.corpus import Corpus
from engine.personality.training.fit import Progress, fit_family
from engine.personality.training.measures import held_out_figures
from engine.personality.training.task import Recipe
from engine.personality.training.teacher import blind_teacher
from engine.personality.training.transformer import Study, save_transformer
from engine.personality.traits import FAMILIES, FAMILY_NAMES
from engine.personality.transformer.design import Design
from engine.text.tokens import tokenize

MAX_AUTHORS = 15_000  # the Gram matrices take about 30 bytes for each pair of authors
MIN_NETWORK_PER_CLASS = 50  # a fifth of them have to calibrate it

Reports = dict[str, dict[str, Any]]


def _silent(message: str) -> None:
    """The default for `progress`."""


def train_compact(
    corpora: Sequence[Corpus], folder: Path, *, anchors: Anchors = (), seed: int = 0, progress: Progress = _silent
) -> Reports:
    """Train each family that `corpora` label, and return their reports.

    A family that none labels stays as it is in `folder`, or is copied from the shipped model.
    """
    by_family = {family: own for family in FAMILIES if (own := [c for c in corpora if c.family == family])}
    for family, own in by_family.items():
        if sum((~corpus.held_out).sum() for corpus in own) > MAX_AUTHORS:
            raise UserError(f"{FAMILY_NAMES[family]} can be trained on {MAX_AUTHORS:,} authors at most: give a sample.")
    folder.mkdir(parents=True, exist_ok=True)
    reports = {}
    for family, own in by_family.items():
        model, reports[family] = fit_family(own, anchors, seed=seed, progress=progress)
        model.save(weights_path(folder, family))
        stored = FamilyModel.load(weights_path(folder, family))  # rounded as it will be in use
        for corpus, entry in zip(own, reports[family]["files"], strict=True):
            if corpus.held_out.any():
                log_odds = stored.log_odds(count_terms(tokenize(corpus.texts[corpus.held_out])))
                entry["test"] = held_out_figures(corpus.labels[corpus.held_out], log_odds, seed=seed)
        write_report(folder, family, reports[family])
    for family in FAMILIES:
        if not weights_path(folder, family).exists():
            copy_part(family, SHIPPED, folder)
    return reports


def check_network_corpora(corpora: Sequence[Corpus]) -> None:
    if {corpus.family for corpus in corpora} != set(FAMILIES):
        raise UserError("The transformer has all nine outputs, so it needs files with MBTI and with Big Five labels.")
    for corpus in corpora:
        labels = corpus.labels[~corpus.held_out]
        if min(labels.sum(axis=0).min(), (~labels).sum(axis=0).min()) < MIN_NETWORK_PER_CLASS:
            raise UserError(
                f"For the transformer, {corpus.name} needs {MIN_NETWORK_PER_CLASS} training authors on each side of "
                "every trait."
            )


def train_transformer(
    corpora: Sequence[Corpus],
    folder: Path,
    cache: Path,
    *,
    design: Design,
    teacher_only: Sequence[Corpus] = (),
    anchors: Anchors = (),
    compare: bool = False,
    seed: int = 0,
    progress: Progress = _silent,
) -> Reports:
    """Add a transformer to `folder`, whose compact model, trained on `corpora` and `teacher_only`, is its teacher.

    Each finished step is kept in `cache`. With `compare`, the comparison of methods is written too.
    """
    check_network_corpora(corpora)
    recipe = Recipe(seed=seed)
    study = Study.prepare(design, corpora, anchors, cache, seed=seed, progress=progress)
    teacher = blind_teacher(corpora, teacher_only, anchors, cache, seed=seed, progress=progress)
    progress("Training without the validation rows")
    trial_task = study.taught_by(teacher, validating=True)
    trial = study.run(trial_task, recipe)
    progress("Training on all training rows")
    final = study.run(study.taught_by(CompactModel.load(folder), validating=False), recipe)
    reports = save_transformer(study, trial, final, folder, seed=seed)
    if compare:
        from engine.personality.training import comparison  # imports sklearn and XGBoost

        write_report(folder, COMPARISON, comparison.compare(study, trial_task, recipe, progress=progress))
    return reports
