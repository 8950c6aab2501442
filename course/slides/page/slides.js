// Start the slide show once its formulas are set. playground.js runs after this file.

const printing = new URLSearchParams(location.search).has("print-pdf");

for (const step of document.querySelectorAll(".board .words > div > ol > li")) {
  step.classList.add("fragment");
}
/** @type {NodeListOf<HTMLElement>} */
const playgrounds = document.querySelectorAll(".playground");
for (const playground of playgrounds) {
  // Without its class, a playground stays a picture.
  if (printing) playground.classList.remove("playground");
  // A slider that kept the focus would take the keys of the lecturer's clicker.
  playground.addEventListener("click", (event) => {
    if (event.detail) /** @type {HTMLElement} */ (document.activeElement).blur();
  });
}

window.slidesReady = MathJax.startup.promise.then(async () => {
  const laidOut = new Promise((resolve) => {
    document.querySelector(".reveal")?.addEventListener(printing ? "pdf-ready" : "ready", resolve);
  });
  await Reveal.initialize({
    width: 960,
    height: 540,
    margin: 0,
    maxScale: 8,
    center: false,
    controls: false,
    hash: true, // from 0: with hashOneBasedIndex, opening the notes turns back a slide
    transition: "none",
    scrollActivationWidth: 0,
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    // @ts-expect-error reveal.js declares this option as null
    defaultTiming: 120, // turns on the speaker's pacing timer; each slide has its own time
    plugins: [RevealNotes],
  });
  await laidOut;
});
