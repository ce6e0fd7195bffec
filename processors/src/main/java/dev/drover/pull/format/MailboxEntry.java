package dev.drover.pull.format;

import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.RemovalMode;
import dev.drover.delivery.rules.PullActionPlanner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a mailbox is to say of one copy, and how each new desired state changes that. Content that a gate holds back
 * never gets into an entry.
 *
 * @param isKept whether the agent must leave the copy as it is, whatever the manifest says
 */
public record MailboxEntry(
        @Nullable WorkManifest manifest,
        boolean isKept,
        DesiredState.@Nullable Remove removal,
        MailboxIndex.@Nullable RemovalRule rule) {
    public static final MailboxEntry NONE = applying(null, false);

    /**
     * What the hub knows of the copy.
     *
     * @param desiredManifest the manifest for the desired state, also if a gate holds that back
     * @param isInSync whether the agent reports that the edge matches that manifest, with nothing left to do
     * @param isAcknowledged whether the agent has reported on the manifest that the entry has now
     * @param mayBeRemoved whether the copy is unwanted, and the brake does not hold it
     * @param hasRun whether the copy is a Job that has run on the edge, so that the agent would not create it again
     */
    public record Facts(
            @Nullable WorkManifest desiredManifest,
            @Nullable ObservedCopy observed,
            boolean isInSync,
            boolean isAcknowledged,
            boolean mayBeRemoved,
            boolean hasRun) {}

    public static MailboxEntry removing(DesiredState.Remove removal) {
        return new MailboxEntry(null, false, removal, null);
    }

    public static MailboxEntry applying(@Nullable WorkManifest manifest, boolean isKept) {
        return new MailboxEntry(manifest, isKept, null, null);
    }

    /** Whether only an agent that impersonates may be given this entry. */
    public boolean needsImpersonation() {
        return (manifest != null && manifest.needsImpersonation()) || (rule != null && rule.isTeams());
    }

    public MailboxEntry after(DesiredState desired, Facts facts) {
        if (desired instanceof DesiredState.Put) {
            return applying(facts.desiredManifest(), false);
        }
        if (desired instanceof DesiredState.Remove remove) {
            RemovalMode earlier = shouldOrphan(facts) ? RemovalMode.RELEASE : RemovalMode.AS_RECORDED;
            return removing(new DesiredState.Remove(earlier.then(remove.mode())));
        }
        if (desired instanceof DesiredState.Hold hold) {
            return held(hold, facts);
        }
        // A removal is confirmed only once. A Keep without a problem means that a decision is on its way.
        return (removal != null && facts.mayBeRemoved()) || ((DesiredState.Keep) desired).problem() == null
                ? this
                : applying(manifest, true);
    }

    /** An agent that was offline has missed an Orphan rule, and would go by the copy's older annotation. */
    private boolean shouldOrphan(Facts facts) {
        if (rule != null) {
            return rule.removal() == DeletionPolicy.ORPHAN;
        }
        return removal != null
                ? removal.shouldOrphan()
                : manifest != null
                        && !facts.isAcknowledged()
                        && manifest.put().options().deletionPolicy() == DeletionPolicy.ORPHAN;
    }

    private MailboxEntry held(DesiredState.Hold hold, Facts facts) {
        WorkManifest desiredManifest = facts.desiredManifest();
        WorkManifest next =
                desiredManifest != null && changesNoContent(desiredManifest, facts) ? desiredManifest : manifest;
        if (hold.cause().isEmpty()) { // A rollout has yet to decide.
            WorkManifest sent = facts.isInSync() ? next : manifest;
            MailboxIndex.RemovalRule heldRule = ruleUnder(hold, isKept ? null : sent, facts);
            return desiredManifest == null ? this : new MailboxEntry(sent, isKept, null, heldRule);
        }
        boolean isSettled = hold.endsByItself() && facts.isInSync();

        return new MailboxEntry(next, !isSettled, null, ruleUnder(hold, isSettled ? next : null, facts));
    }

    /**
     * The removal rule that the index gives a held copy. The index keeps the rule while the agent applies an earlier
     * manifest with another rule or another policy, since the agent would otherwise write those back onto the copy.
     */
    private static MailboxIndex.@Nullable RemovalRule ruleUnder(
            DesiredState.Hold hold, @Nullable WorkManifest applied, Facts facts) {
        if (!hold.updatesAnnotations() || !(hold.withheld() instanceof DesiredState.Put put)) {
            return null;
        }
        DeletionPolicy removal = put.options().deletionPolicy();
        List<ObjectKey> policies = put.origin().policies();
        boolean wouldRevert = applied != null
                && facts.observed() != null
                && !policies.isEmpty()
                && (applied.put().options().deletionPolicy() != removal
                        || !policies.containsAll(applied.put().origin().policies()));
        boolean needsRule = wouldRevert || PullActionPlanner.areAnnotationsOutdated(put, facts.observed());
        return needsRule ? new MailboxIndex.RemovalRule(removal, policies) : null;
    }

    /** A manifest that changes no content is safe despite a hold, and lets the agent report if the copy is in sync. */
    private boolean changesNoContent(WorkManifest desiredManifest, Facts facts) {
        String hash = desiredManifest.put().hash();
        ObservedCopy observed = facts.observed();
        return (manifest != null && manifest.put().hash().equals(hash))
                || (observed == null ? facts.hasRun() : observed.spec().hash().equals(hash));
    }
}
