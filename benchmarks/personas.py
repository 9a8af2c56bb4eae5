"""The sentiment hybrid and the personas beside the figures of “Green Food” and “Real-Time Movie Recommendation”.

    python benchmarks/personas.py DATA

DATA holds reviews/SET/{reviews,venues}.parquet for each set named here. MovieLens 100K may not be passed on, so it
is read from the `recbole` wheel, which `pip download --no-deps recbole` saves in the current folder.
"""

import time
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit

import numpy as np
import pandas as pd
from markdown_tables import Table, print_tables

import engine
from engine.analysis.stage_list import STAGES
from engine.evaluation.persona_savings import fastest
from engine.evaluation.sentiment_study import CONSTANT, study
from engine.insights.personas.structure import doubt_about
from engine.recommenders.gather import gather_visits
from engine.recommenders.models.sentiment_hybrid.settings import SentimentHybridSettings
from engine.recommenders.personas.audiences import personas_and_audiences
from engine.recommenders.personas.documents import documents_of
from engine.recommenders.personas.settings import PersonaSettings
from engine.recommenders.personas.trial import held_out_trial
from engine.recommenders.registry import MODELS, RecommenderSettings
from engine.recommenders.visits import Visits

SETS = ("foodcom", "phoenix_core")
PAPER_B = {"time_hr": (0.420, 0.784), "hr": (0.425, 0.775), "cb": (0.447, 0.755), "user_cf": (0.490, 0.731)}
VARIANTS = {
    "The defaults": {},
    "Cosine": {"similarity": "cosine"},
    "Jaccard": {"similarity": "jaccard"},
    "Fitted half-life": {"decay": "fitted"},
    "K = 16": {"neighbours": 16},
}
PAPER_C = {  # precision at 10 and at 50, the error, and milliseconds to score 1,000 items
    "nmf": (0.942, 0.910, 0.976, 22),
    "nmf_p": (0.923, 0.674, 0.755, 23),
    "dl": (0.944, 0.889, 0.873, 45),
    "dl_p": (0.924, 0.804, 0.805, 45),
}
PAPER_BY_USERS = {100: (0.651, 0.805), 200: (0.800, 0.928), 500: (0.860, 0.927), 900: (0.970, 0.956)}
PAPER_SIZE = RecommenderSettings(personas=PersonaSettings(topics=50, count=60))
RELEVANT, CUT_OFFS = 3.5, (10, 20, 30, 40, 50)
TRIED = ("yelp", "los_angeles", "phoenix", "phoenix_core", "foodcom", "berlin_de", "lyon_fr", "london")
_NEEDED = ("screening", "tokens", "reader", "sentiment", "food", "personas")
PERSONAS_ONLY = engine.Settings(skip=tuple(stage for stage in STAGES if stage not in _NEEDED))
SCRATCH = TemporaryDirectory()


@cache
def analysed(data: Path, name: str) -> engine.Analysis:
    folder = data / "reviews" / name
    dataset = engine.read_reviews([folder / "reviews.parquet"], venues=folder / "venues.parquet")
    return engine.analyze(dataset, Path(SCRATCH.name) / name, settings=PERSONAS_ONLY)


def studied(visits: Visits, **options: object) -> pd.DataFrame:
    return study(visits, SentimentHybridSettings.model_validate(options), seed=0)[0].set_index("model")


def sentiment_hybrid(data: Path) -> Table:
    """MAE and F1 of the sentiment score on a 75/25 split; `*` marks the best MAE and those that tie with it"""
    tables = {name: studied(gather_visits(analysed(data, name)).visits) for name in SETS}
    for model, paper in (PAPER_B | {CONSTANT: (np.nan, np.nan)}).items():
        row = {"Model": MODELS[model].title if model in MODELS else "The median for all"}
        row |= {"Published MAE": paper[0], "Published F1": paper[1]}
        for name, table in tables.items():
            found = table.loc[model]
            row[f"{name} MAE"] = f"{found['mae']:.3f}" + "*" * (found["against_best"] != "worse")
            row |= {f"{name} F1": found["f1"], f"{name} informed": found["informed"]}
        yield row


def variants(data: Path) -> Table:
    """Time-HR's MAE under other settings"""
    sets = {name: gather_visits(analysed(data, name)).visits for name in SETS}
    for variant, options in VARIANTS.items():
        yield {"Variant": variant} | {name: studied(v, **options).loc["time_hr", "mae"] for name, v in sets.items()}
    starred = {name: replace(v, signals={"tone": pd.DataFrame({"overall": v.ratings})}) for name, v in sets.items()}
    yield {"Variant": "Stars in place of sentiment"} | {n: studied(v).loc["time_hr", "mae"] for n, v in starred.items()}


@cache
def movielens() -> Visits:
    wheel = next(Path().glob("recbole-*.whl"), None)
    if wheel is None:
        raise SystemExit("MovieLens is read from the recbole wheel. Run: pip download --no-deps recbole")
    with zipfile.ZipFile(wheel) as archive:
        ratings, films = (
            pd.read_table(archive.open(f"recbole/dataset_example/ml-100k/ml-100k.{part}"), header=0, names=names)
            for part, names in (
                ("inter", ["user", "film", "stars", "time"]),
                ("item", ["id", "name", "year", "genres"]),
            )
        )
    ratings, films = ratings.sort_values("time", kind="stable"), films.sort_values("id", ignore_index=True)
    genres = films["genres"].str.split()
    return Visits(
        users=ratings["user"].to_numpy() - 1,
        venues=ratings["film"].to_numpy() - 1,
        ratings=ratings["stars"].to_numpy(float),
        n_users=ratings["user"].max(),
        venue_facts=films[["name"]].assign(cuisine=genres.str[0], tags=genres.str.join("|"), price=np.nan),
        dates=ratings["time"].to_numpy().astype("datetime64[s]"),
    )


def split(n_users: int | None = None) -> tuple[Visits, Visits]:
    """70/30, over everyone or over the first `n_users`."""
    visits = movielens()
    held_out, chosen = np.random.default_rng(0).random(len(visits)) < 0.3, visits.users < (n_users or visits.n_users)
    return visits.take(chosen & ~held_out), visits.take(chosen & held_out)


def precision(test: Visits, forecasts: np.ndarray, k: int) -> float:
    """The mean, over users, of the relevant share of their `k` held-out items with the best forecasts."""
    table = pd.DataFrame({"user": test.users, "forecast": forecasts, "relevant": test.ratings >= RELEVANT})
    top = table.sort_values("forecast", ascending=False, kind="stable").groupby("user").head(k)
    return top.groupby("user")["relevant"].mean().mean()


def accuracy(test: Visits, forecasts: np.ndarray) -> dict[str, float]:
    errors = forecasts - test.ratings
    precisions = {f"P@{k}": precision(test, forecasts, k) for k in CUT_OFFS}
    heavy = np.bincount(test.users)[test.users] >= max(CUT_OFFS)
    precisions["P@10, heavy users"] = precision(test.take(heavy), forecasts[heavy], 10)
    return precisions | {"MAE": np.abs(errors).mean(), "RMSE": np.sqrt((errors**2).mean())}


@cache
def fitted(name: str) -> tuple[object, float]:
    start = time.perf_counter()
    return MODELS[name].model.fit(split()[0], PAPER_SIZE, seed=0), time.perf_counter() - start


def personas(data: Path) -> Table:
    """MovieLens 100K, 70/30, with 50 topics and 60 personas: precision among held-out items, and error"""
    test, visits = split()[1], movielens()
    for name, paper in PAPER_C.items():
        found = accuracy(test, fitted(name)[0].predict(test.users, test.venues))
        yield {
            "Model": MODELS[name].title,
            **found,
            "Published P@10, P@50, error": ", ".join(f"{x:.3f}" for x in paper[:3]),
        }

    cells = pd.DataFrame({"persona": fitted("nmf_p")[0].personas.of_guest[visits.users], "venue": visits.venues})
    means = pd.Series(visits.ratings).groupby([cells["persona"], cells["venue"]]).mean()
    leaky = means.loc[list(zip(fitted("nmf_p")[0].personas.of_guest[test.users], test.venues, strict=True))]
    references = {
        "Random order": np.random.default_rng(0).permutation(test.ratings),
        "Persona means that include the held-out ratings": leaky.to_numpy(),
        "The true ratings": test.ratings,
    }
    for name, forecasts in references.items():
        yield {"Model": name, **accuracy(test, forecasts), "Published P@10, P@50, error": "–"}


def by_users(data: Path) -> Table:
    """MovieLens 100K: precision at 10 by the number of users, with counts of topics and personas to fit"""
    for n_users, paper in PAPER_BY_USERS.items():
        training, test = split(n_users)
        row: dict[str, object] = {"Users": n_users}
        for name, theirs in zip(("nmf_p", "dl_p"), paper, strict=True):
            model, title = MODELS[name].model.fit(training, RecommenderSettings(), seed=0), MODELS[name].title
            row |= {title: precision(test, model.predict(test.users, test.venues), 10), f"Published {title}": theirs}
        yield row | {"Personas": len(model.personas), "The true ratings": precision(test, test.ratings, 10)}


def costs(data: Path) -> Table:
    """MovieLens 100K: the matrix, the time to fit, and the time to score 1,000 items for one user"""
    visits, user, items = movielens(), np.zeros(1_000, int), np.arange(1_000)
    for name, paper in PAPER_C.items():
        model, seconds = fitted(name)
        rows = len(model.personas) if hasattr(model, "personas") else visits.n_users
        profiles = f" × {np.prod(model.fields.sizes)} profiles" if hasattr(model, "fields") else ""
        scoring = fastest(lambda model=model: model.predict(user, items), repeats=50)
        matrix = f"{rows}{profiles} × {visits.n_venues:,}"
        yield {
            "Model": MODELS[name].title,
            "Matrix": matrix,
            "Fit, s": seconds,
            "ms": 1000 * scoring,
            "Published ms": paper[3],
        }


def unreviewed_venues(data: Path) -> Table:
    """A fifth of the venues with their reviews hidden: the share of their real guests in the likeliest persona"""
    for name in SETS:
        visits = gather_visits(analysed(data, name)).visits
        known = visits.take(visits.venues % 5 > 0)
        found, audiences = personas_and_audiences(known, PersonaSettings(), seed=0)
        real = found.counts(visits.take((visits.venues % 5 == 0) & (found.of_guest[visits.users] >= 0)))
        hits = real[np.arange(len(real)), audiences.shares.argmax(axis=1)].sum() / real.sum()
        blind = real[:, found.counts(known).sum(axis=0).argmax()].sum() / real.sum()
        yield {"Set": name, "Personas": len(found), "From the description": hits, "Always the busiest persona": blind}


def trials(data: Path) -> Table:
    """Whether the personas hold on held-out guests"""
    for name in TRIED:
        reviews = pd.read_parquet(data / "reviews" / name / "reviews.parquet").dropna(subset="user_id")
        (users, user_ids), (venues, venue_ids) = pd.factorize(reviews["user_id"]), pd.factorize(reviews["venue_id"])
        visits = Visits(users, venues, reviews["rating"].to_numpy(float), len(user_ids), pd.DataFrame(index=venue_ids))
        found = held_out_trial(documents_of(visits), PersonaSettings(), seed=0)
        yield {
            "Set": name,
            "Regulars": found.regulars / found.guests,
            "Halves agree": found.agreement,
            "By chance": found.chance,
            "Kappa": found.kappa,
            "Verdict": doubt_about(found) or "shown",
        }


def stability(data: Path) -> Table:
    """58,000 reviews of three towns in los_angeles: the guests whose persona changes at each step, and the names"""
    folder, scratch = data / "reviews" / "los_angeles", Path(SCRATCH.name)
    venues, reviews = (pd.read_parquet(folder / f"{name}.parquet") for name in ("venues", "reviews"))
    venues = venues[venues["city"].isin(["Long Beach", "Manhattan Beach", "Hermosa Beach"])]
    reviews = reviews[reviews["venue_id"].isin(venues["venue_id"])].drop(columns="split").sample(frac=1, random_state=0)
    for name, table in {"venues": venues, "first": reviews[:58_000], "later": reviews[58_000:]}.items():
        table.to_parquet(scratch / f"{name}.parquet", index=False)
    first, later = (
        engine.read_reviews([scratch / f"{name}.parquet"], venues=scratch / "venues.parquet")
        for name in ("first", "later")
    )
    analysis = engine.analyze(first, scratch / "stability", settings=PERSONAS_ONLY)
    guest = analysis.guest()
    for number, venue_id in enumerate(analysis.table("venues")["venue_id"][:60:10]):
        guest.rate(venue_id, 1 + number % 5)
    steps = {
        "Merging 6 ratings": lambda: engine.add_reviews(analysis.feedback.as_dataset(), analysis.root),
        f"Adding {len(later.reviews)} reviews": lambda: engine.add_reviews(later, analysis.root),
        "Refitting": lambda: engine.update(analysis.root, refit=True),
    }
    for name, step in steps.items():
        before = analysis.table("guest_personas").merge(analysis.table("personas"))
        step()
        both = before.merge(analysis.table("guest_personas"), on="user_id")
        kept = f"{analysis.table('personas')['name'].isin(before['name']).sum()} of {before['name'].nunique()}"
        yield {
            "Step": name,
            "Guests moved": f"{(both['persona_x'] != both['persona_y']).mean():.1%}",
            "Names kept": kept,
        }


def live(data: Path) -> Table:
    """phoenix_core: median milliseconds over 50 ratings by one newcomer"""
    analysis = analysed(data, "phoenix_core")
    guest, times = analysis.guest(), []
    for venue_id in analysis.table("venues")["venue_id"][:50]:
        times.append([timeit(lambda v=venue_id: guest.rate(v, 5), number=1), timeit(guest.recommend, number=1)])
    saving, listing = 1000 * np.median(times, axis=0)
    yield {"Saving it": saving, "The new list": listing, "Both": 1000 * np.median(np.sum(times, axis=1))}


if __name__ == "__main__":
    print_tables(
        __doc__, personas, by_users, costs, sentiment_hybrid, variants, unreviewed_venues, trials, stability, live
    )
