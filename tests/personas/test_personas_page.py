"""The Personas page and the sentiment hybrid's section, without a browser."""

import pytest

import engine
from dashboard import session

TRY = "Try it as a guest"


def titles(app):
    return " ".join(title.value for title in app.subheader).replace("\\", "")


def click(app, start):
    next(button for button in app.button if button.label.startswith(start)).click().run()
    assert not app.exception and not app.error


@pytest.fixture
def at_once(monkeypatch):
    """Background runs happen in place."""
    monkeypatch.setattr(session.job, "start", lambda folder, **options: engine.update(folder, **options))


def test_the_demos_cards_show_every_side_of_a_persona(demo, show):
    app = show(demo, "personas")
    assert len(app.subheader) == len(demo.table("personas")) >= 5
    page = " ".join(text.value for text in app.markdown)
    for part in ("Thai", "Favourite places", "Dishes they praise", "Commonest complaints"):
        assert part in page


def test_a_venue_with_reviews_one_without_and_one_only_described(tastes_analysed, show):
    tab = "Whom a restaurant draws"
    assert "It disappoints “Pizza fans”" in titles(show(tastes_analysed, "personas", tab=tab, venue="Place T0"))
    app = show(tastes_analysed, "personas", tab=tab, venue="Place G9")
    assert "likeliest guests are “Greek fans”" in titles(app) and "Too few reviews" in titles(app)
    app = show(tastes_analysed, "personas", tab="planned", menu="wood-fired pizza")
    assert "like it draw “Pizza fans”" in titles(app)
    assert "No restaurant is described like it" in titles(app.text_input[0].set_value("xqzt").run())


def test_a_persona_is_renamed_on_its_card_and_the_filters_apply(tastes, show):
    app = show(tastes, "personas", cuisine="Greek")
    assert titles(app) == "Thai fans Greek fans"
    app.text_input[1].set_value("$5 *islanders*")
    [button for button in app.button if button.label == "Save"][1].click().run()
    assert titles(app) == "Thai fans $5 *islanders*"


def test_a_newcomer_gives_a_profile_rates_and_undoes(tastes, show):
    app = show(tastes, "personas", tab=TRY)
    app.segmented_control(key="control way 0").set_value("Short profile").run()
    app.multiselect[0].set_value(["Greek"]).run()
    click(app, "Use this profile")
    assert "Your persona: Greek fans" in titles(app)
    app.feedback[0].set_value(3).run()
    assert tastes.feedback.table()["stars"].tolist()[1:] == [4]
    click(app, "Undo")
    assert tastes.feedback.table()["kind"].tolist() == ["profile"]
    click(app, "Start again")
    assert "No persona yet" in titles(app)


def test_popular_places_and_an_existing_guest(tastes, show):
    app = show(tastes, "personas", tab=TRY)
    app.segmented_control(key="control way 0").set_value("Popular places").run()
    click(app, "Place G")
    assert "Your persona: Greek fans" in titles(app)
    assert "Your persona" in titles(show(tastes, "personas", tab=TRY, **{"as": "An existing guest"}))


def test_the_log_lists_feedback_and_merges_it(tastes, show, at_once):
    assert show(tastes, "personas", tab="Feedback").info
    tastes.guest().rate("Thai1", 2)
    app = show(tastes, "personas", tab="Feedback")
    assert app.dataframe[0].value["What"].tolist() == ["Gave Place T1 2 ★"]
    click(app, "Merge")
    assert app.dataframe[0].value["Merged"].tolist() == [True]


def test_the_curves_the_map_and_other_numbers(tastes, show, at_once):
    app = show(tastes, "personas", tab="How they were found", map="true")
    assert "tells where else they eat" in titles(app) and app.get("iframe")
    click(app, "Compare other numbers")
    assert len(app.get("plotly_chart")) == 2
    app.number_input[1].set_value(2)
    click(app, "Find the personas again")
    assert "3 taste topics and 2 personas" in titles(app)


def test_the_sentiment_hybrids_table_curves_and_settings(tastes, show, at_once):
    app = show(tastes, "recommenders", tab="Sentiment hybrid")
    click(app, "Score them")
    assert app.dataframe[0].value["title"].tolist()[:4] == ["Time-HR", "HR", "CB", "User-CF"]
    assert "errs least at K" in titles(app) and "errs least at w" in titles(app)
    app.number_input[0].set_value(9)
    click(app, "Fit them again")
    assert tastes.settings.recommenders.sentiment_hybrid.neighbours == 9
