package dev.drover.monitor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.HubObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProblemNotifierTest {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final AtomicLong now = new AtomicLong();
    private final ProblemNotifier notifier = new ProblemNotifier(now::get, PATIENCE);
    private final Set<ProblemSnapshot.ProblemId> queued = new HashSet<>();

    /** From words such as {@code web/a/Rejected}. */
    private static HubObject policy(String name, String... problems) {
        String list = Stream.of(problems)
                .map(word ->
                        "{object: %s, cluster: %s, reason: %s, message: why}".formatted((Object[]) word.split("/")))
                .collect(Collectors.joining(", "));
        return Fixtures.hubObject("Propagation.drover.dev//" + name, "status: {problems: [" + list + "]}");
    }

    private static HubObject edge(String name, String type, String status, String reason) {
        return Fixtures.hubObject(
                "EdgeCluster.drover.dev//" + name,
                "status: {conditions: [{type: %s, status: '%s', reason: %s}]}".formatted(type, status, reason));
    }

    private static String[] many(int from, int to, String reason) {
        return IntStream.range(from, to)
                .mapToObj(n -> "c%02d/a/%s".formatted(n, reason))
                .toArray(String[]::new);
    }

    /** Shows these statuses for a while, and returns what was sent meanwhile. */
    private List<String> show(Duration span, HubObject... objects) {
        queued.addAll(notifier.review(new ProblemSnapshot(Stream.of(objects)
                .flatMap(object -> ProblemSnapshot.Shown.by(object).stream())
                .toList())));
        now.addAndGet(span.toNanos());
        List<String> sent = new ArrayList<>();
        queued.forEach(trouble -> notifier.pendingFor(trouble)
                .filter(notification -> notifier.timeUntilDue(notification).isZero())
                .ifPresent(notification -> {
                    sent.add((notification.isRecovery() ? "-" : "+")
                            + String.join("/", trouble.object(), trouble.edge(), trouble.reason()));
                    notifier.markSent(notification);
                }));
        return sent;
    }

    private List<String> show(HubObject... objects) {
        return show(PATIENCE, objects);
    }

    @Test
    void aProblemAndItsEndAreEachSentOnceHoweverManyPoliciesListIt() {
        assertThat(show(policy("p", "web/a/Rejected"), policy("q", "web/a/Rejected")))
                .containsExactly("+web/a/Rejected");
        assertThat(show(policy("q", "web/a/Rejected"))).isEmpty();
        assertThat(show(policy("q", "web/a/NotReady"))).containsExactlyInAnyOrder("-web/a/Rejected", "+web/a/NotReady");
        assertThat(show()).containsExactly("-web/a/NotReady");
        assertThat(show()).isEmpty();
    }

    @Test
    void aShortLivedProblemIsNotSent() {
        Duration moment = Duration.ofSeconds(6);
        assertThat(show(moment, policy("p", "web/a/NotReady"))).isEmpty();
        assertThat(show(moment, policy("p"))).isEmpty();
        assertThat(show(moment, policy("p", "web/a/NotReady"))).isEmpty();
        assertThat(show(moment, policy("p", "web/a/NotReady"))).containsExactly("+web/a/NotReady");
        assertThat(show(moment, policy("p"))).isEmpty();
        assertThat(show(policy("p", "web/a/NotReady"))).isEmpty();
    }

    @Test
    void aLostEdgeIsOneProblemAndEndsNoOther() {
        HubObject lost = edge("a", "Ready", "False", "Unreachable");
        HubObject back = edge("a", "Ready", "True", "Connected");
        show(policy("p", "web/a/Rejected"), back);

        assertThat(show(policy("p", "db/a/Unreachable", "web/a/Unreachable"), lost))
                .containsExactly("+EdgeCluster a/a/Unreachable");
        assertThat(show(policy("p", "web/a/Rejected"), back)).containsExactly("-EdgeCluster a/a/Unreachable");
    }

    @Test
    void aProblemThatIsPushedOffAFullListHasNotEnded() {
        show(policy("p", "web/b/NotReady"));

        assertThat(show(policy("p", many(0, 20, "Rejected"))))
                .hasSize(20)
                .allMatch(notification -> notification.startsWith("+"));
        assertThat(show(policy("p", many(1, 21, "Rejected"))))
                .containsExactlyInAnyOrder("-c00/a/Rejected", "+c20/a/Rejected");
        assertThat(show(policy("p", many(1, 20, "Rejected"))))
                .containsExactlyInAnyOrder("-c20/a/Rejected", "-web/b/NotReady");
    }

    @Test
    void aListThatALostEdgeFillsHidesNoRecoveryElsewhere() {
        show(policy("p", "web/b/Rejected"));

        assertThat(show(policy("p", many(0, 20, "Unreachable")), edge("a", "Ready", "False", "Unreachable")))
                .containsExactlyInAnyOrder("-web/b/Rejected", "+EdgeCluster a/a/Unreachable");
    }

    @Test
    void theBrakeAndAnInvalidPolicyAreProblemsAndADrainIsNone() {
        HubObject invalid = Fixtures.hubObject(
                "Propagation.drover.dev//p",
                "status: {conditions: [{type: Applied, status: 'False', reason: Invalid},"
                        + " {type: Ready, status: 'False', reason: Invalid}]}");

        assertThat(show(
                        invalid,
                        edge("a", "WithdrawalHeld", "True", "Brake"),
                        edge("b", "Drained", "False", "Draining")))
                .containsExactlyInAnyOrder("+Propagation p//Invalid", "+EdgeCluster a/a/Brake");
    }
}
