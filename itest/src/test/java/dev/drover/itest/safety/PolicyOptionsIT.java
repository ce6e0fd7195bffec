package dev.drover.itest.safety;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Ownership;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests how a policy's options, and the annotations on a hub object, decide what may happen to a copy. */
@Tag("slow")
class PolicyOptionsIT extends FleetTestBase {
    private void send(String rules, String options) {
        hub.apply(policy, "spec: {clusters: %s, objects: [%s], %s}".formatted(only(edge1), rules, options));
    }

    @Test
    void theRemovalRuleIsRecordedUnderSuspendAndCreateOnlyAndOutlivesItsPolicy() {
        hub.apply(settings, RED);
        send(wholeNamespace, "createOnly: true");
        awaitTrue(policy, "Applied");
        hub.apply(settings, BLUE);
        send(wholeNamespace, "createOnly: true, suspend: true, onRemoval: Orphan");
        awaitTrue(policy, "Applied");
        drover.kill();
        hub.delete(policy);
        drover.start();
        for (ObjectRef ref : List.of(settings, namespace)) {
            eventually(() -> assertThat(Ownership.label(edge1.get(ref), Ownership.RELEASED_BY))
                    .isNotEmpty());
        }
        assertField(edge1, settings, "/data", "{colour: red}");
    }

    @Test
    void aSuspendedPolicyKeepsWhatItUsedToWantAcrossARestartAndNothingElse() {
        ObjectRef deleted = settings.named("deleted");
        ObjectRef others = settings.named("others");
        ObjectRef first = policy.named(ns + "-first");
        String rule = "{namespaces: [%s], selector: {matchLabels: {app: %s}}}";
        hub.apply(deleted, "metadata: {labels: {app: mine}}");
        hub.apply(others, "metadata: {labels: {app: theirs}}");
        // The policy comes after this copy was written, so the copy does not name it.
        propagate(first, only(edge1), wholeNamespace);
        awaitTrue(first, "Applied");
        send(rule.formatted(ns, "mine") + ", {names: [settings], namespaces: [" + ns + "]}", "");
        awaitTrue(policy, "Applied");
        hub.apply(settings, RED);
        awaitOn(settings, edge1);

        drover.kill();
        send(rule.formatted(ns, "mine"), "suspend: true");
        hub.delete(deleted);
        hub.delete(first);
        drover.start();
        awaitGone(others);
        letDroverCatchUp();
        assertThat(List.of(deleted, settings)).allMatch(edge1::has);
        assertThat(awaitProblem(edge1, deleted, "Held")).contains("would be deleted", "suspended");

        send(rule.formatted(ns, "mine"), "");
        awaitGone(deleted);
        awaitGone(settings);
    }

    @Test
    @NeedsProcessBackend
    void aChangeThatCannotBeMadeInPlaceIsMadeAnewOnRequestIfTheSuccessorIsValid() {
        String labels = "{app: web, tier: '%s'}";
        String override = "overrides: [{objects: {kinds: [deploy]}, merge: {spec: {selector: {matchLabels: %s}, "
                + "template: {metadata: {labels: %s}}}}}]";
        hub.apply(web, Manifests.deployment());
        send(wholeNamespace, "");
        awaitTrue(policy, "Applied");
        String uid = edge1.uid(web);

        send(wholeNamespace, override.formatted(labels.formatted("a"), labels.formatted("a")));
        assertThat(awaitProblem(edge1, web, "Rejected")).contains("immutable");
        send(wholeNamespace, override.formatted(labels.formatted("a"), labels.formatted("b")));
        hub.patch(web, "metadata: {annotations: {drover.dev/recreate: 'true'}}");
        eventually(() -> assertThat(awaitProblem(edge1, web, "Rejected"))
                .contains("does not match")
                .doesNotContain("immutable"));
        assertThat(edge1.uid(web)).isEqualTo(uid);

        send(wholeNamespace, override.formatted(labels.formatted("a"), labels.formatted("a")));
        awaitField(edge1, web, "/spec/selector/matchLabels/tier", "a");
        assertThat(edge1.uid(web)).isNotEqualTo(uid);
    }

    @Test
    void aFightBacksOffAndShowsAndAnEditOnTheHubStillGetsThrough() {
        hub.apply(settings, RED);
        send(wholeNamespace, "");
        awaitTrue(policy, "Applied");
        for (int round = 0; round < 6; round++) {
            awaitField(edge1, settings, "/data/colour", "red");
            edge1.patch(settings, "data: {colour: theirs}");
        }
        awaitProblem(edge1, settings, "Contested");
        assertField(edge1, settings, "/data/colour", "theirs");
        hub.apply(settings, BLUE);
        awaitField(edge1, settings, "/data/colour", "blue");
        awaitTrue(policy, "Applied");
    }
}
