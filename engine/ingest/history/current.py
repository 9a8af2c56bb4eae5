"""The reviews and venues that follow from a ledger. Of each field, the newest version that has it wins."""

from collections import Counter

import pandas as pd

from engine.columns import (
    ADDED,
    DATE,
    DATE_PRECISION,
    LANGUAGE,
    NAME,
    RATING,
    REVIEW_ID,
    ROW,
    TEXT,
    USER_ID,
    USER_NAME,
    VENUE_ID,
)
from engine.ingest import venues as venue_table
from engine.ingest.dataset import REVIEW_TYPES, VENUE_TYPES, Dataset, conform
from engine.ingest.history.ledger import ADDITION, Ledger, substituted
from engine.ingest.history.matching import wording
from engine.ingest.report import Report
from engine.ingest.sameness import TELLING_CHARACTERS, drift
from engine.ingest.values.strings import is_in
from engine.ingest.venue_keys import UNNAMED, comparable


def current(ledger: Ledger) -> Dataset:
    """Its reviews are in order of `row`, and `added` is the first addition that brought each."""
    reviews = _reviews(ledger)
    set_aside = ledger.set_aside.drop(columns=ADDITION).reset_index(drop=True)
    return Dataset(reviews, _venues(ledger, reviews[VENUE_ID]), set_aside, _report(ledger, reviews))


def oldest_first(ledger: Ledger) -> pd.DataFrame:
    """Every version, indexed by its position in the ledger, with `added` for the first addition that brought it."""
    order = ledger.sightings.sort_values(["as_of", "turn"], kind="stable").drop_duplicates("version", keep="last")
    versions = ledger.versions.assign(
        **{
            ROW: ledger.rows(),
            VENUE_ID: substituted(ledger.versions[VENUE_ID], ledger.merges()),
            ADDED: ledger.sightings.groupby("version")["addition"].min(),
        }
    )
    return versions.iloc[order["version"]]


def same_guests(versions: pd.DataFrame) -> dict[str, str]:
    """The first id of each guest who has had several, as when exports gain a column of ids beside the names.

    A name under which several ids have written stays apart from them all.
    """
    signed = versions[[ROW, USER_ID, USER_NAME]].dropna(subset=USER_ID).sort_index()
    ids = signed[signed.duplicated(ROW, keep=False)].drop_duplicates([ROW, USER_ID])
    ids = ids[ids.duplicated(ROW, keep=False)]
    if ids.empty:
        return {}
    links = pd.DataFrame({"one": ids.groupby(ROW)[USER_ID].transform("first"), "other": ids[USER_ID]})
    links = links[links["one"] != links["other"]]
    named = signed[(signed[USER_NAME] != signed[USER_ID]) & is_in(signed[USER_NAME], signed[USER_ID])]
    named = named[~named[USER_NAME].isin(links["one"]) & ~named[USER_NAME].isin(links["other"])]
    pairs = {*zip(links["one"], links["other"], strict=True), *zip(named[USER_NAME], named[USER_ID], strict=True)}
    seniority = {user_id: place for place, user_id in enumerate(signed[USER_ID].unique())}
    ordered = {tuple(sorted(pair, key=seniority.__getitem__)) for pair in pairs}
    partners = Counter(user_id for pair in ordered for user_id in pair)
    return {later: first for first, later in ordered if partners[first] == partners[later] == 1}


def _reviews(ledger: Ledger) -> pd.DataFrame:
    versions = oldest_first(ledger)
    versions[USER_ID] = substituted(versions[USER_ID], same_guests(versions))
    several = versions.duplicated(ROW, keep=False)
    reviews = pd.concat([versions[~several], _newest(versions[several])]) if several.any() else versions
    unused = [name for name in reviews if name not in REVIEW_TYPES and reviews[name].isna().all()]
    return reviews.drop(columns=unused).sort_values(ROW, ignore_index=True)


def _newest(versions: pd.DataFrame) -> pd.DataFrame:
    """A row for each review. What an export lacks, cuts short or knows less exactly does not replace anything."""
    whole = versions.assign(**{VENUE_ID: versions[VENUE_ID].mask(versions[VENUE_ID] == UNNAMED)})
    whole.loc[_cut_short(versions), [TEXT, LANGUAGE]] = None
    reviews = whole.groupby(ROW).last()
    reviews[VENUE_ID] = reviews[VENUE_ID].fillna(UNNAMED)
    reviews[ADDED] = versions.groupby(ROW)[ADDED].min()
    reviews[REVIEW_ID] = versions.sort_index().groupby(ROW)[REVIEW_ID].first()
    accounts = versions[USER_ID].mask(versions[USER_ID] == versions[USER_NAME])
    reviews[USER_ID] = accounts.groupby(versions[ROW]).last().fillna(reviews[USER_ID])
    dated = versions[versions[DATE].notna()]
    finest = dated[drift(dated) == drift(dated).groupby(dated[ROW]).transform("min")]
    reviews[[DATE, DATE_PRECISION]] = finest.drop_duplicates(ROW, keep="last").set_index(ROW)[[DATE, DATE_PRECISION]]
    return reviews.reset_index()


def _cut_short(versions: pd.DataFrame) -> pd.Index:
    """The versions whose text is only the opening of another's with the same stars, as before "Read more"."""
    texts = versions[[ROW, RATING, TEXT]].dropna(subset=TEXT)
    texts = texts[texts.groupby(ROW)[TEXT].transform("nunique") > 1]
    texts = texts.assign(words=wording(texts[TEXT]))
    pairs = texts[texts[TEXT].str.len() >= TELLING_CHARACTERS].reset_index(names="version")
    pairs = pairs.merge(texts.drop_duplicates(), on=ROW, suffixes=("", "_other"))
    pairs = pairs[~((pairs[RATING] - pairs[f"{RATING}_other"]).abs() > 0)]
    pairs = pairs[pairs[TEXT].str.len() < pairs[f"{TEXT}_other"].str.len()]
    opens = [other.startswith(one) for one, other in zip(pairs.words, pairs.words_other, strict=True)]
    return pd.Index(pairs["version"][pd.Series(opens, pairs.index, bool)])


def _venues(ledger: Ledger, reviewed: pd.Series) -> pd.DataFrame:
    """An export that repeats what an earlier one said does not undo a table of restaurants that came between."""
    in_order = sorted(ledger.additions, key=lambda addition: (addition.as_of, addition.number))
    places = {addition.number: place for place, addition in enumerate(in_order)}
    facts = ledger.venues.sort_values(ADDITION, key=lambda numbers: numbers.map(places), kind="stable")
    from_table = facts.pop(ADDITION).isin([addition.number for addition in in_order if addition.kind == "venues"])
    for name in facts.columns.drop(VENUE_ID):
        said = facts[[VENUE_ID]].assign(value=comparable(facts[NAME]) if name == NAME else facts[name])
        facts[name] = facts[name].mask(said.duplicated() & ~from_table)
    facts = facts.groupby(VENUE_ID, sort=False).last()
    ids = pd.Index(ledger.venues[VENUE_ID].unique()).union(reviewed.unique(), sort=False)
    venues = venue_table.merged(facts.reindex(ids).rename_axis(VENUE_ID).reset_index(), ledger.merges())
    emptied = (venues[VENUE_ID] == UNNAMED) | is_in(venues[VENUE_ID], ledger.versions[VENUE_ID])
    emptied &= ~is_in(venues[VENUE_ID], reviewed)
    venues = conform(venues[~emptied].dropna(axis="columns", how="all"), VENUE_TYPES)
    return venues.assign(**{NAME: venues[NAME].fillna(venues[VENUE_ID])})


def _report(ledger: Ledger, reviews: pd.DataFrame) -> Report:
    reports, merges = [addition.report for addition in ledger.additions], ledger.merges()
    aliases = {old: merges.get(new, new) for addition in ledger.additions for old, new in addition.aliases.items()}
    set_aside = sum(report.set_aside for report in reports)
    rows = max(sum(report.rows for report in reports), len(reviews) + set_aside)
    return Report(
        layouts=[layout for report in reports for layout in report.layouts],
        rows=rows,
        kept=len(reviews),
        duplicates=rows - len(reviews) - set_aside,
        set_aside=set_aside,
        export_date=max(filter(None, (report.export_date for report in reports)), default=None),
        relative_dates=sum(min(addition.report.relative_dates, addition.new) for addition in ledger.additions),
        languages=reviews[LANGUAGE].value_counts().to_dict(),
        same_venues=aliases | merges,
        notes=list(dict.fromkeys(note for report in reports for note in report.notes)),
    )
