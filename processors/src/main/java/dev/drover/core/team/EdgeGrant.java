package dev.drover.core.team;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.LabelSelector;
import java.util.Optional;
import java.util.Set;

/** A parsed EdgeGrant, by which an admin gives the teams of some hub namespaces rights on some edges. */
public record EdgeGrant(
        String name,
        Set<String> namespaces,
        Optional<LabelSelector> namespaceSelector,
        LabelSelector edges,
        TeamRights rights) {
    public static EdgeGrant of(HubObject object) {
        JsonNode spec = object.at("/spec");
        return new EdgeGrant(
                object.key().name(),
                Set.copyOf(Json.strings(spec.path("namespaces"))),
                Optional.ofNullable(spec.get("namespaceSelector")).map(LabelSelector::of),
                LabelSelector.of(spec.path("clusters")),
                TeamRights.read(spec));
    }

    /** Whether a namespace is one that no grant covers, whatever the grant says. */
    public static boolean isReserved(String namespace) {
        return namespace.isEmpty()
                || namespace.equals("default")
                || namespace.startsWith("kube-")
                || namespace.startsWith("drover-");
    }
}
