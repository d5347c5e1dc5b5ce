// Keeps a page's `data-live` parts up to date, by asking for the page again, and gives orders without leaving it.

const everyMs = Number(document.currentScript.dataset.everyMs);

// Changes only what differs, so that a button stays under the finger that is pressing it.
function mend(shown, fresh) {
  if (shown.nodeName !== fresh.nodeName) return shown.replaceWith(fresh);
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const { name } of [...shown.attributes]) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  const [old, wanted] = [[...shown.childNodes], [...fresh.childNodes]];
  wanted.forEach((child, index) => (old[index] ? mend(old[index], child) : shown.append(child)));
  old.slice(wanted.length).forEach((child) => child.remove());
}

// The map is in metres, but the machine's arrow keeps its size in pixels.
function sizeMarker() {
  const map = document.getElementById("moving");
  map?.ownerSVGElement.style.setProperty("--metres-a-pixel", 1 / map.getScreenCTM().a);
}

async function update() {
  let answered = true;
  try {
    if (!document.hidden) {
      const answer = await fetch(`${location.pathname}?update=true`);
      if (answer.redirected) return location.assign(answer.url);
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      for (const fresh of page.querySelectorAll("[data-live]")) mend(document.getElementById(fresh.id), fresh);
      sizeMarker();
      answered = answer.ok;
    }
  } catch {
    answered = false;
  }
  document.getElementById("offline").hidden = answered;
  setTimeout(update, everyMs);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-order]")) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const problem = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } })
    .then(async (answer) => (await answer.json()).problem)
    .catch(() => "That did not reach the server.");
  Object.assign(document.getElementById("refused"), { textContent: problem ?? "", hidden: !problem });
  if (!problem) form.reset();
});

update();
