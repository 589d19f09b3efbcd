package report

import (
	"context"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

// probe holds the report in frames as wide as a phone and a desktop,
// and writes down what it finds there. The report itself can run no script.
const probe = `<!DOCTYPE html><pre id="found"></pre>
<iframe src="report.html" name="phone" width="360"></iframe>
<iframe src="report.html" name="desktop" width="1280"></iframe>
<script>
onload = () => {
  for (const frame of document.querySelectorAll("iframe")) {
    const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
    all("details").forEach(d => d.open = true);
    const root = page.documentElement;
    const sticksOut = text => {
      const inner = text.getBoundingClientRect(), outer = text.closest("figure").getBoundingClientRect();
      return inner.width > 0 && (inner.left < outer.left || inner.right > outer.right);
    };
    // Scrolled to its end, a table must show its names, and leave room beside them.
    const losesNames = table => {
      table.scrollLeft = table.scrollWidth;
      const name = table.querySelector("td.name").getBoundingClientRect(), box = table.getBoundingClientRect();
      return name.left < box.left - 1 || table.scrollLeft > 0 && name.width > 0.6 * box.width;
    };
    found.append([
      frame.name,
      "opens with " + all("h2")[0].textContent,
      "theme " + (frame.contentWindow.getComputedStyle(page.body).backgroundColor.match(/\d+/)[0] < 128 ? "dark" : "light"),
      "scrolls sideways " + (root.scrollWidth > root.clientWidth),
      "charts drawn " + (all("svg .mark").some(mark => mark.getBoundingClientRect().width > 100)),
      "menu cut off " + all("nav a").some(a => a.getBoundingClientRect().right > root.clientWidth),
      "clipped " + all("pre, p, li, h3, td, figcaption").filter(e => e.scrollWidth > e.clientWidth + 1).length,
      "names out of view " + all(".table").filter(losesNames).length,
      "dead links " + all("a[href^='#']").filter(a => !page.getElementById(a.hash.slice(1))).length,
      "stray labels:" + all("svg text").filter(sticksOut).map(text => text.textContent),
      "foreign elements " + all("script, img, link, iframe").length,
      "name shown " + page.body.innerText.includes("<img src=x onerror=alert(1)>"),
    ].join(", ") + "\n");
  }
};
</script>`

func TestPageInChromium(t *testing.T) {
	browser := ""
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if path, err := exec.LookPath(name); err == nil {
			browser = path
		}
	}
	if browser == "" && os.Getenv("CI") == "true" {
		t.Fatal("Chromium is not installed")
	} else if browser == "" {
		t.Skip("Chromium is not installed")
	}
	// The recorded run brings real names and widths, and the made-up one a question and a name that looks like markup.
	recorded, err := record.Read("../../results/all")
	if err != nil {
		t.Fatal(err)
	}
	madeUp := fullRun("<img src=x onerror=alert(1)>")
	madeUp.Machine = recorded.Machine
	dir := t.TempDir()
	save(t, load(t, store(t, recorded), store(t, madeUp)), In(dir))
	page := filepath.Join(dir, "probe.html")
	if err := os.WriteFile(page, []byte(probe), 0o666); err != nil {
		t.Fatal(err)
	}

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--allow-file-access-from-files",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start as root otherwise
	}
	for theme, flag := range map[string]string{"light": "preferredColorScheme=1", "dark": "preferredColorScheme=0"} {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		dom, err := exec.CommandContext(ctx, browser,
			append(args, "--blink-settings="+flag, "--dump-dom", (&url.URL{Scheme: "file", Path: page}).String())...).Output()
		cancel()
		found := regexp.MustCompile(`(?s)<pre id="found">(.*?)</pre>`).FindSubmatch(dom)
		if err != nil || found == nil {
			t.Fatalf("%v: %s", err, dom)
		}
		sound := ", opens with Answers, theme " + theme +
			", scrolls sideways false, charts drawn true, menu cut off false, clipped 0, names out of view 0, dead links 0, " +
			"stray labels:, foreign elements 0, name shown true"
		wantAll(t, html.UnescapeString(string(found[1])), "phone"+sound, "desktop"+sound)
	}
}
