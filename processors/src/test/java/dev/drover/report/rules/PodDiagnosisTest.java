package dev.drover.report.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodDiagnosisTest {
    private static final String KILLED = "{terminated: {reason: OOMKilled, exitCode: 137, message: hunter2}}";
    private static final String BACKING_OFF = "{waiting: {reason: CrashLoopBackOff, message: back-off 40s}}";

    private static String trouble(String... pods) {
        return PodDiagnosis.of(Stream.of(pods).<JsonNode>map(Fixtures::yaml).toList());
    }

    private static String pod(String state, String lastState) {
        return "status: {containerStatuses: [{name: main, state: %s, lastState: %s}]}".formatted(state, lastState);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {waiting: {reason: ImagePullBackOff}}                             | waits in ImagePullBackOff
            {waiting: {reason: ErrImagePull, message: hunter2}}               | waits in ImagePullBackOff
            {waiting: {reason: CreateContainerConfigError, message: hunter2}} | waits in CreateContainerConfigError
            {waiting: {reason: exec failed with hunter2}}                     | waits in Unknown
            {terminated: {reason: Error, exitCode: 3, message: hunter2}}      | last exited with Error (code 3)
            {running: {}}                                                     | runs but is not ready
            """)
    void aContainerGivesItsReasonAndNeverItsMessage(String state, String words) {
        assertThat(trouble(pod(state, "{}"))).isEqualTo("container main " + words);
    }

    @Test
    void theDiagnosisStaysTheSameThroughoutACrashLoop() {
        String words = trouble(pod(BACKING_OFF, KILLED));
        assertThat(words).isEqualTo("container main last exited with OOMKilled (code 137) and is in CrashLoopBackOff");
        assertThat(Stream.of("{running: {}}", KILLED, BACKING_OFF))
                .map(state -> PodDiagnosis.stabilize(words, trouble(pod(state, KILLED))))
                .containsOnly(words);
        assertThat(PodDiagnosis.stabilize(words, "")).isEmpty();
    }

    @Test
    void aFailingInitContainerHidesTheContainersThatWaitForIt() {
        assertThat(trouble("""
                status:
                  initContainerStatuses:
                    - {name: done, state: {terminated: {exitCode: 0}}}
                    - {name: setup, state: %s, lastState: %s}
                  containerStatuses: [{name: main, state: {waiting: {reason: PodInitializing}}}]
                """.formatted(BACKING_OFF, KILLED)))
                .startsWith("init container setup last exited with OOMKilled");
    }

    @Test
    void theSchedulerIsQuotedWithoutItsCounts() {
        assertThat(trouble("""
                status:
                  conditions:
                    - type: PodScheduled
                      status: 'False'
                      reason: Unschedulable
                      message: '0/3 nodes are available: 1 node(s) had untolerated taint {a.io/b: }, 2 Insufficient
                        cpu. preemption: 0/3 nodes are available: 3 No preemption victims found.'
                """))
                .isEqualTo("it is Unschedulable (Insufficient cpu, node(s) had untolerated taint {a.io/b: })");
    }

    @Test
    void theLogToReadIsThatOfTheFailingContainerOrElseOfThePodThatHasRestartedMost() {
        JsonNode crashing = Fixtures.yaml(pod(BACKING_OFF, KILLED));
        JsonNode leaving = crashing.<ObjectNode>deepCopy().set("metadata", Fixtures.yaml("deletionTimestamp: now"));
        String ready = "status: {conditions: [{type: Ready, status: 'True'}], containerStatuses: [{restartCount: %d}]}";
        JsonNode evicted = Fixtures.yaml("status: {phase: Failed, reason: Evicted}");
        JsonNode pending = Fixtures.yaml("status: {phase: Pending}");
        JsonNode steady = Fixtures.yaml(ready.formatted(0));
        JsonNode restarted = Fixtures.yaml(ready.formatted(4));

        assertThat(PodDiagnosis.worst(List.of(restarted, leaving, crashing, steady))
                        .orElseThrow())
                .extracting(PodDiagnosis.WorstPod::pod, PodDiagnosis.WorstPod::container)
                .containsExactly(crashing, "main");
        assertThat(PodDiagnosis.worst(List.of(restarted, pending)).orElseThrow().pod())
                .isSameAs(pending);
        assertThat(PodDiagnosis.worst(List.of(leaving, evicted, steady, restarted)))
                .contains(new PodDiagnosis.WorstPod(restarted, "", ""));
    }

    @Test
    void theWorstPodIsChosenInAnyOrder() {
        String evicted = "status: {phase: Failed, reason: Evicted, message: hunter2}";
        String starting = pod("{waiting: {reason: ContainerCreating}}", "{}");
        String crashing = pod(BACKING_OFF, KILLED);
        assertThat(trouble(evicted, starting, crashing))
                .isEqualTo(trouble(crashing, starting, evicted))
                .contains("OOMKilled");
        assertThat(trouble(evicted)).isEqualTo("it failed with Evicted");
    }

    @Test
    void readyFinishedAndTerminatingPodsGiveNoDiagnosis() {
        assertThat(trouble(
                        "status: {conditions: [{type: Ready, status: 'True'}]}",
                        "status: {phase: Succeeded}",
                        "metadata: {deletionTimestamp: t}\n" + pod(KILLED, "{}")))
                .isEmpty();
    }
}
