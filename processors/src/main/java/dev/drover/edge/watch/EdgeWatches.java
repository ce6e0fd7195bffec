package dev.drover.edge.watch;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.Ownership;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.watch.ListWatch;
import dev.drover.ledger.Ledger;
import dev.drover.state.CacheSyncState;
import dev.drover.state.ChangeEvent;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps one watch, filtered by the hub's label, on each kind in one edge's ledger. */
public final class EdgeWatches {
    private final HubQueries hub;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final RestoreGuard restoreGuard;
    private final String edge;
    private final ValueInterner interner;
    private final Map<Kind, ListWatch> watches = new HashMap<>();
    private final StorageClassWatch storageClasses = new StorageClassWatch();

    public EdgeWatches(
            HubQueries hub,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            String edge,
            ValueInterner interner) {
        this.hub = hub;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.restoreGuard = restoreGuard;
        this.edge = edge;
        this.interner = interner;
    }

    public synchronized boolean isAnyBroken() {
        return watches.values().stream().anyMatch(ListWatch::isBroken);
    }

    /** Starts a watch on each kind that has none that works. */
    public synchronized void follow(KubeClient server, ApiDiscovery discovery, Map<Kind, Ledger.Entry> kinds) {
        if (kinds.containsKey(Kind.CLAIM)) {
            storageClasses.follow(server, discovery);
        }
        kinds.forEach((kind, noted) -> {
            ApiResource resource = discovery.find(kind).orElse(null);
            if (resource == null) {
                stop(kind);
                if (discovery.failedGroups().contains(kind.group())) {
                    intake(kind, noted).failed(new DroverException("its API group is unavailable"));
                } else {
                    intake(kind, noted).listed(Set.of());
                }
                return;
            }
            String version = discovery.serves(kind, noted.version()) ? noted.version() : resource.preferredVersion();
            ListWatch watch = watches.get(kind);
            if (watch == null || watch.isBroken() || !watch.version().equals(version)) {
                stop(kind);
                EdgeEventHandler intake = intake(kind, new Ledger.Entry(version, noted.isCustom()));
                // A failure stays on show while it is tried again.
                if (edgeStates
                        .get(edge)
                        .watched(kind)
                        .map(each -> each.listing().problem())
                        .isEmpty()) {
                    intake.announce(CacheSyncState.PENDING);
                }
                ListWatch.Listener listener = kind.equals(Kind.CLAIM) ? storageClasses.attach(intake) : intake;
                watches.put(
                        kind, ListWatch.start(server, resource, version, Map.of(Ownership.HUB, hub.id()), listener));
            }
        });
    }

    /** Tells the copies of a kind that cannot be watched, since the ledger could not be told of it first. */
    public synchronized void refuse(Kind kind, Ledger.Entry entry, Throwable cause) {
        if (!watches.containsKey(kind)) {
            intake(kind, entry).fail("the edge's ledger cannot be written", cause);
        }
    }

    private EdgeEventHandler intake(Kind kind, Ledger.Entry entry) {
        return new EdgeEventHandler(
                hub, copies, edgeStates, jobRuns, restoreGuard, new ChangeEvent.EdgeKind(edge, kind), entry, interner);
    }

    private void stop(Kind kind) {
        Optional.ofNullable(watches.remove(kind)).ifPresent(ListWatch::close);
        if (kind.equals(Kind.CLAIM)) {
            storageClasses.detach();
        }
    }

    public synchronized void stopAll() {
        List.copyOf(watches.keySet()).forEach(this::stop);
        storageClasses.stop();
    }
}
