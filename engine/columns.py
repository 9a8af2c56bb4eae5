"""Column names shared by every table."""

ROW = "row"
REVIEW_ID = "review_id"
USER_ID = "user_id"
USER_NAME = "user_name"
VENUE_ID = "venue_id"
RATING = "rating"
TEXT = "text"
HEADLINE = "headline"
DATE = "date"
DATE_PRECISION = "date_precision"
REPLY = "reply"
HELPFUL = "helpful"
SOURCE = "source"
LANGUAGE = "language"
ADDED = "added"
FIELD = "field"  # TEXT or HEADLINE: the one of which a span counts the characters
SUB_RATINGS = ("rating_food", "rating_service", "rating_value", "rating_atmosphere")

NAME = "name"
CUISINE = "cuisine"
TAGS = "tags"
PRICE = "price"
CITY = "city"
LATITUDE = "latitude"
LONGITUDE = "longitude"

REVIEW_COLUMNS = (
    REVIEW_ID,
    USER_ID,
    USER_NAME,
    VENUE_ID,
    RATING,
    TEXT,
    HEADLINE,
    DATE,
    DATE_PRECISION,
    REPLY,
    HELPFUL,
    SOURCE,
    LANGUAGE,
    *SUB_RATINGS,
)
VENUE_COLUMNS = (VENUE_ID, NAME, CUISINE, TAGS, PRICE, CITY, LATITUDE, LONGITUDE)
