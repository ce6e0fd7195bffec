package dev.drover.itest.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.config.HubKubeconfig;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Tests the read that confirms a withdrawal. An object that this read missed would count as deleted. */
class ReadByNameIT extends FleetTestBase {
    @Test
    void itFindsANameThatAFieldSelectorWouldSplitAndNoOther() {
        ObjectRef role = new ObjectRef("rbac.authorization.k8s.io/v1", "Role", ns, "a,b=c\\d!=e &f");
        hub.apply(role, "rules: []");
        Kind kind = Kind.of(role.apiVersion(), role.kind());

        try (KubeClientFactory clients = new KubeClientFactory()) {
            KubeClient server =
                    clients.connect(HubKubeconfig.load(Optional.of(hub.kubeconfig()), Optional.empty(), Map.of()));
            ApiResource roles = DiscoveryClient.of(server).join().find(kind).orElseThrow();

            assertThat(server.find(roles, "v1", new ObjectKey(kind, ns, role.name()))
                            .join())
                    .map(found -> found.at("/metadata/uid").asText())
                    .contains(hub.uid(role));
            assertThat(server.find(roles, "v1", new ObjectKey(kind, ns, "a")).join())
                    .isEmpty();
            assertThat(server.find(roles, "v1", new ObjectKey(kind, "none", role.name()))
                            .join())
                    .isEmpty();
        }
    }
}
