package dev.drover.itest.monitoring;

import static dev.drover.itest.monitoring.FakeFleet.AWAY;
import static dev.drover.itest.monitoring.FakeFleet.DRAINING;
import static dev.drover.itest.monitoring.FakeFleet.REFUSED;
import static dev.drover.itest.monitoring.FakeFleet.REFUSING;
import static dev.drover.itest.monitoring.FakeFleet.SILENT;
import static dev.drover.itest.monitoring.FakeFleet.SLOW;
import static dev.drover.itest.monitoring.HeadlessBrowser.labelled;
import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.monitoring.PageProxy.Link;
import dev.drover.monitor.rules.PageState;
import dev.drover.monitor.rules.RolloutReport;
import dev.drover.spi.RevisionHistory.Undo;
import dev.drover.spi.RolloutProgress.WaveCounts;
import dev.drover.spi.RolloutWait;
import dev.drover.spi.RolloutWait.Reason;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Tests the fleet page's grid, its rollouts and its indicator. */
@Tag("slow")
class FakeFleetPageIT extends FakeFleetPageTestBase {
    @Test
    void aThousandEdgesTakeNineRowsWorstFirstAndThoseAlikeUnfold() throws IOException {
        show(1000, 30);

        assertThat(browser.texts(ROWS))
                .containsExactly(
                        REFUSING, SLOW, AWAY, DRAINING, "shop-0120", "449 edges", "150 edges", "298 edges", "98 edges");
        browser.awaitText("#totals", "1,000 edges · 30 policies");
        browser.awaitText("#rollouts", "checkout", "wave 2 of 3", "399 of 999 edges updated", SLOW + " to be ready");
        browser.awaitText("tbody th", AWAY + " Unreachable", DRAINING + " Draining", "shop-0120 Cordoned");
        browser.saveScreenshot("thousand-light");

        browser.click("[aria-expanded]");
        assertThat(browser.texts(ROWS)).hasSize(100).contains("shop-0401");
        browser.click("#more");
        assertThat(browser.texts(ROWS)).hasSize(200);
    }

    @Test
    void ofAFleetOfThousandsDroverSendsTheWorstAndFiltersTheRest() throws IOException {
        show(9000, 5);

        browser.awaitText("#totals", "9,000 edges · 5 policies");
        browser.awaitText("#pager", "Edges 1 to 1,000");
        assertThat(browser.texts(ROWS)).startsWith(REFUSING, SLOW, AWAY);
        browser.saveScreenshot("nine-thousand");

        browser.click("#later");

        browser.awaitText("#pager", "Edges 1,001 to 2,000");
        assertThat(browser.texts(ROWS)).doesNotContain(REFUSING);

        browser.click("#edges");
        browser.press("898 region=us");

        browser.awaitText("#shown", "3 of 9,000 edges match");
        assertThat(browser.texts(ROWS)).containsExactly("shop-8980", "shop-8984", "shop-8988");

        browser.open(address + "#state=Failed");

        browser.awaitText("#shown", "1 of 9,000 edges match");
        assertThat(browser.texts(ROWS)).containsExactly(REFUSING);
    }

    @Test
    void ofAThousandPoliciesTheWorstGetAColumnAndTeamsOfOneNameStayApart() throws IOException {
        show(300, 1000);
        String failing = FakeFleet.FAILING_TEAM + "/app";

        browser.awaitText("#totals", "300 edges · 1,000 policies");
        assertThat(browser.texts("thead .name")).hasSize(40).startsWith("payments", failing);
        browser.click(labelled(failing + " on " + REFUSING + ": 1 failed, 39 ready"));
        browser.awaitText("#panel", failing + " on " + REFUSING, "the port is taken");
        browser.saveScreenshot("thousand-policies");

        browser.click("#more-policies");
        browser.awaitText("#more-policies", "920 left");
        assertThat(browser.texts("thead .name")).hasSize(80);

        browser.click("#policies");
        browser.press("team-0899/");
        assertThat(browser.texts("thead .name")).containsExactly("team-0899/app");
    }

    @Test
    void oneClickShowsAllOfACellsProblems() throws IOException {
        show(1000, 5);
        browser.awaitText("#latest", "failed");
        browser.saveScreenshot("readme");

        browser.click(labelled("payments on " + REFUSING + ": 25 failed, 15 ready"));
        browser.awaitText("#list", "25 problems", "Rejected Deployment shop/till-25 exceeded quota");
        assertThat(browser.texts("#list .entry")).hasSize(REFUSED);
        browser.saveScreenshot("problems-light");

        browser.click(labelled("checkout on 449 edges"));
        browser.awaitText("#panel", "checkout on shop-0401", "waits for wave 2");
        browser.click("option[value=shop-0999]");
        browser.awaitText("#subject", "checkout on shop-0999");

        browser.click(labelled(DRAINING + ": 1 staying behind"));
        browser.awaitText("#panel", "copies left: 1", "a finalizer keeps it");
        browser.click(labelled("checkout: Not ready"));
        browser.awaitText("#panel", "Ready: False", "wave 2 of 3", "1,241 problems", "till-1 on " + SLOW, "OOMKilled");
        browser.prefer("dark");
        browser.saveScreenshot("policy-dark");
    }

    @Test
    void edgesAreFilteredByNameLabelAndStateAndTheAddressKeepsTheFilter() {
        show(1000, 5);

        browser.click("#edges");
        browser.press("038 region=us");
        assertThat(browser.texts(ROWS)).containsExactly(SLOW, "shop-0380", "shop-0384");
        browser.click("#states " + labelled("Not ready: 1 edge"));
        browser.click("#policies");
        browser.press("check");

        browser.open(browser.address());
        browser.awaitText("#shown", "1 of 1,000 edges match");
        assertThat(browser.texts(ROWS)).containsExactly(SLOW);
        assertThat(browser.texts("thead .name")).containsExactly("checkout");
    }

    @Test
    void anEdgesPanelListsItsFailuresAndAnEdgeThatDoesNotAnswerIsNeitherReadyNorKnownToBeClean() throws IOException {
        FakeFleet fleet = show(1000, 5);
        browser.click("tbody th [title=" + REFUSING + "]");
        browser.awaitText("#panel", "25 failed", "25 problems", "Rejected Deployment shop/till-25");
        assertThat(browser.each(".unknown", "each.title")).containsExactly(AWAY + ": what stays behind is unknown");

        fleet.isSilent = true;
        browser.click("#states " + labelled("Not answering: 1 edge"));
        browser.click("tbody th [title=" + SILENT + "]");
        browser.awaitText("#list", "No problem known");
        assertThat(browser.each("td button", "each.className")).containsOnly("lost");
        browser.saveScreenshot("not-answering");
        browser.open(address + "#state=Ready&edges=" + SILENT);
        browser.awaitText("#shown", "0 of 1,000 edges match");
    }

    /** A rollout of revision 7 whose first wave is one canary. A {@code wait} of null means that nothing waits. */
    private static Optional<RolloutReport> rollout(
            WaveCounts canary, RolloutWait wait, List<String> failed, Undo undo) {
        return Optional.of(new RolloutReport(
                7,
                List.of(canary, new WaveCounts(2, 0, 0, 0)),
                Optional.ofNullable(wait),
                failed,
                Optional.ofNullable(undo)));
    }

    @Test
    void aSoakCountsDownByDroversClockAndAWindowAndAnApprovalAreNamed() throws IOException {
        FakeFleet fleet = show(3, 5);
        browser.list("[((now) => { Date.now = () => now() + 86400000; })(Date.now)]"); // The viewer is a day ahead.
        WaveCounts passed = new WaveCounts(1, 1, 1, 0);

        Optional<Instant> end = Optional.of(Instant.ofEpochSecond(Instant.now().getEpochSecond() + 600));
        RolloutWait soak = new RolloutWait(Reason.SOAK, 1, "the rollout soaks wave 1 until " + end.get(), end);
        fleet.rollout = rollout(new WaveCounts(1, 1, 0, 0), soak, List.of(), null);
        browser.awaitText("#rollouts", "Revision 7 · wave 1 of 2 · 1 of 3 edges updated", "Soaking", "9m ", "s left");
        List<String> shown = browser.texts("#rollouts [data-until]");
        eventually(() ->
                assertThat(browser.texts("#rollouts [data-until]")).hasSize(1).isNotEqualTo(shown));
        browser.click("#rollouts button");
        browser.awaitText("#panel", "Wave 1", "0 of 1 passed, 1 under way", "Wave 2", "0 of 2 passed");
        browser.saveScreenshot("soak");

        Optional<Instant> night = Optional.of(Instant.now().plusSeconds(5 * 3600 + 1800));
        fleet.rollout = rollout(passed, new RolloutWait(Reason.WINDOW, 2, "it waits", night), List.of(), null);
        browser.awaitText("#rollouts", "Waiting for a window", "opens in 5h 29m");
        fleet.rollout = rollout(passed, new RolloutWait(Reason.WINDOW, 2, "each is invalid"), List.of(), null);
        browser.awaitText("#rollouts .bad", "No window opens");
        fleet.rollout = rollout(passed, new RolloutWait(Reason.APPROVAL, 2, "<b>approve</b>"), List.of(), null);
        browser.awaitText("#rollouts", "Waiting for approval", "<b>approve</b>");
        assertThat(browser.texts("#rollouts [data-until]")).isEmpty();
    }

    @Test
    void aBlockedAHaltedAndAnUndoneRolloutLookWrongAndACompleteOneHasNoCard() throws IOException {
        FakeFleet fleet = show(3, 5);

        RolloutWait blocked = new RolloutWait(Reason.BLOCKED, 1, "wave 1 has no reachable edge");
        fleet.rollout = rollout(new WaveCounts(0, 0, 0, 0), blocked, List.of(), null);
        browser.awaitText("#rollouts .bad", "Blocked");
        browser.click("#rollouts button");
        browser.awaitText("#panel", "no edge", "wave 1 has no reachable edge");

        String message = "the rollout is halted, since " + REFUSING + " missed the deadline in wave 1";
        fleet.rollout = rollout(
                new WaveCounts(1, 1, 0, 1), new RolloutWait(Reason.FAILED, 1, message), List.of(REFUSING), null);
        browser.awaitText("#rollouts .bad", "Halted", "1 edge failed");
        browser.awaitText("#panel", "0 of 1 passed, 1 failed", "Missed the deadline: " + REFUSING);
        browser.saveScreenshot("halted");

        fleet.rollout = rollout(new WaveCounts(1, 0, 0, 0), null, List.of(), new Undo(7, 6, true));
        browser.awaitText("#rollouts", "Rolled back", "Revision 7 missed its deadline", "revision 6");
        browser.prefer("dark");
        browser.saveScreenshot("rolled-back");

        List<WaveCounts> passed = List.of(new WaveCounts(3, 3, 3, 0));
        fleet.rollout = Optional.of(new RolloutReport(8, passed, Optional.empty(), List.of(), Optional.empty()));
        browser.awaitText("#panel", "Revision 8 · 3 of 3 edges updated", "Rolled out");
        assertThat(browser.texts("#rollouts button")).isEmpty();
    }

    @Test
    void aFilterOfPoliciesCallsNoEdgeEmptyThatHasCopiesOfOthers() throws IOException {
        show(4, 5);

        browser.click("#policies");
        browser.press("catalogue");
        assertThat(browser.texts(ROWS)).endsWith("shop-0004");
        assertThat(browser.texts("#states button")).containsExactly("Unreachable 1", "Ready 2");
        browser.press("x");
        browser.awaitText("#shown", "No policy matches");
        assertThat(browser.texts(ROWS + ", #states button")).isEmpty();
        browser.saveScreenshot("no-policy");
    }

    @Test
    void aHiddenTabDoesNotClaimToHaveLostDrover() {
        show(3, 5);

        // The page is hidden for a minute by its own clock, and then shown.
        List<String> said = browser.list("""
                (() => {
                  const now = Date.now;
                  const become = (hidden) => {
                    Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
                    document.dispatchEvent(new Event('visibilitychange'));
                    return document.title + ': ' + document.querySelector('#notice').textContent;
                  };
                  become(true);
                  return new Promise((resolve) => {
                    const later = () => {
                      Date.now = () => now() + 60000;
                      resolve([become(true), become(false)]);
                    };
                    // Its answer comes after that of any request of the page's that is under way.
                    fetch('fleet.json').then((answer) => answer.text()).then(() => requestAnimationFrame(later));
                  });
                })()""");

        assertThat(said).containsExactly("Drover: ", "Drover: ");
    }

    @Test
    void markupInAMessageOrAFilterStaysText() {
        String markup = "<img src=x onerror=\"document.title='run'\"><b>bold</b>&amp;";
        show(3, 5).refusal = markup;

        browser.click(labelled("payments on " + REFUSING));
        browser.awaitText("#list", markup);
        browser.click("#edges");
        browser.press("<b>#&%");
        browser.open(browser.address());
        browser.awaitText("#nothing", "Cannot read “<b>#&%”");
        assertThat(browser.each("#edges", "each.value")).containsExactly("<b>#&%");
        assertThat(browser.texts("#fleet img, #fleet b")).isEmpty();
    }

    @Test
    void itFollowsTheSystemsSchemeAndEachStateHasAShape() throws IOException {
        show(3, 5);
        browser.saveScreenshot("three-light");
        List<String> light = browser.each("body", "getComputedStyle(each).backgroundColor");
        browser.prefer("dark");
        browser.saveScreenshot("three-dark");
        assertThat(browser.each("body", "getComputedStyle(each).backgroundColor"))
                .isNotEqualTo(light);

        show(1000, 30);
        browser.prefer("dark");
        browser.saveScreenshot("thousand-dark");
        assertThat(browser.each("td button", "each.className + each.querySelector('use').getAttribute('href')"))
                .containsOnly("good#tick", "bad#cross", "warn#warning", "lost#barred", "held#pause", "warn#flag");
        assertThat(browser.list("performance.getEntriesByType('resource').map(each => each.name)"))
                .isNotEmpty()
                .allSatisfy(loaded -> assertThat(loaded).startsWith(address));
    }

    @Test
    void theKeyboardReachesAProblemAndKeepsItsPlaceThroughAChange() {
        FakeFleet fleet = show(3, 5);

        browser.click("#policies");
        browser.texts("#states button").forEach(each -> browser.press(Keys.TAB));
        browser.press(Keys.TAB, Keys.END, Keys.ARROW_DOWN, Keys.ARROW_UP, Keys.ENTER);
        browser.awaitText("#list", "25 problems");
        assertThat(browser.focused()).isEqualTo("payments on " + REFUSING);

        fleet.refusal = "";
        browser.awaitText("#list", "No problem");
        browser.press(Keys.ESCAPE);
        eventually(() -> assertThat(browser.focused()).isEqualTo("payments on " + REFUSING + ": 40 ready"));
        assertThat(browser.texts("#panel")).isEmpty();
    }

    @Test
    void whatIsNotLiveSaysSo() throws IOException {
        show(3, 5);
        PageState live = pageState;

        proxy.link = Link.LAGGING;
        browser.awaitText("header", "as of", "Delayed");
        proxy.link = Link.DOWN;
        expectStale("Not connected", "Drover does not answer", "may be out of date");
        proxy.link = Link.UP;
        pageState = new PageState(PageState.Phase.HUB_LOST, "", live.queries());
        expectStale("Hub lost", "cannot reach the hub", "may be out of date");
        browser.saveScreenshot("hub-lost");
        pageState = PageState.standby("node-b");
        expectStale("Standby", "node-b holds the Lease");
        assertThat(browser.texts(ROWS)).isEmpty();

        show(0, 0);
        browser.awaitText("#notice", "No edge has joined yet");
        proxy.link = Link.FROZEN;
        expectStale("Not connected", "Drover does not answer");
    }

    private void expectStale(String pulse, String... notice) {
        browser.awaitText("#pulse", pulse);
        browser.awaitText("#notice", notice);
        assertThat(browser.list("[getComputedStyle(document.querySelector('#fleet')).filter]"))
                .containsExactly("grayscale(1)");
    }
}
