package dev.drover;

import dev.drover.app.HubWiring;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectSet;
import dev.drover.spi.SelectionCandidate;
import dev.drover.state.CacheSyncState;
import dev.drover.state.HubCache;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A store that serves one dialect, filled by hand. Its clock moves only when it is told to. */
public class InMemoryHubState {
    private static final Set<String> CLUSTER_SCOPED = Set.of("Namespace", "ClusterRole", "APIService", "FlowSchema");

    public final HubWiring wiring;
    public final HubCache hub;
    private long now;

    public InMemoryHubState(Dialect dialect) {
        wiring = new HubWiring(
                Fixtures.HUB_ID,
                new HubWiring.SafetySettings(false, DeletionBrake.Limits.OFF),
                new DialectSet(List.of(dialect)),
                () -> now);
        hub = wiring.hubCache;
        hub.dialects().controlKinds().forEach(kind -> hub.setListing(kind, CacheSyncState.COMPLETE));
    }

    public void pass(Duration span) {
        now += span.toNanos();
    }

    /** Also has the hub serve its kind, fully listed. */
    public HubObject put(String id, String fields) {
        HubObject object = Fixtures.hubObject(id, fields);
        Kind kind = object.key().kind();
        Map<Kind, ApiResource> resources = new HashMap<>(hub.discovery().resources());
        resources.put(kind, Fixtures.resource(kind, !CLUSTER_SCOPED.contains(kind.name())));
        hub.setListing(kind, CacheSyncState.COMPLETE);
        hub.setDiscovery(new ApiDiscovery(resources, Set.of()));
        hub.put(object);
        return object;
    }

    public SelectionCandidate subject(String id, String fields) {
        return hub.candidate(put(id, fields)).orElseThrow();
    }
}
