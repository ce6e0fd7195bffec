package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RolloutRouteTestBase;
import dev.drover.spi.Policy;
import dev.drover.status.PolicyInputDigester;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The digests in a policy's status that {@code drover wait} compares with the hub. */
class ObservedVersionsRoutesTest extends RolloutRouteTestBase {
    private static final String EXTRA = "ConfigMap/shop/extra";
    private static final String SPEC = "spec: {clusters: {selector: %s}, objects: [{namespaces: [shop]}], %s}";
    private static final String NORTH = SPEC.formatted("{matchLabels: {name: a}}", "");

    private Map<String, String> onHub() {
        Policy policy = wiring.hubCache.policies().get(MemoryHub.key(POLICY));
        return new PolicyInputDigester(wiring.hubCache, wiring.placements)
                .digests(policy, wiring.hubCache.keys().toList());
    }

    private Map<String, String> reported() {
        return Json.stringMap(hub.status(POLICY).path(PolicyInputDigester.STATUS_FIELD));
    }

    private Map<String, String> awaitReported() {
        eventually(() -> assertThat(reported()).isEqualTo(onHub()));
        return reported();
    }

    @Test
    void anEditOrADeletionIsReportedOnlyOnceTheEdgesHaveIt() {
        paint("red");
        hub.put(EXTRA, "{}");
        hub.put(POLICY, SPEC.formatted("{}", "rollout: {waves: [{matchLabels: {name: b}}], soak: 1s}"));
        Map<String, String> first = awaitReported();
        assertThat(first)
                .containsOnlyKeys("ConfigMap", "Namespace", "EdgeCluster.drover.dev", "Propagation.drover.dev");

        paint("blue");
        assertThat(awaitReported()).isNotEqualTo(first);
        assertThat(colours()).containsOnly("blue");

        hub.delete(EXTRA);
        awaitReported();
        assertThat(edges.writes).filteredOn(write -> write.startsWith("Delete")).hasSize(3);

        paint("broken");
        eventually(() -> assertThat(reported()).isEmpty());
    }

    @Test
    void onlyTheEdgesThatThePolicyCouldChooseCount() {
        paint("red");
        hub.put(POLICY, NORTH);
        Map<String, String> first = awaitReported();
        hub.put("EdgeCluster.drover.dev//b", "metadata: {labels: {name: other}}");
        assertThat(onHub()).isEqualTo(first);

        hub.put("EdgeCluster.drover.dev//c", "metadata: {labels: {name: a}}");
        assertThat(awaitReported()).isNotEqualTo(first);
        assertThat(colours()).containsExactly("red", "", "red");
    }

    @Test
    void aSecretCountsByItsVersionAndNotByItsValue() {
        String secret = "Secret/shop/db";
        hub.put(secret, "data: {password: YQ==}");
        hub.put(POLICY, NORTH);
        String first = awaitReported().get("Secret");
        hub.put(secret, "data: {password: YQ==}");
        assertThat(onHub().get("Secret")).isNotNull().isNotEqualTo(first);
    }

    @Test
    void aWithdrawalThatIsSuspendedIsNotWaitedFor() {
        hub.put(EXTRA, "{}");
        hub.put(POLICY, NORTH);
        awaitReported();
        hub.put("EdgeCluster.drover.dev//a", "{metadata: {labels: {name: a}}, spec: {suspend: true}}");
        hub.delete(EXTRA);
        awaitReported();
        assertThat(edges.get("a", EXTRA).isObject()).isTrue();
    }
}
