package dev.drover.itest.convergence.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.ModelPolicy;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import java.util.List;
import java.util.Set;

/** Checks the hub while some edges are down. */
public record OutageChecks(TestCluster hub, HubModel model, Set<String> down) {
    /** Checks that neither a silent edge nor a workload on it looks ready, unless the policy tolerates the outage. */
    public void check(String edge) {
        assertThat(ExpectedStatus.condition(hub.get(ObjectRef.ofEdge(edge)), "Ready"))
                .as("%s is Ready while it is down", edge)
                .isEqualTo("False");
        for (ModelPolicy policy : model.policies().values()) {
            JsonNode object = hub.get(ObjectRef.ofPolicy(policy.name()));
            List<String> chosen = object.at("/status/clusters")
                    .valueStream()
                    .map(JsonNode::asText)
                    .toList();
            if (chosen.contains(edge)) {
                checkFailover(policy, chosen);
                if (!policy.clusterChoice().isTolerant() || chosen.size() == 1) {
                    checkUnready(policy, object, edge);
                }
            }
        }
    }

    private void checkFailover(ModelPolicy policy, List<String> chosen) {
        if (policy.clusterChoice().failsOver() && policy.clusterChoice().count() != ModelPolicy.EVERY) {
            assertThat(model.edges().values())
                    .as("edges that could take over for policy %s, which has %s", policy.name(), chosen)
                    .noneMatch(spare -> policy.admits(spare)
                            && !spare.isCordoned()
                            && !spare.isSuspended()
                            && !down.contains(spare.name())
                            && !chosen.contains(spare.name()));
        }
    }

    private void checkUnready(ModelPolicy policy, JsonNode object, String edge) {
        assertThat(TestFleet.hasTrueCondition(object, "Ready"))
                .as("policy %s is Ready while %s is down", policy.name(), edge)
                .isFalse();
        model.selectedBy(policy).stream()
                .filter(hubObject -> hubObject.kind() == TestKind.DEPLOYMENT
                        && !policy.options().divides()
                        && !policy.clusterChoice().isTolerant())
                .forEach(hubObject -> assertThat(hub.get(hubObject.ref())
                                .at("/status/readyReplicas")
                                .asInt())
                        .as("ready replicas of %s while %s is down", hubObject.ref(), edge)
                        .isZero());
    }
}
