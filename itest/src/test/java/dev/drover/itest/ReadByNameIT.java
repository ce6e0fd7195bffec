package dev.drover.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.kube.ApiServer;
import dev.drover.kube.Clients;
import dev.drover.kube.Discovery;
import dev.drover.kube.HubKubeconfig;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The read that confirms a withdrawal. An object that it misses would count as deleted. */
class ReadByNameIT extends Scenario {
    @Test
    void itFindsANameThatAFieldSelectorWouldSplitAndNoOther() {
        Ref role = new Ref("rbac.authorization.k8s.io/v1", "Role", ns, "a,b=c\\d!=e &f");
        hub.apply(role, "rules: []");
        Kind kind = Kind.of(role.apiVersion(), role.kind());

        try (Clients clients = new Clients()) {
            ApiServer server =
                    clients.connect(HubKubeconfig.load(Optional.of(hub.kubeconfig()), Optional.empty(), Map.of()));
            Resource roles = Discovery.of(server).join().find(kind).orElseThrow();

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
