from dashboard import session
from dashboard.views.data import additions, analyses, erasure, progress, report, restaurants, sharing
from dashboard.views.data.screening import cases as screening
from dashboard.views.data.upload import steps as data_import
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading

heading("Data", "Bring in reviews, and see how they were read. They never leave this computer.")
analysis = session.current()
tabs(
    {
        "add": ("Add reviews", data_import.render),
        "additions": ("Additions", lambda: additions.render(analysis)),
        "restaurants": ("Restaurants", lambda: restaurants.render(analysis)),
        "progress": ("Progress", lambda: progress.render(analysis)),
        "reading": ("How it was read", lambda: report.render(analysis)),
        "screening": ("Screening", lambda: screening.render(analysis) if session.ready("screening") else None),
        "erase": ("Erase a reviewer", lambda: erasure.render(analysis)),
        "sharing": ("Sharing", sharing.render),
        "analyses": ("All analyses", analyses.render),
    }
)
