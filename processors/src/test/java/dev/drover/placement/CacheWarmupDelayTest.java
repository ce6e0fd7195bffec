package dev.drover.placement;

import static dev.drover.Fixtures.CONFIG_MAP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.app.HubWiring;
import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.spi.DialectSet;
import dev.drover.state.CacheSyncState;
import dev.drover.state.EdgeState;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CacheWarmupDelayTest {
    private long now;
    private final HubWiring wiring = new HubWiring(
            "hub-1", new HubWiring.SafetySettings(false, DeletionBrake.Limits.OFF), DialectSet.builtIn(), () -> now);
    private final CacheWarmupDelay warmupDelay =
            new CacheWarmupDelay(wiring.hubCache, wiring.edgeStates, wiring.ticker);

    private void open(String edge) {
        wiring.edgeStates.recordDiscovery(edge, Fixtures.catalog(Fixtures.resource(CONFIG_MAP, true)), "v1");
        wiring.edgeStates.markConnected(edge);
    }

    private void list(CacheSyncState listing) {
        wiring.edgeStates.recordListing("a", CONFIG_MAP, new EdgeState.Watched("v1", false, listing));
    }

    private Duration delayOf(String edge, String id) {
        return warmupDelay.delayOf(new CopyKey(edge, Fixtures.key(id)));
    }

    @Test
    void oneCopyForEachEdgeAsksForANewKindAndTheOthersWaitForItsListing() {
        open("a");
        open("b");
        assertThat(delayOf("a", "ConfigMap/shop/one")).isZero();
        assertThat(delayOf("a", "ConfigMap/shop/two")).isPositive();
        assertThat(delayOf("b", "ConfigMap/shop/two")).isZero();
        list(CacheSyncState.PENDING);
        assertThat(delayOf("a", "ConfigMap/shop/one")).isPositive();
        list(CacheSyncState.COMPLETE);
        assertThat(delayOf("a", "ConfigMap/shop/two")).isZero();
    }

    @Test
    void anotherGoesIfTheFirstHasAchievedNothing() {
        open("a");
        delayOf("a", "ConfigMap/shop/one");
        now = Duration.ofSeconds(11).toNanos();
        assertThat(delayOf("a", "ConfigMap/shop/two")).isZero();
    }

    @Test
    void copiesOfAKindThatTheEdgeLacksAllGoToReportIt() {
        open("a");
        assertThat(delayOf("a", "Deployment.apps/shop/one")).isZero();
        assertThat(delayOf("a", "Deployment.apps/shop/two")).isZero();
    }

    @Test
    void anEdgeThatHasNotAnsweredYetIsWaitedForOnlyIfItHasJoined() {
        assertThat(delayOf("a", "ConfigMap/shop/one")).isZero();
        wiring.hubCache.put(Fixtures.hubObject(Kind.EDGE + "//a", "{}"));
        assertThat(delayOf("a", "ConfigMap/shop/one")).isPositive();
    }
}
