package dev.drover.cli.rollout;

import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.hub.ReadOnlyHubWatcher;
import dev.drover.placement.PlacementIndex;
import dev.drover.revision.RevisionDrafter;
import dev.drover.rollout.rules.Revision;
import dev.drover.spi.Policy;
import dev.drover.state.CopyIndex;
import dev.drover.state.HubQueries;
import dev.drover.status.PolicyInputDigester;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Computes the digest that a revision of a policy's present hub objects would have. One thread calls it. */
final class HubDigestWatcher implements AutoCloseable {
    private final ObjectKey key;
    private final ReadOnlyHubWatcher watcher;
    private final HubQueries hub;
    private final PolicyInputDigester inputs;
    private final RevisionDrafter drafter;
    private final Set<String> digests = new HashSet<>();

    HubDigestWatcher(ObjectKey policy, ReadOnlyHubWatcher watcher) {
        PlacementIndex placements = new PlacementIndex(watcher.hubCache(), new CopyIndex());
        this.key = policy;
        this.watcher = watcher;
        this.hub = watcher.hubCache();
        this.inputs = new PolicyInputDigester(hub, placements);
        this.drafter = new RevisionDrafter(placements);
    }

    /** Starts the watches that are needed, and records the hub's present digest once their lists have ended. */
    HubDigests poll() {
        boolean isPolicyListed = hub.hasListed(key.kind()); // Read first, or the list could end after the miss.
        Policy policy = hub.policies().get(key);
        List<Kind> needed = policy == null
                ? List.of(key.kind())
                : hub.discovery().resources().values().stream()
                        .filter(resource -> inputs.dependsOn(policy, resource))
                        .map(ApiResource::kind)
                        .toList();
        watcher.syncWatches(resource -> needed.contains(resource.kind()));
        if (policy == null) {
            boolean isUnreadable = isPolicyListed
                    || watcher.failure(key.kind()).isPresent()
                    || hub.discovery().find(key.kind()).isEmpty();
            return isUnreadable ? HubDigests.UNREADABLE : HubDigests.LISTING;
        }
        List<Kind> unlisted =
                needed.stream().filter(kind -> !hub.hasListed(kind)).toList();
        if (unlisted.stream().anyMatch(kind -> watcher.failure(kind).isEmpty())) {
            return HubDigests.LISTING;
        }
        Map<ObjectKey, Revision.Entry> entries = new HashMap<>();
        hub.keys().forEach(object -> drafter.entryOf(policy, object).ifPresent(entry -> entries.put(object, entry)));
        digests.add(new Revision(entries).digest());
        boolean isWhole = unlisted.isEmpty()
                && hub.discovery().failedGroups().isEmpty()
                && hub.keys().noneMatch(object -> drafter.isSelectionUnknown(policy, object));
        return new HubDigests(isWhole ? HubDigests.Coverage.WHOLE : HubDigests.Coverage.PARTIAL, Set.copyOf(digests));
    }

    @Override
    public void close() {
        watcher.close();
    }
}
