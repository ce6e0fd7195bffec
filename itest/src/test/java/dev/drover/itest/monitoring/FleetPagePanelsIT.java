package dev.drover.itest.monitoring;

import static dev.drover.itest.monitoring.FakeFleet.AWAY;
import static dev.drover.itest.monitoring.FakeFleet.NEW_IMAGE;
import static dev.drover.itest.monitoring.FakeFleet.OLD_IMAGE;
import static dev.drover.itest.monitoring.FakeFleet.REFUSING;
import static dev.drover.itest.monitoring.FakeFleet.SLOW;
import static dev.drover.itest.monitoring.HeadlessBrowser.labelled;
import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.monitor.rules.EdgeSelector;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Tests the fleet page's panels, its search, its address, its focus, and how it fits a phone. */
@Tag("slow")
class FleetPagePanelsIT extends FakeFleetPageTestBase {
    private void awaitClosed() {
        eventually(() -> assertThat(browser.texts("#panel")).isEmpty());
    }

    private void awaitFocus(String name) {
        eventually(() -> assertThat(browser.focused()).startsWith(name));
    }

    @Test
    void aCellLeadsToItsCommandItsObjectsAndItsTimelineAndTheGridKeepsItsCounts() throws IOException {
        show(1000, 5);
        browser.awaitText("tbody tr", "failed 12m", AWAY + " Unreachable 3h");

        browser.click(labelled("checkout on " + SLOW));
        browser.awaitText("#list", "drover logs deployment/till-1 -n shop --edge " + SLOW, "since ", "· 32m");
        assertThat(browser.texts("td .bad")).singleElement().asString().startsWith("25");
        browser.saveScreenshot("cell-problems");
        browser.click(labelled("Copy drover logs"));
        browser.awaitText(".command button", "Copied");

        browser.click("#tabs [data-key=objects]");
        browser.awaitText(
                "#list", "40 objects", "Not ready Deployment shop/till-1 " + NEW_IMAGE + " revision 14 since");
        browser.awaitText("#list", "since at least");
        browser.prefer("dark");
        browser.saveScreenshot("cell-objects-dark");

        browser.click("#tabs [data-key=timeline]");
        browser.awaitText("#list", "shop/till-1 not ready on " + SLOW, "checkout: Revision 14 passed wave 1 of 3");
        assertThat(browser.texts("#list").get(0)).doesNotContain(REFUSING, "became ready");

        browser.click(labelled("ingress on " + SLOW));
        browser.awaitText("#facts", "40 ready since at least");
        browser.awaitText("#list", "40 objects");
    }

    @Test
    void aSearchLeadsToTheEdgesThatHaveAnImageAndTheTimelineGroupsEdgesAndObjects() throws IOException {
        show(1000, 5);

        browser.click("#search");
        browser.press("till:2");
        browser.awaitText("#list", "2 objects found", OLD_IMAGE + " on 600 edges", NEW_IMAGE + " on 400 edges");
        awaitFocus("Search the fleet");
        browser.saveScreenshot("search");

        browser.click("#list .image a");
        browser.awaitText("#panel", "Deployment shop/till-1", "On 600 edges", "shop-0401", "revision 13");
        for (int last = 200; last <= 600; last += 100) {
            browser.click(".pager [data-key=Next]");
            browser.awaitText(".pager", "to " + last + " of 600");
        }
        awaitFocus("Next");

        browser.back();
        browser.awaitText("#list", "2 objects found");
        browser.click("#search");
        browser.press("<b>");
        browser.awaitText("#list", "No object or image matches");

        browser.press(Keys.ESCAPE);
        browser.click("#whole-timeline");
        browser.awaitText("#list", "and 24 more failed (Rejected) on " + REFUSING, "became ready on 398 edges");
        browser.saveScreenshot("timeline");
    }

    @Test
    void backUndoesOneStepAtATimeAndALinkKeepsThePanelOfAnEdgeThatIsNotListed() {
        show(1000, 5);
        browser.click("#edges");
        browser.press("region in (eu)");
        browser.click("#states " + labelled("Failed"));
        browser.click(labelled("payments on " + REFUSING));
        browser.awaitText("#list", "25 problems");

        browser.back();
        awaitClosed();
        awaitFocus("payments on " + REFUSING);
        browser.back();
        browser.awaitText("#shown", "750 of 1,000");
        browser.back();
        eventually(() -> assertThat(browser.each("#edges", "each.value")).containsExactly(""));

        browser.click(labelled("checkout on 449 edges"));
        browser.click("option[value=shop-0999]");
        browser.click("#tabs [data-key=objects]");
        browser.open(browser.address());
        browser.awaitText("#panel", "checkout on shop-0999", "40 objects");

        show(9000, 5);
        browser.open(address + "#edge=shop-8999");
        browser.awaitText("#panel", "shop-8999", "region=eu", "2 held");
    }

    @Test
    void theFocusMovesToANeighbourWhenItsControlGoes() {
        FakeFleet fleet = show(3, 5);
        browser.open(address + "#state=Failed");
        browser.click(labelled("payments on " + REFUSING));
        browser.click(labelled("Copy drover explain"));

        fleet.refusal = "";
        browser.awaitText("#list", "No problem");
        awaitFocus("Timeline");
        browser.awaitText("#nothing", "No edge matches the filter");

        browser.press(Keys.ESCAPE);
        awaitClosed();
        assertThat(browser.list("[Boolean(document.activeElement.closest('#grid'))]"))
                .containsExactly("true");

        browser.click("#clear");
        browser.awaitText(ROWS, REFUSING);
        assertThat(browser.list("[Boolean(document.activeElement.closest('#grid'))]"))
                .containsExactly("true");
    }

    @Test
    void onAPhoneCellsKeepTheirCountsAndLongNamesAreWhole() throws IOException {
        show(1000, 5);
        browser.resize(HeadlessBrowser.PHONE);
        browser.awaitText("#latest", "failed");
        browser.saveScreenshot("phone");
        assertThat(browser.texts("td button")).contains("25", "40", "17,960").doesNotContain("");
        assertThat(browser.list("[document.documentElement.scrollWidth <= innerWidth]"))
                .containsExactly("true");

        browser.click(labelled("checkout on " + SLOW));
        browser.awaitText("#list", "drover logs");
        browser.prefer("dark");
        browser.saveScreenshot("phone-panel-dark");
        browser.back();
        awaitFocus("checkout on " + SLOW);
        browser.saveScreenshot("phone-grid-dark");

        show(new FakeFleet(3, 30, "supermarket-north-rhine-westphalia-checkout-lane-"));
        browser.resize(HeadlessBrowser.PHONE);
        browser.click("tbody th button");
        browser.back();
        awaitClosed();
        browser.saveScreenshot("phone-long-names");
        assertThat(browser.texts("td button")).containsOnly("40");
        assertThat(browser.each("tbody .name", "each.scrollWidth <= each.clientWidth + 1"))
                .containsOnly("true");
        assertThat(browser.each(
                        "thead th", "each.scrollWidth <= each.clientWidth && each.scrollHeight <= each.clientHeight"))
                .containsOnly("true");
        assertThat(browser.each("tbody .name", "each.getBoundingClientRect().right < innerWidth / 2"))
                .containsOnly("true");
    }

    /** Drover filters a large fleet, and the page a small one. */
    @Test
    void thePageReadsEverySelectorAsDroverDoes() {
        show(3, 5);
        List<String> parts = List.of(
                "region",
                "Region",
                "gpu",
                "shop",
                "eu",
                "us",
                "=",
                "==",
                "!=",
                "!",
                " in ",
                " notin ",
                "(",
                ")",
                "(eu, us)",
                ",",
                " ",
                " ");
        Random random = new Random(25);
        List<String> filters = Stream.generate(() -> random.ints(1 + random.nextInt(6), 0, parts.size())
                        .mapToObj(parts::get)
                        .collect(Collectors.joining()))
                .limit(5000)
                .toList();
        Map<String, String> labels = Map.of("region", "EU");

        List<String> onPage = browser.list("""
                import(new URL('selector.js', location.href)).then(({ parseSelector }) => arguments[0].map((text) => {
                  const { matches, unread } = parseSelector(text);
                  return text + ': ' + (unread ? 'malformed' : matches({ name: 'shop-1', labels: arguments[1] }));
                }))""", filters, labels);

        assertThat(onPage)
                .containsExactlyElementsOf(filters.stream()
                        .map(text -> text + ": "
                                + EdgeSelector.parse(text)
                                        .map(selector -> String.valueOf(selector.matches("shop-1", labels)))
                                        .orElse("malformed"))
                        .toList());
    }
}
