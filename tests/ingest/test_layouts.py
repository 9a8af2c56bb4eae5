"""The same twelve reviews, written in many layouts that the reader has no code for."""

import csv
import json
from collections import namedtuple
from datetime import UTC, datetime

import pandas as pd
import pytest

from engine.ingest.read import read_reviews

Venue = namedtuple("Venue", "id name average count city")
Review = namedtuple("Review", "id guest guest_id venue stars day title text")

HERON = Venue("ChIJ0heron", "The Grey Heron", 4.3, 812, "Marlow Ferry")
ZURDA = Venue("ChIJ1zurda", "Luna Zurda", 3.8, 97, "Port Averil")
GUESTS = ["Ada Quill", "Bo Renner", "Cy Marsh", "Di Okafor", "Ed Voss", "Flo Baptiste", "Gus Hale", "Hana Ito"]
GUESTS += ["Ivo Petrak", "Jo Lindqvist", "Ada Quill", "Cy Marsh"]
TEXTS = [
    "The eel pie was rich, and the mash came with real gravy.",
    "We waited forty minutes for two bowls of soup.",
    "Lovely terrace, though the wine list is short.",
    "Best trout I have had in years; book the window table.",
    "Cold chips and a waiter who would rather be elsewhere.",
    'They call it a "small" pudding, but it fed three of us.',
    "Fish tacos with plenty of lime, gone in a minute.",
    "Too loud to talk, and the salsa came from a jar.",
    "Friendly owner, fair prices, very slow card machine.",
    "The mole is worth the drive from anywhere.",
    "Good margaritas and forgettable rice.",
    "Our children ate everything, which never happens.",
]
STARS = [5, 2, 4, 5, 1, 4, 5, 2, 3, 5, 3, 4]
REVIEWS = [
    Review(
        f"Rk{n * 7919 + 104729}xq",
        guest,
        f"10{GUESTS.index(guest) * 48271 + 3000017}55",
        HERON if n < 6 else ZURDA,
        stars,
        datetime(2024, n + 1, 2 * n + 3, tzinfo=UTC),
        " ".join(text.split()[:3]),
        text,
    )
    for n, (guest, stars, text) in enumerate(zip(GUESTS, STARS, TEXTS, strict=True))
]
WORDS = ["Terrible", "Poor", "Average", "Very good", "Excellent"]
FRENCH_MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre".split()  # noqa: SIM905
LAYOUTS = {}


def layout(file, *, lacks="", **written):
    """Register a function from a review to its row. `lacks` names what this layout does not have."""

    def register(row_of):
        LAYOUTS[row_of.__name__] = (file, row_of, lacks.split(), written)
        return row_of

    return register


def per_venue(rows):
    return [(HERON, rows[:6]), (ZURDA, rows[6:])]


@layout("Outscraper.xlsx")
def outscraper(r):
    return {
        "query": r.venue.name,
        "name": r.venue.name,
        "google_id": f"0x{r.venue.count}:0xab",
        "place_id": r.venue.id,
        "location_link": f"https://example.com/{r.venue.id}",
        "reviews": r.venue.count,
        "rating": r.venue.average,
        "reviews_per_score_5": 40,
        "review_id": r.id,
        "author_link": f"https://example.com/{r.guest_id}",
        "author_title": r.guest,
        "author_id": r.guest_id,
        "author_reviews_count": 4,
        "review_text": r.text,
        "owner_answer": "Thank you for coming, and for taking the time to write to us about it.",
        "owner_answer_timestamp": 1735000000,
        "review_rating": r.stars,
        "review_timestamp": int(r.day.timestamp()),
        "review_datetime_utc": f"{r.day:%m/%d/%Y %H:%M:%S}",
        "review_likes": 1,
        "reviews_id": -r.venue.count,
    }


@layout(
    "serpapi.jsonl",
    wrap=lambda rows: [
        {
            "search_metadata": {"id": f"s{venue.count}", "created_at": "2025-01-05 10:00:00 UTC"},
            "place_info": {"title": venue.name, "rating": venue.average, "reviews": venue.count, "type": "Bistro"},
            "topics": [{"keyword": "trout", "mentions": 4}],
            "reviews": reviews,
        }
        for venue, reviews in per_venue(rows)
    ],
)
def serpapi(r):
    return {
        "rating": float(r.stars),
        "date": "a year ago",
        "iso_date": r.day.isoformat(),
        "iso_date_of_last_edit": "2025-01-01T00:00:00Z",
        "source": "Google",
        "review_id": r.id,
        "user": {"name": r.guest, "contributor_id": r.guest_id, "reviews": 3, "photos": 1},
        "snippet": r.text,
        "details": {"service": "Dine in", "meal_type": "Lunch", "food": 4},
        "likes": 0,
    }


@layout(
    "places.json",
    wrap=lambda rows: [
        {"result": {"name": v.name, "place_id": v.id, "rating": v.average, "reviews": reviews}, "status": "OK"}
        for v, reviews in per_venue(rows)
    ],
)
def google_places(r):
    return {
        "author_name": r.guest,
        "author_url": f"https://example.com/{r.guest_id}",
        "language": "en",
        "rating": r.stars,
        "relative_time_description": "a year ago",
        "text": r.text,
        "time": int(r.day.timestamp()),
    }


@layout(
    "places_new.json",
    wrap=lambda rows: {
        "places": [
            {"id": v.id, "displayName": {"text": v.name}, "rating": v.average, "userRatingCount": 5, "reviews": reviews}
            for v, reviews in per_venue(rows)
        ]
    },
)
def google_places_new(r):
    return {
        "name": f"places/{r.venue.id}/reviews/{r.id}",
        "relativePublishTimeDescription": "a year ago",
        "rating": r.stars,
        "text": {"text": r.text, "languageCode": "en"},
        "authorAttribution": {"displayName": r.guest, "uri": f"https://example.com/{r.guest_id}"},
        "publishTime": r.day.isoformat(),
    }


@layout(
    "trustpilot.json", wrap=lambda rows: {"reviews": rows, "links": [{"href": "https://example.com", "rel": "next"}]}
)
def trustpilot(r):
    return {
        "id": r.id,
        "consumer": {"id": r.guest_id, "displayName": r.guest, "displayLocation": "Leeds", "numberOfReviews": 2},
        "businessUnit": {"id": r.venue.id, "displayName": r.venue.name},
        "stars": r.stars,
        "title": r.title,
        "text": r.text,
        "createdAt": r.day.isoformat(),
        "experiencedAt": "2023-12-30T00:00:00Z",
        "companyReply": {"text": "We are glad you wrote.", "createdAt": "2025-01-01T00:00:00Z"},
        "numberOfLikes": 0,
    }


@layout("facebook.json", lacks="venue stars", wrap=lambda rows: {"data": rows, "paging": {"cursors": {"after": "MQ"}}})
def facebook(r):
    return {
        "created_time": f"{r.day:%Y-%m-%dT%H:%M:%S+0000}",
        "recommendation_type": "positive" if r.stars > 3 else "negative",
        "review_text": r.text,
        "reviewer": {"name": r.guest, "id": r.guest_id},
    }


@layout(
    "yelp_fusion.json", lacks="venue", wrap=lambda rows: {"reviews": rows, "total": 12, "possible_languages": ["en"]}
)
def yelp_fusion(r):
    user = {"id": r.guest_id, "profile_url": f"https://example.com/{r.guest_id}", "name": r.guest}
    return {"id": r.id, "text": r.text, "rating": r.stars, "time_created": f"{r.day:%Y-%m-%d %H:%M:%S}", "user": user}


@layout("page.json", wrap=lambda rows: [{"name": v.name, "review": reviews} for v, reviews in per_venue(rows)])
def schema_org(r):
    return {
        "@type": "Review",
        "author": {"@type": "Person", "name": r.guest},
        "datePublished": f"{r.day:%Y-%m-%d}",
        "name": r.title,
        "reviewBody": r.text,
        "reviewRating": {"bestRating": "5", "ratingValue": str(r.stars), "worstRating": "1"},
    }


@layout("by_name.json", wrap=lambda rows: {venue.name: reviews for venue, reviews in per_venue(rows)})
def keyed_by_venue(r):
    return {"by": r.guest, "stars": "★" * r.stars + "☆" * (5 - r.stars), "when": f"{r.day:%d %b %Y}", "body": r.text}


@layout("点评.csv", encoding="gb18030")
def dianping(r):
    return {
        "店铺名称": r.venue.name,
        "店铺总分": r.venue.average,
        "评论总数": r.venue.count,
        "用户昵称": r.guest,
        "用户等级": 3,
        "总体评分": f"sml-rank-stars sml-str{r.stars}0 star",
        "口味": f"口味：{r.stars}.0",
        "人均": "¥86",
        "评论内容": r.text,
        "评论时间": f"{r.day.year}年{r.day.month}月{r.day.day}日",
    }


@layout("dianping_pinyin.csv")
def dianping_research(r):
    ratings = {"rating": r.stars, "rating_env": 3, "rating_flavor": r.stars, "rating_service": 4}
    return {
        "userId": r.guest_id,
        "restId": r.venue.count,
        **ratings,
        "timestamp": int(r.day.timestamp() * 1000),
        "comment": r.text,
    }


@layout("thefork.csv", delimiter=";")
def thefork(r):
    return {
        "Restaurant": r.venue.name,
        "Date du repas": f"{r.day.day} {FRENCH_MONTHS[r.day.month - 1]} {r.day.year}",
        "Nom du client": r.guest,
        "Couverts": 2 + r.stars % 3,
        "Note globale": f"{2 * r.stars},0",
        "Cuisine": 2 * r.stars,
        "Cadre": 8,
        "Commentaire": r.text,
        "Réponse du restaurant": "Merci beaucoup pour votre visite et à très bientôt chez nous.",
    }


@layout("uber_eats.csv", lacks="guest")
def uber_eats(r):
    return {
        "Store": r.venue.name,
        "External Store ID": r.venue.id,
        "Country": "GB",
        "Order UUID": r.id,
        "Date Ordered": "2023-12-30",
        "Rating Date": f"{r.day:%Y-%m-%d}",
        "Rating Time": "19:45:00",
        "Rating Type": "customer_to_restaurant",
        "Rating Value": r.stars,
        "Item Name": "Chips",
        "Comment": r.text,
    }


@layout("Form responses 1.csv")
def survey_form(r):
    return {
        "Timestamp": f"{r.day:%m/%d/%Y %I:%M:%S %p}",
        "Your name (optional)": r.guest,
        "Which of our restaurants did you visit?": r.venue.name,
        "How many were in your party?": 1 + r.stars % 4,
        "How would you rate the food?": 6 - r.stars,
        "How would you rate our customer service?": 3 + r.stars % 2,
        "Overall, how was your experience at the restaurant?": WORDS[r.stars - 1],
        "Is there anything else you would like to tell us?": r.text,
    }


@layout("Datafiniti.csv")
def kaggle_datafiniti(r):
    return {
        "id": r.venue.id,
        "dateAdded": "2016-01-01T00:00:00Z",
        "city": r.venue.city,
        "name": r.venue.name,
        "reviews.date": r.day.isoformat(),
        "reviews.rating": r.stars,
        "reviews.text": r.text,
        "reviews.title": r.title,
        "reviews.userCity": "Leeds",
        "reviews.username": r.guest,
    }


@layout("six_cities.csv")
def kaggle_tripadvisor(r):
    return {
        "": REVIEWS.index(r),
        "parse_count": REVIEWS.index(r) + 1,
        "restaurant_name": r.venue.name,
        "rating_review": r.stars,
        "sample": "Positive",
        "review_id": f"review_{r.id}",
        "title_review": r.title,
        "review_preview": r.text[:30] + "...",
        "review_full": r.text,
        "date": f"{r.day:%B %d, %Y}",
        "author_id": f"UID_{r.guest_id}",
    }


@layout("Reviews.csv")
def kaggle_fine_foods(r):
    return {
        "Id": REVIEWS.index(r) + 1,
        "ProductId": r.venue.id,
        "UserId": r.guest_id,
        "ProfileName": r.guest,
        "HelpfulnessNumerator": 1,
        "Score": r.stars,
        "Time": int(r.day.timestamp()),
        "Summary": r.title,
        "Text": r.text,
    }


@layout("Restaurant_Reviews.tsv", lacks="venue guest stars date", delimiter="\t")
def kaggle_liked(r):
    return {"Review": r.text, "Liked": int(r.stars > 3)}


@layout("joined.csv")
def average_beside_stars(r):
    venue = {"name": r.venue.name, "rating": round(2 * r.venue.average) / 2, "review_count": r.venue.count}
    return {**venue, "author": r.guest, "stars": r.stars, "date": f"{r.day:%Y%m%d}", "content": r.text}


@layout("u.data", lacks="text", delimiter="\t", header=False)
def movielens_100k(r):
    return dict(enumerate([GUESTS.index(r.guest) + 1, r.venue.count, r.stars, int(r.day.timestamp())]))


@layout("ratings.dat", lacks="text", header=False)
def movielens_1m(r):
    return {0: "::".join(map(str, movielens_100k(r).values()))}


@layout("ratings.txt", lacks="text date", delimiter=" ", header=False)
def triples(r):
    return dict(enumerate([*movielens_100k(r).values()][:3]))


@layout("ratings.csv", lacks="text")
def movielens_latest(r):
    return dict(zip(["userId", "movieId", "rating", "timestamp"], movielens_100k(r).values(), strict=True))


@layout("Gästebewertungen.csv", delimiter=";", encoding="cp1252")
def german_sheet(r):
    return {
        "Lfd. Nr.": REVIEWS.index(r) + 1,
        "Bewertungsdatum": f"{r.day:%d.%m.%y}",
        "Filiale": r.venue.name,
        "Gastname": r.guest,
        "Tisch": 1 + r.stars % 5,
        "Gesamtbewertung": f"{r.stars} von 5 Sternen",
        "Preis-Leistung": 3,
        "Bewertung": r.text,
    }


@layout("avis.xlsx")
def french_sheet(r):
    day = r.day.replace(tzinfo=None)
    return {
        "Date de visite": day,
        "Établissement": r.venue.name,
        "Nom": r.guest,
        "Note /20": 4 * r.stars,
        "Avis": r.text,
    }


@layout("reseñas.csv", encoding="utf-16", delimiter="\t")
def spanish_sheet(r):
    return {
        "Local": r.venue.name,
        "Fecha de publicación": f"{r.day:%d/%m/%Y}",
        "Autor": r.guest,
        "Nota media": r.venue.average,
        "Puntuación": f"{r.stars} estrellas",
        "Opinión": r.text,
    }


@layout("reputation.csv")
def reputation_tool(r):
    return {
        "Location": r.venue.name,
        "Site": "Google" if r.stars % 2 else "Yelp",
        "Name": r.guest,
        "Review Date": f"{r.day:%a, %d %b %Y %H:%M:%S} GMT",
        "Review Rating": f"Rated {r.stars}.0 out of 5",
        "Review": r.text,
        "Response": "Thank you!",
    }


@layout("hotels.csv", lacks="guest")
def booking(r):
    venue = {"Hotel_Name": r.venue.name, "Average_Score": 2 * r.venue.average}
    reviewer = {"Reviewer_Origin_Flag": "FR", "Reviewer_Fame": "Gourmet", "Reviewer_Score": 2.0 * r.stars}
    return (
        venue
        | reviewer
        | {"Review_Date": f"{r.day:%Y-%m-%d}", "Positive_Review": r.text, "Negative_Review": "No Negative"}
    )


@layout("meituan.csv")
def meituan(r):
    return {
        "poiId": r.venue.count,
        "userName": r.guest,
        "comment": r.text,
        "merchantComment": "Thanks for your support, and see you again soon",
        "commentTime": int(r.day.timestamp() * 1000),
        "replyCnt": 0,
        "userLevel": 3,
        "star": 10 * r.stars,
    }


@layout("scraped.csv", lacks="venue")
def css_classes_as_names(r):
    guide = "Local Guide · 12 reviews"
    return {
        "d4r55": r.guest,
        "RfnDt": guide,
        "kvMYJc": f"{r.stars} stars",
        "rsqaWe": f"{r.day:%Y-%m-%d}",
        "wiI7pd": r.text,
    }


@layout("arviot.csv", lacks="venue guest")
def unknown_language(r):
    return {"Päivä": f"{r.day:%d.%m.%Y}", "Arvosana": r.stars, "Palaute": r.text}


@layout("pasted.csv", lacks="venue", header=False)
def no_header(r):
    return dict(enumerate([f"{r.day:%Y-%m-%d}", r.guest, r.stars, r.text]))


def write(path, rows, *, wrap=list, header=True, encoding="utf-8", delimiter=","):
    if path.suffix == ".json":
        path.write_text(json.dumps(wrap(rows)), encoding=encoding)
    elif path.suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, wrap(rows))), encoding=encoding)
    elif path.suffix == ".xlsx":
        pd.DataFrame(rows).to_excel(path, index=False, engine="xlsxwriter")
    else:
        with path.open("w", newline="", encoding=encoding) as file:
            csv.writer(file, delimiter=delimiter).writerows([rows[0].keys()] * header + [row.values() for row in rows])


def same_groups(found, wanted):
    return list(pd.factorize(found)[0]) == list(pd.factorize(pd.Series(wanted))[0])


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_read_without_help(name, tmp_path):
    file, row_of, lacks, written = LAYOUTS[name]
    write(tmp_path / file, [row_of(review) for review in REVIEWS], **written)
    dataset = read_reviews(tmp_path / file)
    reviews, roles = dataset.reviews, dataset.report.layouts[0].roles

    verdicts = [5 if stars > 3 else 1 for stars in STARS]
    assert list(reviews["rating"].dropna()) == (verdicts if "stars" in lacks else STARS), roles
    assert list(reviews["text"].dropna()) == ([] if "text" in lacks else TEXTS), roles
    assert list(reviews["date"].dropna().dt.date) == ([] if "date" in lacks else [r.day.date() for r in REVIEWS]), roles
    assert same_groups(reviews["user_id"], [None] * 12 if "guest" in lacks else GUESTS), roles
    assert same_groups(reviews["venue_id"], [r.venue.id if "venue" not in lacks else "" for r in REVIEWS]), roles
    if "venue" not in lacks and HERON.name in str(row_of(REVIEWS[0])) + str(written.get("wrap", list)([])):
        assert list(dataset.venues["name"]) == [HERON.name, ZURDA.name], roles
