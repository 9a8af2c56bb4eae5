"""pyLDAvis as one page that needs no network."""

from base64 import b64encode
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


def word_map_address(prepared: str) -> str:
    """A `data:` address for pyLDAvis's JSON. A frame at such an address cannot reach the dashboard around it."""
    from pyLDAvis import urls

    files = {"style": urls.LDAVIS_CSS_LOCAL, "d3": urls.D3_LOCAL, "ldavis": urls.LDAVIS_LOCAL}
    parts = {name: Path(path).read_text(encoding="utf-8") for name, path in files.items()}
    page = _PAGE.format(data=prepared.replace("<", "\\u003c"), **parts)
    return "data:text/html;base64," + b64encode(page.encode()).decode()
