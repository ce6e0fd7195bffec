package dev.drover.routes.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.drover.app.ClusterAccess;
import dev.drover.app.HubWiring;
import dev.drover.core.EdgeHealth;
import dev.drover.gate.Gate;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.settings.Settings;
import dev.drover.spi.DialectSet;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.camel.CamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeEach;

/** Runs the route files and kamelets that ship, but for the two that hold connections, on a hub and edges in memory. */
public abstract class RouteTestBase extends CamelTestSupport {
    public static final String SHOP = "Namespace//shop";
    public static final String SETTINGS = "ConfigMap/shop/settings";
    public static final String POLICY = "Propagation.drover.dev//shop";
    public static final String EVERYWHERE = "spec: {clusters: {selector: {}}, objects: [{namespaces: [shop]}]}";

    /** Nanoseconds by which a test has put the store's clock forward. */
    public final AtomicLong skipped = new AtomicLong();

    /** How far a test has put the time of day forward. */
    public final AtomicReference<Duration> clockShift = new AtomicReference<>(Duration.ZERO);

    private final InstantSource timeOfDay = () -> Instant.now().plus(clockShift.get());

    public final HubWiring wiring = new HubWiring(
            "hub-1",
            safetySettings(),
            dialects(),
            () -> System.nanoTime() + skipped.get(),
            timeOfDay.withZone(ZoneOffset.UTC),
            extraGates());
    public final MemoryHub hub = new MemoryHub(wiring);
    public final MemoryEdges edges = new MemoryEdges(wiring);
    public final MemoryPods pods = new MemoryPods();
    public final MemoryLedger ledger = new MemoryLedger();
    public final MeterRegistry meters = new SimpleMeterRegistry();

    /** Stands where the bean of the edges route would. Every kind is watched already. */
    public static final class Connected {
        public boolean askForKind() {
            return false;
        }
    }

    protected DialectSet dialects() {
        return DialectSet.builtIn();
    }

    protected List<Gate> extraGates() {
        return List.of();
    }

    protected HubWiring.SafetySettings safetySettings() {
        return new HubWiring.SafetySettings(false, DeletionBrake.Limits.OFF);
    }

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext camel = super.createCamelContext();
        camel.getPropertiesComponent()
                .setInitialProperties(Settings.load(Map.of(), Map.of()).all());
        wiring.install(camel, new ClusterAccess(hub, hub, ledger.open(), edges, pods), meters, Duration.ZERO);
        camel.getRegistry().bind("edges", new Connected());
        for (String file : List.of(
                "hub",
                "dependents",
                "contents",
                "policies",
                "grants",
                "render",
                "desired-state",
                "transform",
                "rollout",
                "revisions",
                "restarts",
                "deliver",
                "requeue",
                "withdraw",
                "safeguards",
                "observe",
                "status",
                "status-upkeep",
                "dialects",
                "object-events",
                "monitor")) {
            load(camel, file);
        }
        for (String dialect : wiring.hubCache.dialects().names()) {
            load(camel, dialect);
        }
        return camel;
    }

    public static void load(CamelContext camel, String file) throws Exception {
        PluginHelper.getRoutesLoader(camel)
                .loadRoutes(
                        ResourceHelper.resolveMandatoryResource(camel, "classpath:drover/routes/" + file + ".yaml"));
    }

    @BeforeEach
    void joinTwoEdges() {
        for (String edge : List.of("a", "b")) {
            edges.connect(edge);
            hub.put("EdgeCluster.drover.dev//" + edge, "metadata: {labels: {name: " + edge + "}}");
        }
        hub.put(SHOP, "{}");
    }

    public static void eventually(ThrowingRunnable assertion) {
        await().pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(assertion);
    }

    public void expectColour(String edge, String colour) {
        eventually(() -> assertThat(edges.get(edge, SETTINGS).at("/data/colour").asText())
                .isEqualTo(colour));
    }

    public void expectProblem(String id, String message) {
        eventually(() -> assertThat(hub.status(id).path("problems").findValuesAsText("message"))
                .anyMatch(each -> each.contains(message)));
    }

    /** As the edges route would when a probe fails for long enough. */
    public void lose(String edge) {
        wiring.edgeStates.markLost(edge, new EdgeHealth(EdgeHealth.State.DOWN, "Unreachable", "no answer"));
        context.createProducerTemplate().sendBodyAndHeader("direct:drover-edge-changed", edge, "DroverEdge", edge);
    }

    public void deliverSettings() {
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(POLICY, EVERYWHERE);
        eventually(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(4));
    }
}
