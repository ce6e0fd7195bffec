package dev.drover.cli.rollout;

import dev.drover.cli.hub.PolicyInputTracker;
import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.Teams;
import dev.drover.hub.ReadOnlyHubWatcher;
import dev.drover.placement.PlacementIndex;
import dev.drover.revision.RevisionDrafter;
import dev.drover.rollout.rules.Revision;
import dev.drover.spi.Policy;
import dev.drover.state.CopyIndex;
import dev.drover.state.HubQueries;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Computes the digest that a revision of a policy's present hub objects would have. One thread calls it. */
final class HubDigestWatcher implements AutoCloseable {
    private final ObjectKey key;
    private final ReadOnlyHubWatcher watcher;
    private final HubQueries hub;
    private final PolicyInputTracker inputs;
    private final RevisionDrafter drafter;
    private final Set<String> digests = new HashSet<>();
    private boolean hasRecordedInputs;

    HubDigestWatcher(ObjectKey policy, ReadOnlyHubWatcher watcher) {
        watcher.hubCache().keepContentIf(any -> true); // A revision leaves out an object whose content is not known.
        PlacementIndex placements = new PlacementIndex(watcher.hubCache(), new CopyIndex());
        this.key = policy;
        this.watcher = watcher;
        this.hub = watcher.hubCache();
        this.inputs = new PolicyInputTracker(policy, watcher, placements);
        this.drafter = new RevisionDrafter(placements);
    }

    /** Starts the watches that are needed, and records the hub's present digest once their lists have ended. */
    HubDigests poll() {
        boolean isPolicyListed = hub.hasListed(key.kind()); // Read first, or the list could end after the miss.
        Policy policy = hub.policies().get(key);
        watcher.syncWatches(inputs::needs);
        if (policy == null) {
            boolean isUnreadable = isPolicyListed
                    || watcher.failure(key.kind()).isPresent()
                    || hub.discovery().find(key.kind()).isEmpty();
            return isUnreadable ? HubDigests.UNREADABLE : HubDigests.LISTING;
        }
        if (inputs.isListing()) {
            return HubDigests.LISTING;
        }
        Map<ObjectKey, Revision.Entry> entries = new HashMap<>();
        hub.keys().forEach(object -> drafter.entryOf(policy, object).ifPresent(entry -> entries.put(object, entry)));
        digests.add(new Revision(entries).digest());
        if (Teams.isTeamPolicy(key) && inputs.unlistedKinds().isEmpty()) {
            inputs.record(policy);
            hasRecordedInputs = true;
        }
        boolean isWhole = inputs.unlistedKinds().isEmpty()
                && inputs.forbiddenKinds().stream().noneMatch(this::bearsOnRevision)
                && hub.discovery().failedGroups().isEmpty()
                && hub.keys().noneMatch(object -> drafter.isSelectionUnknown(policy, object));
        return new HubDigests(isWhole ? HubDigests.Coverage.WHOLE : HubDigests.Coverage.PARTIAL, Set.copyOf(digests));
    }

    /**
     * A team's revision does not depend on its edges. A Propagation's depends on EdgeGrants only where its rules match
     * in a team's namespace, and the digests then differ, which never lets an outdated status pass.
     */
    private boolean bearsOnRevision(Kind kind) {
        return !kind.equals(Kind.EDGE_GRANT) && !(kind.equals(Kind.EDGE) && Teams.isTeamPolicy(key));
    }

    /**
     * For a team's policy that is Ready, whether its status describes the hub in the kinds that the account may list. A
     * revision's digest covers all kinds at once, so a team often cannot compute it.
     */
    Optional<Freshness> byObservedVersions(PolicyRolloutStatus status) {
        Map<String, String> reported = PolicyInputTracker.reportedBy(status.policy());
        if (!hasRecordedInputs || reported.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(inputs.outdatedKinds(reported).isEmpty() ? Freshness.CURRENT : Freshness.OUTDATED);
    }

    @Override
    public void close() {
        watcher.close();
    }
}
