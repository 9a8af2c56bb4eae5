from dashboard.shell.access import READ_ONLY
from dashboard.shell.navigation import VIEWS
from engine.analysis import job


def test_no_button_in_read_only_mode_changes_anything(demo_copy, show, monkeypatch):
    monkeypatch.setenv(READ_ONLY, "1")
    started, revision = [], demo_copy.revision
    monkeypatch.setattr(job, "start", lambda *arguments, **options: started.append(arguments))
    for view in (view for view in VIEWS if not view.analysts_only):
        for label in [tab.label for tab in show(demo_copy, view.name).tabs] or [""]:
            page = show(demo_copy, view.name, tab=label)
            live = [(index, button) for index, button in enumerate(page.button) if not button.disabled]
            names = {button.label: index for index, button in live if not str(button.key).startswith("chip ")}
            for index in (index for name, index in names.items() if "Read" not in name):
                clicked = show(demo_copy, view.name, tab=label).button[index].click().run()
                assert not clicked.exception, (view.name, label)
                assert not clicked.error, (view.name, label)
    assert (started, demo_copy.revision) == ([], revision)
