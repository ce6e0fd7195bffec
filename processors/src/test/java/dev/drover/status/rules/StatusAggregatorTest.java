package dev.drover.status.rules;

import static dev.drover.Fixtures.hubObject;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.CopyReport;
import dev.drover.report.rules.Conditions;
import dev.drover.report.rules.ReadinessRules;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class StatusAggregatorTest {
    private static final String WEB = "Deployment.apps/shop/web";
    private static final String WIDGET = "Widget.example.com/shop/w";
    private static final String JOB = "Job.batch/shop/j";
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final String ROLLED_OUT = """
            {observedGeneration: 9, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2,
             conditions: [{type: Available, status: 'True'},
                          {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}]}""";

    private static CopyReport report(String edge, String id, int replicas, String status) {
        ObjectNode copy =
                object(id, "metadata: {generation: 9}\nspec: {replicas: " + replicas + "}\nstatus: " + status);
        return new CopyReport(new CopyKey(edge, Fixtures.key(id)), true, null, ReadinessRules.of(copy));
    }

    private static CopyReport lost(CopyReport last) {
        return new CopyReport(
                last.copy(), false, new Problem(ProblemReason.UNREACHABLE, "no answer"), last.statusDigest());
    }

    private static HubObject onHub(String id, String status) {
        return hubObject(id, "metadata: {generation: 4}\nspec: {replicas: 2}\nstatus: " + status);
    }

    private static ObjectNode aggregate(String id, String previous, CopyReport... reports) {
        return StatusAggregator.candidates(onHub(id, previous), List.of(reports), false, true, StatusSchema.NONE, NOW)
                .get(0)
                .tree();
    }

    @Test
    void aWorkloadThatIsReadyEverywhereShowsTheHubsGenerationAndTheEdgesReasons() {
        ObjectNode status = aggregate(WEB, "{}", report("a", WEB, 2, ROLLED_OUT), report("b", WEB, 2, ROLLED_OUT));
        assertThat(status.deepCopy().<ObjectNode>without("conditions"))
                .isEqualTo(yaml(ROLLED_OUT).put("observedGeneration", 4).without("conditions"));
        assertThat(Conditions.find(status, "Progressing").path("reason").asText())
                .isEqualTo("NewReplicaSetAvailable");
    }

    @Test
    void aLostEdgeCountsAsZeroAndIsNamed() {
        ObjectNode status =
                aggregate(WEB, ROLLED_OUT, report("a", WEB, 2, ROLLED_OUT), lost(report("b", WEB, 2, ROLLED_OUT)));
        assertThat(status.fieldNames()).toIterable().containsExactly("conditions", "observedGeneration");
        assertThat(status.path("observedGeneration").asInt()).isEqualTo(3);
        assertThat(Conditions.find(status, "Available").path("status").asText()).isEqualTo("Unknown");
        assertThat(Conditions.find(status, "Available").path("message").asText())
                .isEqualTo("b: no answer");
    }

    @Test
    void whichOfTwoLostEdgesIsNamedDoesNotDependOnWhatWasLastSeenOfThem() {
        ObjectNode status = aggregate(
                WEB, ROLLED_OUT, lost(report("a", WEB, 0, ROLLED_OUT)), lost(report("b", WEB, 2, ROLLED_OUT)));
        assertThat(Conditions.find(status, "Available").path("message").asText())
                .startsWith("a: no answer");
    }

    @Test
    void theWeakestEdgeGivesItsOwnReasonAndABadConditionCountsAnywhere() {
        String stuck = """
                {observedGeneration: 9, conditions: [{type: ReplicaFailure, status: 'True', message: quota},
                 {type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}""";
        ObjectNode status = aggregate(WEB, "{}", report("a", WEB, 2, ROLLED_OUT), report("b", WEB, 2, stuck));
        assertThat(Conditions.find(status, "Progressing").path("reason").asText())
                .isEqualTo("ProgressDeadlineExceeded");
        assertThat(Conditions.find(status, "ReplicaFailure").path("message").asText())
                .isEqualTo("b: quota");
        assertThat(Conditions.isTrue(Conditions.find(status, "Available"))).isFalse();
    }

    @Test
    void anEdgeWithOtherReplicasCountsByItsShareRoundedDown() {
        String some = "{observedGeneration: 9, replicas: 5, updatedReplicas: 5, readyReplicas: 4}";
        assertThat(aggregate(WEB, "{}", report("a", WEB, 5, some))
                        .path("readyReplicas")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void withNoTargetNothingIsClaimed() {
        assertThat(aggregate(WEB, ROLLED_OUT)).isEmpty();
        assertThat(aggregate(WIDGET, "{phase: Up, conditions: [{type: Ready, status: 'True'}]}"))
                .isEqualTo(yaml("""
                        conditions: [{type: Ready, status: 'False', reason: NoTarget,
                                      message: no policy sends it to an edge}]"""));
    }

    @Test
    void aCollisionCountThatTheHubHasStoredIsKept() {
        assertThat(aggregate(WEB, "{collisionCount: 1, readyReplicas: 2}")).isEqualTo(yaml("collisionCount: 1"));
    }

    @Test
    void aggregatingAgainLaterChangesNothing() {
        List<CopyReport> reports = List.of(report("a", WEB, 2, ROLLED_OUT), lost(report("b", WEB, 2, ROLLED_OUT)));
        CanonicalJson first = StatusAggregator.candidates(
                        onHub(WEB, "{}"), reports, false, true, StatusSchema.NONE, NOW)
                .get(0);
        HubObject written = onHub(WEB, first.text());
        assertThat(StatusAggregator.candidates(written, reports, false, true, StatusSchema.NONE, NOW.plusSeconds(60))
                        .get(0))
                .isEqualTo(first);
    }

    @Test
    void anyOtherKindShowsItsOneEdgeOrWhatAllAgreeOn() {
        CopyReport one = report("a", WIDGET, 0, "{phase: Up, at: {zone: x, rack: 1}, observedGeneration: 9}");
        CopyReport two = report("b", WIDGET, 0, "{phase: Up, at: {zone: x, rack: 2}, observedGeneration: 8}");
        assertThat(aggregate(WIDGET, "{}", one))
                .isEqualTo(yaml("{phase: Up, at: {zone: x, rack: 1}, observedGeneration: 4}"));
        assertThat(aggregate(WIDGET, "{}", one, two))
                .isEqualTo(yaml("{phase: Up, at: {zone: x}, observedGeneration: 3}"));
    }

    @Test
    void whatASchemaDemandsComesFromTheWeakestEdgeOrIsZero() {
        StatusSchema schema = StatusSchema.of(yaml("""
                spec:
                  versions:
                    - name: v1
                      schema: {openAPIV3Schema: {properties: {status: {required: [hosts], properties:
                        {hosts: {type: array}, size: {type: integer, default: -1}, note: {type: string}}}}}}
                """), "v1");
        String form = "{observedGeneration: 9, hosts: [%s], size: %d, note: %1$s}";
        CopyReport one = report("a", WIDGET, 0, form.formatted("x", 1));
        CopyReport two = report("b", WIDGET, 0, form.formatted("y", 2));
        assertThat(Stream.of(List.of(one, two), List.of(one, lost(two)), List.<CopyReport>of()))
                .map(reports -> StatusAggregator.candidates(onHub(WIDGET, "{}"), reports, false, true, schema, NOW)
                        .get(0)
                        .tree())
                .containsExactly(
                        yaml("{observedGeneration: 4, hosts: [x], size: 1}"),
                        yaml("{observedGeneration: 3, hosts: [], size: -1}"),
                        yaml("{}"));
        List<CopyReport> apart =
                List.of(report("a", WIDGET, 0, "{hosts: [x]}"), report("b", WIDGET, 0, "{hosts: [y]}"));
        assertThat(StatusAggregator.candidates(onHub(WIDGET, "{}"), apart, false, true, schema, NOW)
                        .get(0)
                        .tree())
                .isEqualTo(yaml("{hosts: [x], size: -1}"));
    }

    @Test
    void addressesAreUnitedOnceEveryEdgeHasOne() {
        CopyReport one = report("a", WIDGET, 0, "{loadBalancer: {ingress: [{ip: '2'}]}}");
        CopyReport two = report("b", WIDGET, 0, "{loadBalancer: {ingress: [{ip: '1'}]}}");
        assertThat(aggregate(WIDGET, "{}", one, two).findValuesAsText("ip")).containsExactly("1", "2");
        assertThat(aggregate(WIDGET, "{}", one, report("b", WIDGET, 0, "{loadBalancer: {}}")))
                .isEmpty();
    }

    @Test
    void aJobIsCompleteEverywhereOrFailedAnywhereAndStaysSo() {
        CopyReport done = report("a", JOB, 0, "{succeeded: 1, conditions: [{type: Complete, status: 'True'}]}");
        CopyReport failed = report("b", JOB, 0, "{failed: 1, conditions: [{type: Failed, status: 'True'}]}");
        assertThat(aggregate(JOB, "{}", done, report("b", JOB, 0, "{active: 1}"))
                        .has("conditions"))
                .isFalse();
        assertThat(aggregate(JOB, "{}", done, failed).findValuesAsText("type"))
                .containsExactly("FailureTarget", "Failed");
        ObjectNode complete = aggregate(JOB, "{}", done);
        assertThat(complete.findValuesAsText("type")).containsExactly("SuccessCriteriaMet", "Complete");
        assertThat(aggregate(JOB, complete.toString(), lost(done))).isEqualTo(complete);
    }

    @Property(seed = "4")
    void theHubIsRolledOutExactlyWhenEveryEdgeIsAndItsStatusIsValid(
            @ForAll @Size(min = 1, max = 4) List<@IntRange(max = 1000) Integer> seeds) {
        List<CopyReport> reports =
                seeds.stream().map(StatusAggregatorTest::anyReport).toList();
        ObjectNode status = aggregate(WEB, "{}", reports.toArray(CopyReport[]::new));
        ObjectNode aggregated =
                object(WEB, "metadata: {generation: 4}\nspec: {replicas: 2}").set("status", status);
        assertThat(ReadinessRules.of(aggregated).notReadyReason() == null)
                .isEqualTo(reports.stream().allMatch(CopyReport::isReady));
        assertThat(status.path("availableReplicas").asInt())
                .isLessThanOrEqualTo(status.path("readyReplicas").asInt());
        assertThat(List.of(
                        status.path("readyReplicas").asInt(),
                        status.path("updatedReplicas").asInt()))
                .allMatch(count -> count <= status.path("replicas").asInt());
    }

    private static CopyReport anyReport(int seed) {
        Random random = new Random(seed * 7919L);
        int wanted = 1 + random.nextInt(4);
        int total = wanted + (random.nextInt(6) == 0 ? 1 : 0);
        int updated = wanted - (random.nextInt(6) == 0 ? 1 : 0);
        int ready = total - (random.nextInt(6) == 0 ? 1 : 0);
        String status = "{observedGeneration: %d, replicas: %d, updatedReplicas: %d,"
                + " readyReplicas: %d, availableReplicas: %<d}";
        CopyReport report = report(
                "e" + seed, WEB, wanted, status.formatted(random.nextInt(9) == 0 ? 8 : 9, total, updated, ready));
        return random.nextInt(9) == 0 ? lost(report) : report;
    }

    private static CopyReport share(int share, CopyReport report) {
        return new CopyReport(report.copy(), true, null, report.statusDigest(), OptionalInt.of(share));
    }

    @Test
    void aDividedWorkloadShowsTheSumInWhichALostEdgeIsZero() {
        String one = "{observedGeneration: 9, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}";
        CopyReport a = share(1, report("a", WEB, 1, one));
        CopyReport none = share(0, report("c", WEB, 0, "{observedGeneration: 9}"));
        // Its autoscaler runs two in the place of its one.
        CopyReport scaled = share(1, report("b", WEB, 2, ROLLED_OUT));
        assertThat(aggregate(WEB, "{}", a, scaled, none).<ObjectNode>without("conditions"))
                .isEqualTo(yaml(ROLLED_OUT).put("observedGeneration", 4).without("conditions"));
        assertThat(aggregate(WEB, "{}", a, lost(scaled), none).<ObjectNode>without("conditions"))
                .isEqualTo(yaml(one).put("observedGeneration", 3));
    }

    @Test
    void theCountersOfADividedCustomKindAddUpToo() {
        CopyReport a = share(1, report("a", WIDGET, 1, "{readyReplicas: 1, port: 80}"));
        CopyReport b = share(1, report("b", WIDGET, 1, "{readyReplicas: 1, port: 80}"));
        assertThat(aggregate(WIDGET, "{}", a, b)).isEqualTo(yaml("{readyReplicas: 2, port: 80}"));
    }
}
