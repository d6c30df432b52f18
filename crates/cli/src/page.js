"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const $ = id => document.getElementById(id);
const count = number => number.toLocaleString("en");

// Children that are strings become text, never markup.
function make(tag, attributes = {}, ...children) {
  const isShape = ["svg", "rect", "circle", "line", "polyline", "text", "title"].includes(tag);
  const node = isShape ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}
