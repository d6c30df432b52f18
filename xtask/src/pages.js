const NAME = "<" + "/script><img src=x>";
const text = id => $(id).textContent;

function expect(what, isTrue) {
  if (!isTrue) throw new Error(what);
}

function enter(id, value) {
  $(id).value = value;
  $(id).dispatchEvent(new Event($(id).tagName === "SELECT" ? "change" : "input"));
}

function explain() {
  expect("the name is text", text("source").includes(NAME) && text("ir").includes(NAME));
  expect("it starts with the input", text("ir").includes("udiv") && !text("ir").includes("ushr"));
  $("next").click();
  expect("a step marks what is new", document.querySelector("#ir .added").textContent.includes("ushr"));
  expect("and what went", document.querySelector("#ir .removed").textContent.includes("udiv"));
  $("previous").click();
  expect("it steps back", !text("ir").includes("ushr"));
  enter("kind", "missed");
  expect("the kind filters", text("remarks").includes("restrict") && !text("remarks").includes("udiv-power"));
  enter("kind", "");
  enter("filter", "UDIV");
  expect("the text filters", text("tally").startsWith("1 of 2") && text("remarks").includes("udiv-power"));
  document.querySelector("#remarks .row").click();
  expect("a remark leads to its line", document.querySelector("#source .here").textContent.includes("second"));
}

function report() {
  expect("the name is text", text("shaders").includes(NAME) && text("shaders").includes("-25.0%"));
  expect("each shader is plotted", document.querySelectorAll("#scatter circle").length === 2);
  enter("filter", "b");
  expect("the name filters", !text("shaders").includes(NAME));
}

function timed() {
  const opened = performance.now();
  $("next").click();
  expect("it shows the IR", text("ir").length > 0);
  return `: open after ${Math.round(opened)} ms, a step in ${Math.round(performance.now() - opened)} ms`;
}

function visit(steps) {
  try {
    const note = steps() ?? "";
    expect("no element came from a name", document.images.length === 0);
    document.title = "passed" + note;
  } catch (error) {
    document.title = "failed: " + error.message;
  }
}
