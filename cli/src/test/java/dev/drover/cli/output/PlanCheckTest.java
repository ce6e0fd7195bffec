package dev.drover.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.cli.terminal.Terminal;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.preview.CopyPlan;
import dev.drover.preview.PlanResult;
import dev.drover.preview.PlannedChange;
import dev.drover.preview.PlannedChange.Verb;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests what {@code plan --fail-on} finds, and what {@code plan --summary} prints. */
class PlanCheckTest {
    private static CopyPlan copy(String name, String edge, Verb verb, String hold, ProblemReason reason) {
        ObjectKey key = new ObjectKey(Kind.CONFIG_MAP, "shop", name);
        PlannedChange change =
                verb == null ? null : new PlannedChange(verb, CanonicalJson.EMPTY, CanonicalJson.EMPTY, "", hold);
        Problem problem = reason == null ? null : new Problem(reason, "why");
        return new CopyPlan(new CopyKey(edge, key), key, true, List.of(), change, problem);
    }

    private static PlanResult plan(CopyPlan... copies) {
        return new PlanResult(List.of(copies), List.of(), List.of(), List.of());
    }

    private static String found(PlanResult plan) {
        return String.join(
                " ",
                Stream.of(PlanFinding.values())
                        .filter(each -> PlanFinding.describe(Set.of(each), plan).isPresent())
                        .map(PlanFinding::word)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({
        ",        '',    ,          ''",
        "CREATE,  '',    ,          change",
        "UPDATE,  waits, ,          change",
        "RELEASE, '',    ,          change",
        "DELETE,  '',    ,          change delete",
        "DELETE,  brake, ,          change delete",
        "UPDATE,  '',    REJECTED,  change problem",
        ",        '',    CONFLICT,  problem",
        ",        '',    NOT_READY, ''"
    })
    void eachWordCoversItsCopies(Verb verb, String hold, ProblemReason reason, String words) {
        assertThat(found(plan(copy("a", "edge-1", verb, hold, reason)))).isEqualTo(words);
    }

    @Test
    void aFaultyPolicyAndARefusalByHelmAreProblemsButACaveatIsNone() {
        List<PlanResult.Unknown> faulty = List.of(new PlanResult.Unknown("", "a faulty policy", false));

        assertThat(found(new PlanResult(List.of(), faulty, List.of(), List.of())))
                .isEqualTo("problem");
        assertThat(found(new PlanResult(List.of(), List.of(), List.of(), List.of("no"))))
                .isEqualTo("problem");
        assertThat(found(new PlanResult(List.of(), List.of(), List.of("maybe"), List.of())))
                .isEmpty();
    }

    @Test
    void theCauseCountsEachFindingAndNamesOneCase() {
        PlanResult plan = plan(copy("a", "edge-1", Verb.CREATE, "", null), copy("b", "edge-2", Verb.DELETE, "", null));

        assertThat(PlanFinding.describe(EnumSet.allOf(PlanFinding.class), plan))
                .contains("the plan holds 2 changes (such as create ConfigMap shop/a on edge-1) and 1 delete"
                        + " (delete ConfigMap shop/b on edge-2), which --fail-on names");
    }

    @Test
    void aSummaryHasOneLineForAnObjectWhateverHappensToItsCopies() {
        StringWriter out = new StringWriter();

        PlanSummaryText.print(
                plan(
                        copy("a", "edge-1", null, "", ProblemReason.CONFLICT),
                        copy("a", "edge-2", Verb.UPDATE, "", null),
                        copy("a", "edge-3", Verb.UPDATE, "it waits", null),
                        copy("b", "edge-2", null, "", ProblemReason.RENDER_FAILED),
                        copy("c", "edge-2", null, "", ProblemReason.NOT_READY)),
                new Terminal(new PrintWriter(out), ""));

        assertThat(out.toString()).isEqualTo("""
                update ConfigMap shop/a on edge-2; update on edge-3 (held); blocked on edge-1 (Conflict)
                blocked ConfigMap shop/b on edge-2 (RenderFailed)

                2 to update on 2 edges; 1 held.
                """);
    }
}
