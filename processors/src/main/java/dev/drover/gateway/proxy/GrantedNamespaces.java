package dev.drover.gateway.proxy;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.access.HubRight;
import dev.drover.gateway.access.HubUser;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the namespaces that EdgeGrants give an edge, and whether a user is in the team of one. Thread-safe. */
final class GrantedNamespaces {
    private final HubQueries hub;
    private final ReviewScanner scanner;

    /** The namespace in which each user was last found. It only says where to ask first. */
    private final Cache<String, String> lastTeams =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    GrantedNamespaces(HubQueries hub, ReviewScanner scanner) {
        this.hub = hub;
        this.scanner = scanner;
    }

    /** Throws a 503 while the cache may lack a grant, or the end of one. */
    boolean gives(String namespace, String edge) {
        requireCurrent();
        return !namespace.isEmpty()
                && hub.edge(edge).filter(spec -> gives(namespace, spec)).isPresent();
    }

    boolean gives(String namespace, EdgeClusterSpec edge) {
        return hub.grantsOf(namespace).on(edge).match() == MatchResult.YES;
    }

    /** The namespaces of the hub that have a grant. */
    List<String> all() {
        requireCurrent();
        return hub.grants().isEmpty()
                ? List.of()
                : hub.keys(Kind.NAMESPACE).stream()
                        .map(ObjectKey::name)
                        .filter(namespace -> hub.isGranted(namespace) == MatchResult.YES)
                        .toList();
    }

    private void requireCurrent() {
        boolean hasNone = hub.hasSynced() && hub.grants().isEmpty();
        if (!hasNone
                && !(hub.syncState(Kind.EDGE_GRANT).isComplete()
                        && hub.syncState(Kind.NAMESPACE).isComplete())) {
            throw GatewayHttp.refusal(503, "the gateway is waiting for the hub's EdgeGrants and Namespaces");
        }
    }

    /** Whether the user can read in one of the namespaces that have the edge, which opens the edge's discovery. */
    CompletableFuture<Boolean> hasTeamOf(HubUser user, String edge) {
        String likely = Objects.requireNonNullElse(lastTeams.getIfPresent(user.name()), "");
        return teamsOf(user, gives(likely, edge) ? List.of(likely) : List.of())
                .thenCompose(found -> found.isEmpty()
                        ? teamsOf(
                                user,
                                all().stream().filter(each -> gives(each, edge)).toList())
                        : completedFuture(found))
                .thenApply(found -> {
                    found.stream().findFirst().ifPresent(team -> lastTeams.put(user.name(), team));
                    return !found.isEmpty();
                });
    }

    /** The hub has no notion of a member, so any of the usual rights to read in a namespace makes a user one. */
    CompletableFuture<Set<String>> teamsOf(HubUser user, List<String> namespaces) {
        List<HubRight> rights = namespaces.stream()
                .flatMap(namespace -> Stream.of(
                        new HubRight("list", "", "pods", "", namespace, ""),
                        new HubRight("list", "", "configmaps", "", namespace, ""),
                        new HubRight("list", "apps", "deployments", "", namespace, "")))
                .toList();
        return scanner.allowedAmong(user, rights)
                .thenApply(allowed -> allowed.stream().map(HubRight::namespace).collect(Collectors.toSet()));
    }
}
