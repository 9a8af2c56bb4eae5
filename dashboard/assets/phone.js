if (!window.fitsPhones) {
  window.fitsPhones = true;

  // Plotly would take a swipe for panning, so the page could not scroll over a chart. A tap still arrives as a click.
  document.addEventListener("touchstart", (event) => {
    const chart = event.target.closest(".stPlotlyChart");
    if (chart && !chart.querySelector("[data-attr=dragmode]")) event.stopPropagation(); // a map has that tool
  }, true);

  // The menu covers the page that it has just opened.
  document.addEventListener("click", (event) => {
    if (matchMedia("(max-width: 767px)").matches && event.target.closest(".st-key-navigation a")) {
      setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click());
    }
  }, true);
}
