package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.routes.support.RouteTestBase;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LimitRoutesTest extends RouteTestBase {
    private static final int OBJECTS = 20;

    private void limit(String limits) {
        hub.put("EdgeCluster.drover.dev//a", "spec: {limits: {" + limits + "}}");
        deliverSettings();
    }

    private void addObjects() {
        IntStream.range(0, OBJECTS).forEach(number -> hub.put(SETTINGS + number, "data: {colour: red}"));
    }

    private void expectAll() {
        eventually(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(2 * (OBJECTS + 2)));
    }

    @Test
    void anEdgesOwnConcurrencyTakesThePlaceOfTheDefault() {
        limit("concurrency: 2");
        CompletableFuture<RequestOutcome> hanging = new CompletableFuture<>();
        edges.faults.put("a", hanging);
        edges.faults.put("b", hanging);
        addObjects();
        eventually(() ->
                assertThat(hub.status(POLICY).at("/copies/desired").asInt()).isEqualTo(2 * (OBJECTS + 2)));
        assertThat(edges.faulted).filteredOn("a"::equals).hasSize(2);
        assertThat(edges.faulted).filteredOn("b"::equals).hasSize(8);

        edges.faults.clear();
        hanging.complete(new RequestOutcome.Stale());
        expectAll();
    }

    @Test
    void anEdgesRequestsAreSpacedOut() {
        limit("concurrency: 1, requestsPerSecond: 10");
        long start = System.nanoTime();
        addObjects();
        expectAll();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(100 * (OBJECTS - 1)));
    }
}
