// Put the site's real address in each install command: only the browser knows it.

// The two forms that `command` in scripts/website/package.py writes. In a notebook, a
// comment comes before the first form.
const SAVED = /^(?:# .*\n)?(.*) "\.\/(?<wheel>mcdoc-.*\.whl)(?<extras>.*)"/gm;
const PUBLISHED = /^(.*) "mcdoc(?<extras>.*) @ .*\/(?<wheel>mcdoc-.*\.whl)"/gm;

function withAddress(text) {
  const command = (_, pip, ...rest) => {
    const { wheel, extras } = rest.at(-1);
    const { href } = new URL(`../../downloads/${wheel}`, import.meta.url);
    // A shell would act on these two, even between double quotes.
    const address = href.replaceAll("$", "%24").replaceAll("!", "%21");
    return `${pip} "mcdoc${extras} @ ${address}"`;
  };
  return text.replace(PUBLISHED, command).replace(SAVED, command);
}

for (const code of document.querySelectorAll("article pre > code")) {
  const text = withAddress(code.textContent);
  if (text === code.textContent) continue;
  code.textContent = text;
  code.closest(".highlight").classList.add("install");
}

// With its address, pip fetches the wheel, so the reader need not download it first.
document.querySelector(".download-first")?.remove();

// A downloaded notebook leaves the site behind, so it has to carry the address.
for (const link of document.querySelectorAll('article a[download][href$=".ipynb"]')) {
  const notebook = await (await fetch(link.href)).json();
  for (const cell of notebook.cells) cell.source = withAddress(cell.source.join(""));
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  link.download = link.pathname.split("/").at(-1);
  link.href = URL.createObjectURL(file);
}
