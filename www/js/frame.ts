// `embed.html`: the element in a page of its own, for an iframe. Its address holds the attributes.

import "./ringlab.ts";

const query = new URLSearchParams(location.search);
const element = document.createElement("ringlab-playground");
for (const name of ["view", "nodes", "lesson", "theme", "autorun"]) {
  const value = query.get(name);
  if (value !== null) element.setAttribute(name, value);
}
if (location.hash) element.setAttribute("state", location.hash.slice(1));
element.append(
  Object.assign(document.createElement("pre"), { slot: "setup", textContent: query.get("setup") }),
  Object.assign(document.createElement("pre"), { textContent: query.get("command") }),
);
document.body.append(element);
addEventListener("hashchange", () => location.reload());
