// Evaluated in a lecture's page by _print.py. Returns a line for each fault.
[...document.querySelectorAll("section[data-place]")].flatMap((slide) => {
  const faults = [...slide.querySelectorAll("[data-mjx-error]")].map(
    (formula) => `a formula fails: ${formula.getAttribute("data-mjx-error")}`,
  );
  if (slide.querySelector(".math:not(:has(mjx-container))")) faults.push("a formula is left as TeX");
  const prose = /** @type {Element} */ (slide.cloneNode(true));
  prose.querySelectorAll("code, .math").forEach((element) => element.remove());
  if (prose.textContent.includes("$")) faults.push("a dollar sign is unmatched");

  const room = /** @type {Element} */ (slide.querySelector(".body")).getBoundingClientRect();
  const contents = slide.querySelectorAll(".words, .words :is(table, pre, mjx-container > svg), .live > *");
  const spills = [...contents].some((element) => {
    const { top, right, bottom, left, width } = element.getBoundingClientRect();
    const beyond = [room.top - top, right - room.right, bottom - room.bottom, room.left - left];
    return width > 0 && Math.max(...beyond) > 1;
  });
  if (spills) faults.push("the slide overflows");
  return faults.map((fault) => `${slide.getAttribute("data-place")}: ${fault}`);
});
