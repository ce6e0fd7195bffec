package dev.drover.pull.format;

import static dev.drover.Fixtures.ORIGIN;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.put;
import static dev.drover.pull.format.WorkManifestFixtures.desired;
import static dev.drover.pull.format.WorkManifestFixtures.observed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.RemovalMode;
import dev.drover.core.copy.SyncOptions;
import java.util.List;
import org.junit.jupiter.api.Test;

class MailboxEntryTest {
    private static final DesiredState.Put RED = desired("settings", "red");
    private static final DesiredState.Put BLUE = desired("settings", "blue");
    private static final DesiredState.Put ORPHAN = put(
            object("ConfigMap/shop/settings", "data: {colour: blue}"),
            new SyncOptions(false, DeletionPolicy.ORPHAN, false, false));
    private static final DesiredState.Remove REMOVE = new DesiredState.Remove(RemovalMode.AS_RECORDED);
    private static final DesiredState UNKNOWN =
            new DesiredState.Keep(new Problem(ProblemReason.RENDER_FAILED, "a patch fails"));
    private static final DesiredState PENDING = new DesiredState.Keep(null);

    private boolean isAcknowledged = true;
    private boolean mayBeRemoved;

    /** The edge holds the red copy throughout. */
    private MailboxEntry after(DesiredState... desiredStates) {
        MailboxEntry entry = MailboxEntry.NONE;
        for (DesiredState desired : desiredStates) {
            WorkManifest desiredManifest =
                    desired.withoutHold() instanceof DesiredState.Put put ? WorkManifest.of(put) : null;
            entry = entry.after(
                    desired,
                    new MailboxEntry.Facts(
                            desiredManifest,
                            observed(RED, DeletionPolicy.DELETE),
                            desired.withoutHold().equals(RED),
                            isAcknowledged,
                            mayBeRemoved,
                            false));
        }
        return entry;
    }

    private static DesiredState suspended(DesiredState desired) {
        return new DesiredState.Hold(desired, "it is suspended", true);
    }

    private static DesiredState inLaterWave(DesiredState desired, String cause) {
        return DesiredState.Hold.byRollout(desired, cause);
    }

    @Test
    void anUnknownStateKeepsTheLastManifestAndAWaitChangesNothing() {
        assertThat(after(RED, UNKNOWN)).isEqualTo(new MailboxEntry(WorkManifest.of(RED), true, null, null));
        assertThat(after(RED, PENDING)).isEqualTo(after(RED));
        assertThat(after(RED, inLaterWave(BLUE, ""))).isEqualTo(after(RED));
        assertThat(after(RED, UNKNOWN, BLUE)).isEqualTo(after(BLUE));
    }

    @Test
    void aHeldChangeStaysOutOfTheMailboxAndOnlyItsRuleGoes() {
        assertThat(after(RED, suspended(ORPHAN)))
                .isEqualTo(new MailboxEntry(
                        WorkManifest.of(RED),
                        true,
                        null,
                        new MailboxIndex.RemovalRule(DeletionPolicy.ORPHAN, ORIGIN.policies())));
        assertThat(after(RED, new DesiredState.Hold(ORPHAN, "the hub is behind", false))
                        .rule())
                .isNull();
    }

    @Test
    void aRuleStaysWhileTheAgentAppliesAManifestThatWouldUndoIt() {
        MailboxIndex.RemovalRule delete = new MailboxIndex.RemovalRule(DeletionPolicy.DELETE, ORIGIN.policies());

        assertThat(after(ORPHAN, inLaterWave(BLUE, "")))
                .isEqualTo(new MailboxEntry(WorkManifest.of(ORPHAN), false, null, delete));
        assertThat(after(ORPHAN, inLaterWave(BLUE, "waits")).rule())
                .as("a letter that is kept writes nothing")
                .isNull();
    }

    @Test
    void aRuleStaysWhileTheAgentAppliesAManifestOfAPolicyThatNoLongerWantsTheCopy() {
        DesiredState.Origin former =
                new DesiredState.Origin("u", List.of(Fixtures.key("Propagation.drover.dev//former")), false);
        DesiredState.Put earlier =
                new DesiredState.Put(RED.body(), RED.hash(), RED.options(), former, "v1", false, true);

        assertThat(after(earlier, inLaterWave(BLUE, "")).rule())
                .isEqualTo(new MailboxIndex.RemovalRule(DeletionPolicy.DELETE, ORIGIN.policies()));
        assertThat(after(RED, inLaterWave(BLUE, "")).rule()).isNull();
    }

    @Test
    void aCopyInSyncGetsItsCurrentManifestBeforeTheRolloutHasDecided() {
        assertThat(after(ORPHAN, inLaterWave(RED, ""))).isEqualTo(after(RED));
    }

    @Test
    void aRebuiltMailboxGetsAHeldManifestOnlyIfTheEdgeHasThatCopy() {
        assertThat(after(suspended(RED)).manifest()).isEqualTo(WorkManifest.of(RED));
        assertThat(after(suspended(BLUE)).manifest()).isNull();
    }

    @Test
    void aRolloutKeepsACopyAsItIsOnlyWhileItHoldsAChangeBack() {
        assertThat(after(RED, inLaterWave(BLUE, "waits")).isKept()).isTrue();
        assertThat(after(RED, inLaterWave(REMOVE, "waits")).isKept()).isTrue();
        assertThat(after(RED, inLaterWave(BLUE, "waits"), inLaterWave(RED, "waits")))
                .isEqualTo(after(RED));
    }

    @Test
    void aRemovalStaysUntilTheCopyIsWantedOrHeld() {
        mayBeRemoved = true;
        assertThat(after(RED, REMOVE, UNKNOWN).removal()).isEqualTo(REMOVE);
        mayBeRemoved = false; // The brake has engaged, or the verdict is unknown.
        assertThat(List.of(UNKNOWN, RED, suspended(REMOVE), inLaterWave(RED, "")))
                .allSatisfy(desired ->
                        assertThat(after(RED, REMOVE, desired).removal()).isNull());
    }

    @Test
    void anOrphanRuleThatTheAgentMissedStillReleasesTheCopy() {
        assertThat(after(RED, suspended(ORPHAN), REMOVE, REMOVE).removal().shouldOrphan())
                .isTrue();
        assertThat(after(ORPHAN, REMOVE).removal().shouldOrphan())
                .as("the copy's own record decides")
                .isFalse();
        isAcknowledged = false;
        assertThat(after(ORPHAN, REMOVE).removal().shouldOrphan()).isTrue();
    }
}
