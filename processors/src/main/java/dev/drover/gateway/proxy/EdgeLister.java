package dev.drover.gateway.proxy;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Json;
import dev.drover.core.LabelSelector;
import dev.drover.core.MatchResult;
import dev.drover.core.TransportType;
import dev.drover.gateway.access.HubRight;
import dev.drover.gateway.access.HubUser;
import dev.drover.gateway.access.HubUserReviewer;
import dev.drover.kube.api.EdgeApiRequest;
import dev.drover.pull.hub.PullTransport;
import dev.drover.state.HubQueries;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Answers {@code /edges/} with the edges that a user may read. Any thread may call it. */
record EdgeLister(HubQueries hub, HubUserReviewer users, ReviewScanner scanner, GrantedNamespaces grants) {
    /**
     * @param intended if present, a read that the hub must allow. A grant then counts only if it is of that namespace
     */
    CompletableFuture<ObjectNode> list(
            HubUser user, LabelSelector selector, Optional<EdgeApiRequest.OfResource> intended) {
        List<EdgeClusterSpec> selected = hub.edges().stream()
                .filter(edge -> selector.test(edge.labels()) == MatchResult.YES)
                .sorted(Comparator.comparing(EdgeClusterSpec::name))
                .toList();
        return intended.map(read -> users.require(user, ProxyAuthorizer.rightTo(read)))
                .orElseGet(() -> completedFuture(null))
                .thenCompose(allowed -> users.allows(user, HubRight.toProxy("")))
                .thenCompose(mayAll -> mayAll ? completedFuture(selected) : readableAmong(selected, user, intended))
                .thenApply(EdgeLister::toJson);
    }

    private CompletableFuture<List<EdgeClusterSpec>> readableAmong(
            List<EdgeClusterSpec> edges, HubUser user, Optional<EdgeApiRequest.OfResource> intended) {
        List<String> granted = grants.all();
        CompletableFuture<Set<String>> teams = intended.map(read -> completedFuture(
                        granted.contains(read.namespace()) ? Set.of(read.namespace()) : Set.<String>of()))
                .orElseGet(() -> grants.teamsOf(user, granted));
        return teams.thenCompose(namespaces -> {
            Set<HubRight> needed = edges.stream()
                    .filter(edge -> namespaces.stream().noneMatch(namespace -> grants.gives(namespace, edge)))
                    .map(edge -> HubRight.toProxy(edge.name()))
                    .collect(Collectors.toCollection(HashSet::new));
            return scanner.allowedAmong(user, List.copyOf(needed)).thenApply(allowed -> {
                allowed.forEach(needed::remove);
                return edges.stream()
                        .filter(edge -> !needed.contains(HubRight.toProxy(edge.name())))
                        .toList();
            });
        });
    }

    private static ObjectNode toJson(List<EdgeClusterSpec> edges) {
        ObjectNode list = Json.object();
        ArrayNode items = list.putArray("items");
        for (EdgeClusterSpec edge : edges) {
            ObjectNode item = items.addObject().put("name", edge.name());
            if (edge.transport() == TransportType.PULL) {
                item.put("outOfReach", PullTransport.HAS_MAILBOX);
            }
        }
        return list;
    }
}
