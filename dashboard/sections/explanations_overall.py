"""What moves the hybrid's forecasts in general: bars, beeswarm and dependence."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts import explanations as figures
from dashboard.charts.basic import bars
from dashboard.elements import chart, download, panel
from dashboard.wording import counted, plain
from engine.insights.explanations import effect_curve, feature_effects, feature_importance, group_importance

SHOWN = 12
SWARM_VISITS = 400
CLEAR_DIRECTION = 0.5
SHAP = (
    "SHAP values split each forecast into what every feature added or took away, in stars. They show what the model "
    "leans on, not what causes a rating. Features that overlap share the credit."
)


def importance() -> None:
    features, groups = session.ask(feature_importance), session.ask(group_importance)
    top = features.head(SHOWN)
    caption = f"Average effect on a forecast, up or down, over {counted(top['visits'].iloc[0], 'visit')}"
    left, right = st.columns([3, 2])
    with left, panel(f"“{plain(top['name'].iloc[0])}” counts most", caption, help=SHAP):
        chart(
            bars(top["name"], top["importance"], axis="Stars", number=".3f", notes=top["group"]), "Features by effect"
        )
        columns = {"name": "Feature", "group": "Group", "importance": "Average effect in stars"}
        download(features[list(columns)].rename(columns=columns), "feature importance", label="All features")
    with right, panel(f"{groups['group'].iloc[0]} lead the groups", "Each group's effects, taken together"):
        notes = [counted(n, "feature") for n in groups["features"]]
        chart(bars(groups["group"], groups["importance"], axis="Stars", number=".3f", notes=notes), "Groups by effect")


def beeswarm() -> None:
    features = _in_chosen_group(session.ask(feature_importance)).head(SHOWN)
    effects = session.ask(feature_effects, tuple(features["feature"]), limit=SWARM_VISITS)
    caption = (
        f"A dot for each of {counted(effects['row'].nunique(), 'visit')}. To the right, the feature raised the "
        "forecast; the colour says whether its value was high or low."
    )
    with panel(_direction(features.iloc[0]), caption, help=SHAP):
        names = dict(zip(features["feature"], features["name"], strict=True))
        chart(figures.beeswarm(effects, names), "Each feature's effect on each visit")


def dependence() -> None:
    features = session.ask(feature_importance).set_index("name", drop=False)
    feature = features.loc[st.selectbox("Feature", features.index, key="feature", bind="query-params", width=480)]
    effects = session.ask(feature_effects, (feature["feature"],))
    caption = f"A dot for each of {counted(effects['value'].count(), 'visit')}; the line follows their average"
    with panel(_direction(feature), caption, help=SHAP):
        chart(figures.dependence(effects, effect_curve(effects), feature["name"]), "The feature's effect by its value")


def _in_chosen_group(features: pd.DataFrame) -> pd.DataFrame:
    group = st.pills("Only this group", features["group"].unique().tolist(), key="group", bind="query-params")
    return features if group is None else features[features["group"] == group]


def _direction(feature: pd.Series) -> str:
    name = f"“{plain(feature['name'])}”"
    if abs(feature["direction"]) >= CLEAR_DIRECTION:
        return f"The higher {name}, the {'higher' if feature['direction'] > 0 else 'lower'} the forecast"
    return f"{name} pushes the forecast neither clearly up nor down"
