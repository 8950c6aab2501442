// Sends each form to the server when one of its boxes changes.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
let saving = Promise.resolve(); // one at a time, so that the last change wins

function showProgress() {
  const unsaved = all(".unsaved").length;
  document.getElementById("progress").textContent =
    `${all("article.marked").length} of ${all("article").length} answers marked` +
    (unsaved ? `, ${unsaved} NOT SAVED` : "");
}

function showSaved(form, { mark, total, holds, outdated }) {
  const article = form.closest("article");
  article?.classList.toggle("marked", mark !== null);
  all(".stale", article ?? form).forEach((note) => note.remove());
  for (const button of all(".keep")) {
    if (outdated.includes(button.form.dataset.key)) button.hidden = false;
    else if (button.form === form) button.hidden = true;
  }
  form.querySelector("output").textContent =
    mark === null ? "Saved" : `Saved: ${mark} marks`;
  const key = form.dataset.key.replace(/\/[^/]*\//, "/total/");
  const student = all(".student").find((each) => each.dataset.student === key);
  student.querySelector(".total").textContent = total ?? "to come";
  student.querySelector(".notes").textContent = holds
    .map((hold) => `Held: ${hold}`)
    .join("\n");
}

async function save(form) {
  const fields = new FormData(form);
  try {
    const invalid = form.querySelector("input:invalid");
    if (invalid) throw new Error(invalid.validationMessage);
    const reply = await fetch("save", {
      method: "POST",
      body: JSON.stringify({
        key: form.dataset.key,
        mark: fields.get("mark"),
        criteria: fields.getAll("criterion"),
        comment: fields.get("comment"),
      }),
    });
    if (!reply.ok) throw new Error(await reply.text());
    showSaved(form, await reply.json());
    form.classList.remove("unsaved");
    if (form.dataset.reload) {
      document.activeElement.blur();
      location.reload(); // another copy's answers are to be marked
    }
  } catch (error) {
    form.classList.add("unsaved");
    form.querySelector("output").textContent = `Not saved: ${error.message}`;
  }
  showProgress();
}

for (const type of ["change", "submit"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    const form = event.target.closest("form");
    saving = saving.then(() => save(form));
  });
}

// Scrolling the page must not turn the number that has the focus.
document.addEventListener("wheel", () => {
  if (document.activeElement.type === "number") document.activeElement.blur();
});

window.addEventListener("beforeunload", (event) => {
  const box = document.activeElement;
  const typing = box.form && box.value !== box.dataset.onFocus;
  if (typing || all(".unsaved").length) event.preventDefault();
});
document.addEventListener("focusin", ({ target }) => {
  target.dataset.onFocus = target.value;
  // Scrolling stops short of the scheme, which stays at the top of the window.
  const scheme = target.closest("section")?.querySelector(".scheme");
  const covered = 56 + (scheme?.offsetHeight ?? 0);
  document.documentElement.style.scrollPaddingTop = `${covered}px`;
});

function goTo(element) {
  element.querySelector("input").focus({ preventScroll: true });
  element.scrollIntoView();
}

document.getElementById("next").addEventListener("click", async () => {
  await saving;
  const [next] = all(".unsaved, article:not(.marked)");
  if (next) goTo(next);
  else document.getElementById("code").scrollIntoView();
});

document.getElementById("finish").addEventListener("click", async () => {
  for (const form of all(".unsaved")) saving = saving.then(() => save(form));
  await saving;
  const [unsaved] = all(".unsaved");
  if (unsaved) return goTo(unsaved);
  await fetch("finish", { method: "POST" });
  document.body.textContent = "Finished. The terminal says where the results are.";
});

showProgress();
