// Drives the report page in a real Chromium. MISSHAPE and CHROMIUM name the two programs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const HOSTILE = "</script><img src=x onerror=alert(1)><!--";
const { MISSHAPE = "", CHROMIUM, PATH } = process.env;
const folder = mkdtempSync(join(tmpdir(), "misshape-page-"));
cpSync(fileURLToPath(new URL("../../fixtures/building", import.meta.url)), folder, { recursive: true });
const browser = await chromium.launch({ executablePath: CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

function sh(script) {
  const env = { ...process.env, PATH: `${dirname(MISSHAPE)}:${PATH}` };
  return execFileSync("bash", ["-ec", script], { cwd: folder, env, stdio: "pipe", encoding: "utf8" });
}

/** Runs `steps` on a page, and fails on any console message, error, alert or request. */
async function visit(file, steps, options = {}) {
  const [page, address, trouble] = [await browser.newPage(options), pathToFileURL(join(folder, file)).href, []];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (alert) => trouble.push("alert") && alert.dismiss());
  page.on("request", (request) => request.url() === address || trouble.push(request.url()));
  await page.goto(address);
  await steps(page);
  assert.deepEqual(trouble, []);
  await page.close();
}

const rows = (page, section) => page.locator(`#${section} tbody tr`).count();

sh(`misshape generate -d model.ttl -s shapes.ttl --fair -k 1 -k 2 -n 10 --out suite
  misshape stats --html suite > suite.html`);

test("a suite can be filtered, and a case opened and closed by keyboard", () =>
  visit("suite.html", async (page) => {
    assert.equal(await rows(page, "cases"), 20);
    assert.match(await page.innerText("#mix"), /several errors counts under each/);
    await page.selectOption("#cases select[name=k]", "2");
    assert.equal(await rows(page, "cases"), 10);
    await page.fill("#cases input", "CASE-003");
    assert.equal(await rows(page, "cases"), 1);
    await page.focus("#cases tbody a");
    for (const _ of [1, 2]) {
      await page.keyboard.press("Enter");
      await page.waitForSelector("dialog[open]");
      assert.match(await page.innerText("dialog"), /k02\/case-003.*must fail.*bldg:.*Repair/s);
      await page.keyboard.press("Escape");
      await page.waitForFunction(() => !location.hash.includes("case="));
    }
    await page.selectOption("#coverage select[name=state]", "guarded");
    await page.click("#coverage tbody a");
    await page.waitForSelector("dialog[open] pre");
  }));

test("it fits a narrow window, in light and in dark", async () => {
  const papers = [];
  for (const colorScheme of ["light", "dark"]) {
    const look = async (page) => {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      papers.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    };
    await visit("suite.html", look, { colorScheme, viewport: { width: 360, height: 640 } });
  }
  assert.notEqual(papers[0], papers[1]);
});

test("models stand side by side, and what they wrote stays text", () => {
  writeFileSync(join(folder, "answers"), JSON.stringify({ id: "k01/case-000", model: HOSTILE, completion: HOSTILE }));
  sh(`(misshape score suite answers; misshape score suite --builtin oracle) > scores
    misshape stats --html suite scores > scores.html`);
  return visit("scores.html", async (page) => {
    assert.match(
      await page.innerText("#models"),
      /oracle\s+20\s+1.00\s+0.84 to 1.00\s+100%\s+83.9% to 100%.*by k.*by clue.*by component/s,
    );
    await page.selectOption("#answers select[name=model]", HOSTILE);
    await page.click("#answers tbody a");
    await page.waitForSelector("dialog[open]");
    assert.ok((await page.innerText("dialog")).includes(`${HOSTILE}: does not parse`));
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a test run shows what failed first, and its file stays text", () => {
  sh("misshape examples -s shapes.ttl --out tests");
  writeFileSync(join(folder, "tests/z.invalid.ttl"), `<urn:a> <urn:b> "${HOSTILE}" .`);
  assert.equal(sh("misshape test -s shapes.ttl tests --html test.html > /dev/null || echo $?"), "1\n");
  return visit("test.html", async (page) => {
    assert.equal(await page.innerText("header [role=alert]"), "1 example failed");
    assert.match(await page.innerText("#cases tbody tr"), /^\s*failed.*z.invalid.ttl.*newly accepted/s);
    await page.click("#cases tbody a");
    await page.waitForSelector("dialog[open]");
    assert.ok((await page.innerText("dialog")).includes(HOSTILE));
    await page.goBack();
    await page.locator("#cases tbody a").nth(1).click();
    const copied = await page.locator("dialog pre").evaluate((pre) => {
      getSelection().selectAllChildren(pre);
      return getSelection().toString();
    });
    assert.equal(copied.trimEnd(), sh(`cat '${await page.innerText("#opened")}'`).trimEnd());
  });
});

test("5,000 cases are all searched, and only some are drawn", () => {
  sh("misshape expand -d model.ttl -s shapes.ttl | misshape draw -k 1 -n 5000 | misshape stats --html > many.html");
  return visit("many.html", async (page) => {
    assert.equal(await page.innerText("#cases [role=status]"), "5000 of 5000 match; 50 shown");
    await page.click("#cases button");
    assert.equal(await rows(page, "cases"), 100);
    await page.fill("#cases input", "case-4999");
    assert.equal(await rows(page, "cases"), 1);
  });
});

const NARROW = { viewport: { width: 390, height: 844 } };
const WIDE = { viewport: { width: 1280, height: 800 } };
const isOpen = (page) => page.evaluate(() => document.querySelector("dialog").open);
const options = (page, menu) => page.locator(`${menu} option`).allInnerTexts();

/** The cells that reach past the right edge of the window. */
const cutOff = (page) =>
  page.$$eval("td, select", (all) =>
    all.filter((cell) => cell.getBoundingClientRect().right > innerWidth).map((cell) => cell.textContent),
  );

/** The words of ordinary length that a table has broken over two lines. */
const brokenWords = (page) =>
  page.$$eval("td, td *", (all) => {
    const texts = all.flatMap((it) => [...it.childNodes]).filter((node) => node instanceof Text);
    const words = texts.flatMap((node) => [...node.data.matchAll(/\S+/g)].map((word) => ({ node, word })));
    const isBroken = ({ node, word }) => {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      return /^(\w[\w:]{1,23}|k\d+\/case-\d+)$/.test(word[0]) && range.getClientRects().length > 1;
    };
    return words.filter(isBroken).map(({ word }) => word[0]);
  });

test("Back closes a case, at the row that opened it", () =>
  visit("many.html", async (page) => {
    await page.click("#cases button");
    const link = page.locator("#cases tbody a").nth(80);
    await link.scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    assert.ok(top > 1000);
    await link.click();
    assert.ok(await isOpen(page));
    await page.goBack();
    assert.deepEqual([await isOpen(page), await page.evaluate(() => scrollY)], [false, top]);
    assert.equal(await page.evaluate(() => document.activeElement.textContent), await link.innerText());
    await page.goForward();
    assert.ok(await isOpen(page));
  }));

test("the search finds what a row shows, counts follow the filters, and a reload keeps them", () =>
  visit("test.html", async (page) => {
    await page.fill("#cases input", "failed");
    assert.equal(await rows(page, "cases"), 1);
    assert.deepEqual(await options(page, "#cases select[name=expected]"), ["any", "invalid (1)", "valid (0)"]);
    await page.fill("#cases input", "minimal");
    await page.selectOption("#cases select[name=expected]", "valid");
    const count = await rows(page, "cases");
    assert.deepEqual(await options(page, "#cases select[name=status]"), ["any", "failed (0)", `passed (${count})`]);
    await page.click("nav a:last-child");
    await page.reload();
    assert.equal(await page.inputValue("#cases input"), "minimal");
    assert.equal(await page.inputValue("#cases select[name=expected]"), "valid");
    assert.equal(await rows(page, "cases"), count);
  }));

test("an unknown case is not found", () =>
  visit("suite.html", async (page) => {
    assert.equal(await page.innerText("#subject"), "suite");
    await page.goto(`${page.url()}#case=k09/case-000`);
    assert.match(await page.innerText("dialog"), /k09\/case-000.*Not found/s);
    await page.keyboard.press("Escape");
    await page.waitForFunction(() => !location.hash.includes("case="));
  }));

/** Shapes with a long IRI, a part that cannot be evaluated, and a constraint that another masks. */
function writeOddRun() {
  const long = `<urn:${"long".repeat(60)}>`;
  const shapes = `PREFIX sh: <http://www.w3.org/ns/shacl#>
    ${long} sh:targetClass <urn:T> ; sh:property [ sh:path ${long} ; sh:minCount 1 ], [ sh:path <urn:q> ; sh:minCount 1 ] .
    <urn:Odd> sh:targetClass <urn:T> ; sh:sparql [ sh:select "SELECT $this { SERVICE <urn:s> {} }" ] .`;
  writeFileSync(join(folder, "odd.ttl"), shapes);
  sh(`mkdir -p odd; echo '<urn:a> a <urn:T> .' > 'odd/my file.invalid.ttl'`);
  return "misshape test -s odd.ttl odd --on-unsupported skip --allow all";
}

test("a run says what the terminal says, and a reason links to its example", async () => {
  sh(`${writeOddRun()} --html ok.html; ${writeOddRun()} --min-coverage 50 --html gate.html || true`);
  await visit("ok.html", async (page) => {
    const header = await page.innerText("header");
    assert.match(
      header,
      /ok, with \d warning.*examples in odd; shapes in odd.ttl.*not evaluated\s+1.*Warning: .*SERVICE/s,
    );
    await page.click("#coverage small a");
    assert.match(await page.innerText("dialog"), /my file.invalid.ttl.*<urn:a> a <urn:T>/s);
  });
  await visit("gate.html", async (page) => assert.match(await page.innerText("header"), /FAILED.*--min-coverage 50%/s));
});

test("a hard suite shows its families, and no table that only repeats the first", () => {
  sh(`misshape generate -d model.ttl -s shapes.ttl --hard -k 1 -n 4 --out hard
    for tool in delete oracle; do misshape score hard --builtin $tool; done | misshape stats --html hard - > hard.html`);
  const familyOf = (id) => JSON.parse(sh(`cat hard/k01/case-00${id}/case.json`)).injections[0].family;
  const families = [0, 1, 2, 3].map(familyOf);
  assert.ok(new Set(families).size > 1);
  return visit("hard.html", async (page) => {
    const tables = await page.locator("#models h3").allInnerTexts();
    assert.ok(tables.includes("reward, by family") && !tables.includes("reward, by k"), String(tables));
    assert.match(await page.innerText("#mix"), /Cases by family/);
    assert.doesNotMatch(await page.innerText("header"), /guarded/);
    assert.match(await page.innerText("#cases .legend"), /family\s+A systematic error.*clue\s+Where/s);
    const count = families.filter((family) => family === families[0]).length;
    for (const list of ["cases", "answers"]) await page.selectOption(`#${list} select[name=family]`, families[0]);
    assert.deepEqual([await rows(page, "cases"), await rows(page, "answers")], [count, 2 * count]);
  });
});

test("every page fits each width, and a failed row looks failed", async () => {
  for (const size of [NARROW, { viewport: { width: 961, height: 800 } }, WIDE]) {
    for (const file of ["ok.html", "test.html", "suite.html", "scores.html", "hard.html"]) {
      const look = async (page) => {
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size.viewport.width, file);
        assert.deepEqual(await cutOff(page), [], file);
        if (size !== NARROW) assert.deepEqual(await brokenWords(page), [], file);
        if (file !== "test.html") return;
        const papers = await page.$$eval("#cases tbody tr", (all) => all.map((it) => getComputedStyle(it).background));
        assert.ok(papers[0] !== papers[1] && papers[1] === papers[2]);
      };
      await visit(file, look, size);
    }
  }
});

test("what a model got wrong can be found, and stands beside the right repair", () => {
  const wrong = { id: "k01/case-000", model: "lazy", graph: "empty.nt" };
  writeFileSync(join(folder, "lazy"), JSON.stringify(wrong));
  sh(`touch empty.nt; (misshape score suite lazy; misshape score suite --builtin delete) > wrong
    misshape stats --html suite wrong scores > wrong.html`);
  return visit("wrong.html", async (page) => {
    assert.match(await page.innerText("#models"), /isomorphic\s+The answer gives back the original graph/);
    await page.selectOption("#answers select[name=result]", "not restored");
    const models = await options(page, "#answers select[name=model]");
    assert.ok(models.includes("oracle (0)") && models.includes("lazy (20)"), models);
    await page.selectOption("#answers select[name=model]", "lazy");
    assert.match(await page.innerText("#answers tbody"), /^conforms, but not restored.*unanswered/s);
    await page.click("#answers tbody a");
    const answer = (model) => page.locator("article", { hasText: `${model}: ` }).innerText();
    assert.match(await answer("delete"), /deleted and added\s+- .*The right repair\s+[-+] /s);
    assert.match(await answer("lazy"), /deleted and added\s+- .*and \d+ more\s+The right repair/s);
  });
});

test("on a phone, an answer opens in view, Close stays there, and a wrapped line hangs", () => {
  const look = async (page) => {
    await page.selectOption("#answers select[name=model]", "lazy");
    await page.click("#answers tbody a");
    const answer = page.locator("article", { hasText: "lazy: " });
    for (const part of [answer.locator("h3"), page.locator("dialog button")]) {
      const { y } = await part.boundingBox();
      assert.ok(y > 0 && y < 200, String(y));
    }
    const starts = await answer.locator("pre > .bad").evaluateAll((all) =>
      all.map(({ lastChild }) => {
        const range = new Range();
        range.selectNode(lastChild);
        const lines = [...range.getClientRects()].filter((box, at, boxes) => box.top !== boxes[at - 1]?.top);
        return lines.map((box) => Math.round(box.left));
      }),
    );
    assert.ok(starts.some((lefts) => lefts.length > 1));
    assert.equal(new Set(starts.flat()).size, 1);
  };
  return visit("wrong.html", look, NARROW);
});

test("only all is 100%", async () => {
  const score = (_, at) => {
    const marks = { parses: true, conforms: true, relaxed: true, isomorphic: at >= 3 };
    return JSON.stringify({ type: "score", case: `case-${at}`, model: "good", ...marks });
  };
  for (const [length, shown] of Object.entries({ 660: "99.5%", 9000: "99.9%" })) {
    writeFileSync(join(folder, "nearly"), Array.from({ length }, score).join("\n"));
    sh("misshape stats --html nearly > nearly.html");
    const figure = "#models td[data-heading=isomorphic] b";
    await visit("nearly.html", async (page) => assert.equal(await page.innerText(figure), shown));
  }
});

test("coverage has four states", () => {
  const shapes = `PREFIX sh: <http://www.w3.org/ns/shacl#>
    <urn:S> sh:targetClass <urn:T> ; sh:property [ sh:path <urn:p> ; sh:minCount 1 ; sh:minLength 0 ; sh:maxCount 1 ],
      [ sh:path <urn:q> ; sh:datatype <urn:type> ; sh:nodeKind sh:Literal ], [ sh:path <urn:r> ; sh:minCount 0 ] .`;
  writeFileSync(join(folder, "four.ttl"), shapes);
  sh(`echo '<urn:a> a <urn:T> .' > a.invalid.ttl; misshape test -s four.ttl a.invalid.ttl --html four.html`);
  return visit("four.html", async (page) => {
    assert.match(await page.innerText("header"), /guarded\s+1 of 4 \(25%\)\s+redundant\s+1\s+dead\s+1/);
    const states = ["any", "dead (1)", "guarded (1)", "not guarded (3)", "redundant (1)"];
    assert.deepEqual(await options(page, "#coverage select[name=state]"), states);
    await page.selectOption("#coverage select[name=state]", "redundant");
    assert.match(await page.innerText("#coverage tbody"), /implied by .*sh:datatype.*sh:nodeKind/s);
  });
});

test("the findings of lint are listed, and only an error fails the run", async () => {
  const shapes = (more) => `PREFIX sh: <http://www.w3.org/ns/shacl#>
    <urn:S> sh:targetClass <urn:T> ; sh:property [ sh:path <urn:p> ; sh:minCount 2 ; sh:pattern ".*" ; ${more} ] .`;
  for (const [more, verdict, levels] of [
    ["", "ok", ["warning"]],
    ["sh:maxCount 1", "FAILED", ["error", "warning"]],
  ]) {
    writeFileSync(join(folder, "linted.ttl"), shapes(more));
    sh("misshape test -s linted.ttl a.invalid.ttl --html linted.html || true");
    await visit("linted.html", async (page) => {
      assert.equal(await page.innerText("h1"), `misshape test: ${verdict}`);
      assert.deepEqual(await page.locator("#findings .status").allInnerTexts(), levels);
      assert.match(await page.innerText("#findings tbody"), /linted.ttl:2:/);
    });
  }
});
