package dev.drover.itest.convergence;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.Fleet;
import dev.drover.itest.Ref;
import dev.drover.itest.Site;
import java.util.List;
import java.util.Set;

/** Checks the hub while some edges are down. */
record Outage(Site hub, World world, Set<String> down) {
    /** An edge that is silent never looks ready, nor does anything that should be on it, unless that is tolerated. */
    void check(String edge) {
        assertThat(Standing.condition(hub.get(Ref.ofEdge(edge)), "Ready"))
                .as("%s is Ready while it is down", edge)
                .isEqualTo("False");
        for (Policy policy : world.policies().values()) {
            JsonNode object = hub.get(Ref.ofPolicy(policy.name()));
            List<String> chosen = object.at("/status/clusters")
                    .valueStream()
                    .map(JsonNode::asText)
                    .toList();
            if (chosen.contains(edge)) {
                checkFailover(policy, chosen);
                if (!policy.reach().isTolerant() || chosen.size() == 1) {
                    checkUnready(policy, object, edge);
                }
            }
        }
    }

    private void checkFailover(Policy policy, List<String> chosen) {
        if (policy.reach().failsOver() && policy.reach().count() != Policy.EVERY) {
            assertThat(world.edges().values())
                    .as("edges that could take over for policy %s, which has %s", policy.name(), chosen)
                    .noneMatch(spare -> policy.admits(spare)
                            && !spare.isCordoned()
                            && !spare.isSuspended()
                            && !down.contains(spare.name())
                            && !chosen.contains(spare.name()));
        }
    }

    private void checkUnready(Policy policy, JsonNode object, String edge) {
        assertThat(Fleet.claims(object, "Ready"))
                .as("policy %s is Ready while %s is down", policy.name(), edge)
                .isFalse();
        world.selectedBy(policy).stream()
                .filter(item -> item.sort() == Sort.DEPLOYMENT
                        && !policy.terms().divides()
                        && !policy.reach().isTolerant())
                .forEach(item -> assertThat(
                                hub.get(item.ref()).at("/status/readyReplicas").asInt())
                        .as("ready replicas of %s while %s is down", item.ref(), edge)
                        .isZero());
    }
}
