// A double click counts once. Its second half would land on whatever the first had moved under the pointer,
// or take back the stars that the first had given.
if (!window.clicksCountOnce) {
  window.clicksCountOnce = true;
  const controls = ".stButton, .stFormSubmitButton, .stFeedback, .stButtonGroup, .stPageLink, .stPopover";
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest(controls)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);
}
