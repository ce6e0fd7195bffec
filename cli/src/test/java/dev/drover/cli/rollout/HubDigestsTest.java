package dev.drover.cli.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.core.Json;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests when a status counts as describing what the hub holds. The command first saw revision 1. */
class HubDigestsTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            # coverage, the present revision and its digest, Ready's reason, observedGeneration, seconds, result
            WHOLE,   1, hub,   Ready,   2, 0,  CURRENT
            WHOLE,   1, other, Ready,   2, 99, OUTDATED
            WHOLE,   2, other, Ready,   2, 99, OUTDATED
            WHOLE,   3, other, Ready,   2, 9,  CURRENT
            LISTING, 1, other, Ready,   2, 20, UNKNOWN
            PARTIAL, 1, hub,   Ready,   2, 0,  CURRENT
            PARTIAL, 1, other, Ready,   2, 3,  UNKNOWN
            PARTIAL, 1, other, Ready,   2, 4,  CURRENT
            PARTIAL, 1, other, Pending, 2, 11, UNKNOWN
            PARTIAL, 1, other, Pending, 2, 12, CURRENT
            PARTIAL, 1, other, Ready,   1, 99, OUTDATED
            """)
    void aStatusIsCurrentByItsDigestOrElseOnceAChangeWouldHaveShown(
            HubDigests.Coverage coverage,
            int revision,
            String digest,
            String reason,
            int observed,
            int seconds,
            Freshness expected) {
        PolicyRolloutStatus status =
                new PolicyRolloutStatus(Json.parse("""
                {"metadata": {"generation": 2}, "status": {"observedGeneration": %d,
                 "revisions": [{"revision": %d, "digest": "%s"}],
                 "conditions": [{"type": "Ready", "reason": "%s", "observedGeneration": %1$d}]}}
                """.formatted(observed, revision, digest, reason)));
        assertThat(new HubDigests(coverage, Set.of("hub"))
                        .compare(status, 1, Duration.ofSeconds(seconds), Optional.empty()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"CURRENT, 0", "OUTDATED, 99"})
    void theDigestsOfSingleKindsDecideWhereTheRevisionsCannotBeComputed(Freshness byKinds, int seconds) {
        PolicyRolloutStatus status = new PolicyRolloutStatus(Json.parse("""
                {"status": {"revisions": [{"revision": 1, "digest": "other"}]}}
                """));
        HubDigests digests = new HubDigests(HubDigests.Coverage.PARTIAL, Set.of("hub"));

        assertThat(digests.compare(status, 1, Duration.ofSeconds(seconds), Optional.of(byKinds)))
                .isEqualTo(byKinds);
    }
}
