package dev.drover.status.rules;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.report.rules.ReadinessRules;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** How kstatus and Argo CD judge each kind's aggregated status. */
class ExternalHealthChecksTest {
    private static final String TWO = "{replicas: 2}";
    private static final String NONE = "{replicas: 0}";
    private static final String SEEN = "observedGeneration: 9";
    private static final String UP = SEEN + ", replicas: 2, readyReplicas: 2, availableReplicas: 2";
    private static final String PROGRESSED = "conditions: [{type: Available, status: 'True'},"
            + " {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}]";
    private static final String READY = "conditions: [{type: Ready, status: 'True'}]";
    private static final String ADDRESS = "loadBalancer: {ingress: [{hostname: a}]}";

    /** A kind, a spec, and the fields of a status with which it is healthy on an edge. */
    record Sample(String kind, String spec, String status) {
        ObjectNode object(long generation, Object withStatus) {
            return Fixtures.object(
                    kind + "/shop/a",
                    "metadata: {generation: %d}\nspec: %s\nstatus: %s".formatted(generation, spec, withStatus));
        }

        CopyReport on(String edge) {
            CopyKey copy = new CopyKey(edge, Fixtures.key(kind + "/shop/a"));
            return new CopyReport(copy, true, null, ReadinessRules.of(object(9, "{" + status + "}")));
        }

        ObjectNode aggregate(long generation, Object previous, CopyReport... reports) {
            HubObject object = HubObject.of(object(generation, previous));
            return StatusAggregator.candidates(object, List.of(reports), false, true, StatusSchema.NONE, Instant.EPOCH)
                    .get(0)
                    .tree();
        }

        CopyReport with(String otherStatus) {
            return new Sample(kind, spec, otherStatus).on("b");
        }
    }

    static Stream<Sample> samples() {
        return Stream.of(
                new Sample("Deployment.apps", TWO, UP + ", updatedReplicas: 2, " + PROGRESSED),
                new Sample("Deployment.apps", NONE, SEEN + ", " + PROGRESSED),
                new Sample("StatefulSet.apps", TWO, UP + ", updatedReplicas: 2"),
                new Sample("StatefulSet.apps", NONE, SEEN),
                new Sample("StatefulSet.apps", "{replicas: 2, updateStrategy: {type: OnDelete}}", UP),
                new Sample("ReplicaSet.apps", TWO, UP + ", fullyLabeledReplicas: 2"),
                new Sample("ReplicaSet.apps", NONE, SEEN),
                new Sample("DaemonSet.apps", "{}", SEEN + ", " + daemons(3)),
                new Sample("DaemonSet.apps", "{}", SEEN + ", " + daemons(0)),
                new Sample("Pod", "{}", "phase: Running, " + READY),
                new Sample("Pod", "{}", "phase: Succeeded"),
                new Sample("PersistentVolumeClaim", "{}", "phase: Bound"),
                new Sample("Service", "{type: LoadBalancer}", ADDRESS),
                new Sample("Ingress.networking.k8s.io", "{}", ADDRESS),
                new Sample(
                        "HorizontalPodAutoscaler.autoscaling",
                        "{}",
                        "conditions: [{type: AbleToScale, status: 'True', lastTransitionTime: t},"
                                + " {type: ScalingLimited, status: 'True'}]"),
                new Sample(
                        "PodDisruptionBudget.policy",
                        "{}",
                        SEEN + ", conditions: [{type: DisruptionAllowed, status: 'True', lastTransitionTime: t}]"),
                new Sample("Widget.example.com", "{}", READY),
                new Sample("Widget.example.com", "{}", SEEN + ", " + READY));
    }

    private static String daemons(int count) {
        return ("desiredNumberScheduled: %d, currentNumberScheduled: %<d, updatedNumberScheduled: %<d,"
                        + " numberAvailable: %<d")
                .formatted(count);
    }

    private static CopyReport behind(CopyReport last, ProblemReason reason) {
        return new CopyReport(last.copy(), false, new Problem(reason, "why"), last.statusDigest());
    }

    @ParameterizedTest
    @MethodSource("samples")
    void whatIsHealthyOnEveryEdgeIsHealthyOnTheHub(Sample sample) {
        for (ObjectNode status : List.of(
                sample.aggregate(4, "{}", sample.on("a")), sample.aggregate(4, "{}", sample.on("a"), sample.on("b")))) {
            ExternalHealthChecks checks = new ExternalHealthChecks(sample.object(4, status));
            assertThat(List.of(checks.kstatus(), checks.argo()))
                    .as("%s", status)
                    .containsOnly(true);
        }
    }

    @ParameterizedTest
    @MethodSource("samples")
    void nothingIsHealthyWithAnEdgeBehindOrWithNoTarget(Sample sample) {
        CopyReport good = sample.on("a");
        CopyReport other = sample.on("b");
        CopyReport absent = new CopyReport(other.copy(), false, null, ObservedCopy.StatusDigest.NONE);
        List<CopyReport[]> fleets = List.of(
                new CopyReport[] {},
                new CopyReport[] {absent},
                new CopyReport[] {good, absent},
                new CopyReport[] {behind(other, ProblemReason.UNREACHABLE)},
                new CopyReport[] {good, behind(other, ProblemReason.UNREACHABLE)},
                new CopyReport[] {good, behind(other, ProblemReason.REJECTED)});
        for (long generation : List.of(1L, 4L)) {
            for (CopyReport[] reports : fleets) {
                ObjectNode status = sample.aggregate(generation, sample.aggregate(generation, "{}", good), reports);
                ExternalHealthChecks checks = new ExternalHealthChecks(sample.object(generation, status));
                assertThat(checks.argo()).as("Argo CD on %s", status).isFalse();
                // It looks at the status of neither, on any cluster.
                assertThat(checks.kstatus())
                        .as("kstatus on %s", status)
                        .isEqualTo(sample.kind().matches("Service|Ingress.*"));
                assertThat(sample.aggregate(generation, status, reports)).isEqualTo(status);
            }
        }
    }

    @Test
    void aRunningJobIsNeverHealthyAndIsNotCurrentWithAnEdgeBehind() {
        Sample job = new Sample(
                "Job.batch",
                "{}",
                "startTime: t, completedIndexes: '0', conditions: [{type: Suspended, status: 'False'}]");
        ObjectNode running = job.aggregate(1, "{}", job.on("a"), job.on("b"));
        assertThat(new ExternalHealthChecks(job.object(1, running)).argo()).isFalse();
        assertThat(new ExternalHealthChecks(job.object(1, running)).kstatus()).isTrue();
        assertThat(running.path("completedIndexes").asText()).isEqualTo("0");
        assertThat(List.of(
                        job.aggregate(1, running),
                        job.aggregate(1, running, job.on("a"), behind(job.on("b"), ProblemReason.HELD))))
                .noneMatch(status -> new ExternalHealthChecks(job.object(1, status)).kstatus());
    }

    @Test
    void replicasThatOnlyAnOverrideAsksForAreWaitedFor() {
        Sample onHub = new Sample("Deployment.apps", NONE, "");
        Sample starting = new Sample("Deployment.apps", TWO, SEEN + ", replicas: 2, updatedReplicas: 2");
        assertThat(new ExternalHealthChecks(onHub.object(4, onHub.aggregate(4, "{}", starting.on("a")))).argo())
                .isFalse();
    }

    @Test
    void aWorkloadThatEveryEdgeRunsNoneOfIsRolledOut() {
        Sample onHub = new Sample("Deployment.apps", TWO, "");
        Sample idle = new Sample("Deployment.apps", NONE, SEEN + ", " + PROGRESSED);
        assertThat(new ExternalHealthChecks(onHub.object(4, onHub.aggregate(4, "{}", idle.on("a")))).kstatus())
                .isTrue();
    }

    @Test
    void anEdgeWithNoNodesDoesNotSpeakForADaemonSet() {
        Sample set = new Sample("DaemonSet.apps", "{}", SEEN + ", " + daemons(0));
        assertThat(set.aggregate(4, "{}", set.on("a"), set.with(SEEN + ", " + daemons(3)))
                        .path("numberAvailable")
                        .asInt())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        "Pod, Succeeded, Running, Running",
        "Pod, Succeeded, Failed, Failed",
        "PersistentVolumeClaim, Bound, Lost, Lost",
        "PersistentVolumeClaim, Bound, Pending, Pending",
        "PersistentVolume, Bound, Available, Available"
    })
    void aPhaseIsTheWorstEdges(String kind, String one, String other, String shown) {
        Sample sample = new Sample(kind, "{}", "phase: " + one);
        assertThat(sample.aggregate(1, "{}", sample.on("a"), sample.with("phase: " + other)))
                .isEqualTo(yaml("phase: " + shown));
    }

    @ParameterizedTest
    @CsvSource({"Pod, qosClass", "PersistentVolume, lastPhaseTransitionTime"})
    void whatTheHubSetsItselfIsKept(String kind, String field) {
        Sample sample = new Sample(kind, "{}", "phase: Pending, %s: edges".formatted(field));
        JsonNode stored = yaml("{phase: Pending, %s: hubs}".formatted(field));
        assertThat(List.of(sample.aggregate(1, stored), sample.aggregate(1, stored, sample.on("a"))))
                .containsOnly((ObjectNode) stored);
    }

    @Test
    void aCronJobShowsTheEdgeWhoseLastRunFailed() {
        Sample cron = new Sample("CronJob.batch", "{}", "lastScheduleTime: t5, lastSuccessfulTime: t6");
        String failed = "lastScheduleTime: t5, lastSuccessfulTime: t1";
        assertThat(cron.aggregate(1, "{}", cron.on("a"), cron.with(failed))).isEqualTo(yaml("{" + failed + "}"));
        assertThat(cron.aggregate(1, "{}", cron.on("a"), cron.with("lastScheduleTime: t5, lastSuccessfulTime: t7")))
                .isEqualTo(yaml("{" + cron.status() + "}"));
    }

    @Test
    void aQuotaGetsNoStatus() {
        Sample quota = new Sample("ResourceQuota", "{}", "hard: {pods: '1'}, used: {pods: '1'}");
        assertThat(quota.aggregate(1, "{hard: {pods: '1'}}", quota.on("a"))).isEmpty();
    }

    @Test
    void generationsInStringsAndInNestedConditionsAreTheHubs() {
        String form = "observedGeneration: '%d', parents: [{conditions: [{observedGeneration: %d, type: Accepted}]}]";
        Sample route = new Sample("Widget.example.com", "{}", form.formatted(9, 9));
        assertThat(route.aggregate(4, "{}", route.on("a")).toString())
                .isEqualTo(yaml("{" + form.formatted(4, 4) + "}").toString());
        assertThat(route.with(form.formatted(9, 8)).isObserved()).isFalse();
    }
}
