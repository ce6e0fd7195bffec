package dev.drover.cli.output;

import static dev.drover.cli.output.ObjectDiffTest.document;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.cli.terminal.Terminal;
import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.preview.CopyPlan;
import dev.drover.preview.PlanResult;
import dev.drover.preview.PlannedChange;
import dev.drover.preview.explain.PlacementExplanation;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LargeFleetTextTest {
    private static final ObjectKey WEB = new ObjectKey(new Kind("apps", "Deployment"), "shop", "web");

    private final StringWriter out = new StringWriter();
    private final Terminal terminal = new Terminal(new PrintWriter(out), "");

    private static CopyPlan update(int edge, String before, String after, String hold) {
        PlannedChange change =
                new PlannedChange(PlannedChange.Verb.UPDATE, document(before), document(after), "", hold);
        return new CopyPlan(new CopyKey("edge-" + edge, WEB), WEB, true, List.of(), change, null);
    }

    private static <T> List<T> thousand(IntFunction<T> each) {
        return IntStream.rangeClosed(1, 1000).mapToObj(each).toList();
    }

    private String plan(List<CopyPlan> prospects, boolean hasColour) {
        new PlanText(terminal, hasColour).print(new PlanResult(prospects, List.of(), List.of(), List.of()));
        return out.toString();
    }

    @Test
    void edgesThatGetTheSameChangeShareItThoughTheirCopiesDiffer() {
        String copy = "{'image': '%s', 'replicas': %d}";

        String text = plan(
                thousand(edge ->
                        update(edge, copy.formatted("a", edge), copy.formatted("b", edge), edge > 2 ? "it waits" : "")),
                false);

        assertThat(text).isEqualTo("""
                update Deployment shop/web on edge-3, edge-4, edge-5, edge-6, edge-7 and 993 more
                  (Held: it waits)
                  - image: a
                  + image: b

                update Deployment shop/web on edge-1, edge-2
                  - image: a
                  + image: b

                1000 to update on 1000 edges; 998 held.
                """);
    }

    @Test
    void aChangeThatDiffersOnEveryEdgeIsShownForAFew() {
        String text = plan(thousand(edge -> update(edge, "{'host': 'a'}", "{'host': 'h" + edge + "'}", "")), false);

        assertThat(text.lines()).hasSizeLessThan(30);
        assertThat(text).contains("+ host: h1", "and 990 more", "--edge NAME");
    }

    @Test
    void aProblemOfEveryEdgeTakesOneRow() {
        String text = plan(
                thousand(edge -> new CopyPlan(
                        new CopyKey("edge-" + edge, WEB),
                        WEB,
                        true,
                        List.of(),
                        null,
                        new Problem(ProblemReason.RENDER_FAILED, "edge-" + edge + " has no label zone"))),
                false);

        assertThat(text).hasLineCount(4).contains("RenderFailed", "and 995 more", "for edge-1: edge-1 has no label");
    }

    @Test
    void onlyDroversOwnColoursReachTheTerminal() {
        String after = "{'a\\u001b[2J': 'x\\u001b[31m\\r\\n\\u009b\\u202ey'}";

        String text = plan(List.of(update(1, "{}", after, "")), true);

        assertThat(text).contains("\033[32m", "x\\u001b[31m\\u000d", "\\u009b\\u202ey");
        assertThat(text.replaceAll("(?m)^\033\\[[\\d;]+m|\033\\[0m$", "")).matches("[ -~\n]*");
    }

    @Test
    void noColourOutranksATerminal() {
        assertThat(Terminal.hasColour(true, Map.of("NO_COLOR", ""))).isTrue();
        assertThat(Terminal.hasColour(true, Map.of("NO_COLOR", "1"))).isFalse();
        assertThat(Terminal.hasColour(true, Map.of("TERM", "dumb"))).isFalse();
        assertThat(Terminal.hasColour(false, Map.of())).isFalse();
    }

    @Test
    void unreachableEdgesTakeAFewLines() {
        List<PlanResult.Unknown> doubts =
                thousand(edge -> new PlanResult.Unknown("edge-" + edge, "no answer from " + edge));

        assertThat(PlanText.warnings(new PlanResult(List.of(), doubts, List.of(), List.of())))
                .hasSize(11)
                .last()
                .asString()
                .contains("and 985 more");
    }

    @Test
    void edgesThatFareAlikeShareARowOfAnExplanation() {
        List<PlacementExplanation.EdgePlacement> edges = thousand(edge -> edge == 7
                ? new PlacementExplanation.EdgePlacement(
                        "edge-7", true, List.of("shop"), "by shop", List.of(), "Ready", "")
                : new PlacementExplanation.EdgePlacement(
                        "edge-" + edge, false, List.of(), "shop: clusters.count", List.of(), "Absent", ""));

        ExplanationText.print(new PlacementExplanation(WEB.toString(), "", List.of(), edges), terminal);

        assertThat(out.toString())
                .hasLineCount(5)
                .contains("goes to 1 of 1000 edges")
                .containsPattern("and 994 more +no +Absent +shop: clusters.count")
                .containsPattern("edge-7 +yes +Ready +by shop");
    }
}
