"""pyLDAvis as one page that needs no network."""

from html import escape
from pathlib import Path

# The policy forbids every request. pyLDAvis keeps its state in the address, which a page like this may not change.
_PAGE = """<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'">
<style>{style} body {{ background: white; color: black; margin: 8px; font-family: sans-serif; }}</style>
<div id="map" style="width: 1240px"></div>
<script>{d3}</script><script>{ldavis}</script>
<script>
history.pushState = history.replaceState = () => {{}};
(onresize = () => {{ document.body.style.zoom = Math.min(innerWidth / 1260, innerHeight / 850); }})();
new LDAvis("#map", {data}, "#B9B4C2", "#8062C0");
</script>"""
# Streamlit's own frame may reach the dashboard around it, so the map gets a stricter one inside. A `data:` address
# would do as much, but Chromium leaves a frame blank when its address passes 2 MB.
_FRAME = """<!doctype html><iframe sandbox="allow-scripts" title="The map" srcdoc="{page}"
style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>"""


def word_map_page(prepared: str) -> str:
    """HTML for `st.iframe`, from pyLDAvis's JSON."""
    from pyLDAvis import urls

    files = {"style": urls.LDAVIS_CSS_LOCAL, "d3": urls.D3_LOCAL, "ldavis": urls.LDAVIS_LOCAL}
    parts = {name: Path(path).read_text(encoding="utf-8") for name, path in files.items()}
    page = _PAGE.format(data=prepared.replace("<", "\\u003c"), **parts)
    return _FRAME.format(page=escape(page))
