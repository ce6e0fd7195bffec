package dev.drover.rollout.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.ObjectKey;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutStrategy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks which revisions stay stored, and what a RolloutRequest does to them. */
class RevisionHistoryRulesTest {
    private static final RolloutStrategy ONE_WAVE = new RolloutStrategy(
            List.of(),
            OptionalInt.empty(),
            Duration.ZERO,
            Set.of(1),
            List.of(),
            RolloutStrategy.FailurePolicy.NONE,
            false);

    /** One letter for each revision: p has passed, and f has not. */
    private static RevisionHistory history(String revisions) {
        return new RevisionHistory(
                IntStream.range(0, revisions.length())
                        .mapToObj(n -> new RevisionHistory.Item(
                                n + 1, "d" + n, Instant.EPOCH, revisions.charAt(n) == 'p', false))
                        .toList(),
                Optional.empty());
    }

    private static RolloutRequest request(String name, String spec, String result) {
        return RolloutRequest.of(Fixtures.hubObject(
                "RolloutRequest.drover.dev/drover-system/" + name,
                "{spec: {policy: p, %s}, status: {result: '%s'}}".formatted(spec, result)));
    }

    private static RequestRules.Answer answer(RevisionHistory history, String spec) {
        return RequestRules.answer(request("r", spec, ""), history, ONE_WAVE, number -> number == 1);
    }

    @Test
    void theLastTenThatPassedStayWithThoseThatAnEdgeIsOnOrMayReturnTo() {
        Map<String, EdgePosition> edges = Map.of(
                "away",
                EdgePosition.settled(1),
                "canary",
                EdgePosition.admitted(17, EdgePosition.settled(4), 0, Instant.EPOCH));
        assertThat(new RolloutRecord(history("ppffpppppfppppppff"), edges)
                        .pruned(StorageQuota.UNUSED)
                        .history()
                        .revisions())
                .extracting(RevisionHistory.Item::number)
                .containsExactly(1, 4, 6, 7, 8, 9, 11, 12, 13, 14, 15, 16, 17, 18);
    }

    @ParameterizedTest(name = "{1} on {0}")
    @CsvSource(delimiter = '|', textBlock = """
            ppfp | action: Undo, revision: 4                        | true  | every edge is sent revision 2
            ppfp | action: Undo, revision: 4, to: 3                 | true  | every edge is sent revision 3
            ppfp | action: Undo, revision: 4, to: 1                 | false | the stored content of revision 1 \
            is damaged
            ppfp | action: Undo, revision: 4, to: 4                 | false | revision 4 is not among
            ppfp | action: Undo, revision: 3                        | false | the present revision is 4, and not 3
            fp   | action: Undo, revision: 2                        | false | no earlier revision has passed
            ''   | action: Approve, revision: 1, wave: 1            | false | the policy has no revision yet
            pf   | action: Approve, revision: 2, wave: 1, now: true | true  | wave 1 is approved and the windows \
            are set aside
            pf   | action: Approve, revision: 2, wave: 2            | false | the rollout has no wave 2
            """)
    void aRequestIsCarriedOutOnceOrRefusedWithItsCause(
            String revisions, String spec, boolean isAccepted, String message) {
        RequestRules.Answer answer = answer(history(revisions), spec);
        assertThat(answer.isAccepted()).isEqualTo(isAccepted);
        assertThat(answer.message()).startsWith(message);
        assertThat(answer(answer.history(), spec)).as("the same request again").isEqualTo(answer);
    }

    @Test
    void anUndoneRevisionIsNoPlaceToGoBackToUntilItPassesAgain() {
        RevisionHistory resumed =
                answer(history("ppp"), "action: Undo, revision: 3").history().withoutUndo();
        RevisionHistory.Item fourth = new RevisionHistory.Item(4, "d4", Instant.EPOCH, false, false);
        assertThat(answer(resumed.with(fourth), "action: Undo, revision: 4").message())
                .endsWith("revision 2");
        assertThat(answer(resumed.withPresentPassed().with(fourth), "action: Undo, revision: 4")
                        .message())
                .endsWith("revision 3");
    }

    @Test
    void oldRequestsGoButNeitherAnApprovalInForceNorOneWithoutAnAnswer() {
        List<RolloutRequest> requests = new ArrayList<>(List.of(
                request("in-force", "action: Approve, revision: 2, wave: 1", "Accepted"),
                request("new", "action: Resume, revision: 2", "")));
        IntStream.range(0, 7)
                .forEach(n -> requests.add(request("old-" + n, "action: Approve, revision: 1, wave: 1", "Accepted")));
        assertThat(RequestRules.obsolete(requests, 2))
                .extracting(each -> each.object().key().name())
                .containsExactly("old-0", "old-1");
    }

    @Test
    void onlyTheNewestOfApprovalsThatSayTheSameIsKeptForGood() {
        List<RolloutRequest> requests =
                new ArrayList<>(List.of(request("other-wave", "action: Approve, revision: 2, wave: 2", "Accepted")));
        IntStream.range(0, 8)
                .forEach(n -> requests.add(request("same-" + n, "action: Approve, revision: 2, wave: 1", "Accepted")));
        assertThat(RequestRules.obsolete(requests, 2))
                .extracting(each -> each.object().key().name())
                .containsExactly("same-0", "same-1");
    }

    @Test
    void anUndoLeavesDataCredentialsAndWhatMayHoldData() {
        List<String> both = List.of(
                "ConfigMap/a/changed",
                "StatefulSet.apps/a/changed",
                "Gadget.example.com/a/changed",
                "Role.rbac.authorization.k8s.io/a/changed",
                "Namespace//changed",
                "Secret/a/changed",
                "PersistentVolumeClaim/a/changed",
                "Job.batch/a/changed");
        List<String> added = List.of(
                "Job.batch/a/added",
                "StatefulSet.apps/a/added",
                "Gadget.example.com/a/added",
                "PersistentVolume//added",
                "CustomResourceDefinition.apiextensions.k8s.io//added");
        List<String> deleted = List.of("ConfigMap/a/deleted", "RoleBinding.rbac.authorization.k8s.io/a/deleted");

        RevisionRules.UndoEffect effect = RevisionRules.effectOfUndo(
                revision("new", both, added),
                revision("old", both, deleted),
                kind -> kind.name().equals("Gadget"));

        assertThat(effect.takenBack())
                .extracting(ObjectKey::toString)
                .containsOnly(
                        "ConfigMap a/changed",
                        "StatefulSet a/changed",
                        "Gadget a/changed",
                        "Role a/changed",
                        "Job a/added",
                        "ConfigMap a/deleted");
        assertThat(effect.withdrawn()).extracting(ObjectKey::toString).containsOnly("Job a/added");
        assertThat(effect.left()).hasSize(9);
    }

    private static Revision revision(String content, List<String> ids, List<String> more) {
        return new Revision(Stream.concat(ids.stream(), more.stream())
                .collect(Collectors.toMap(Fixtures::key, any -> new Revision.Entry(content, List.of()))));
    }
}
