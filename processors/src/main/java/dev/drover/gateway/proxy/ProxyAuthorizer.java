package dev.drover.gateway.proxy;

import static dev.drover.gateway.access.GatewayHttp.refusal;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.team.Teams;
import dev.drover.delivery.EdgeReaders;
import dev.drover.delivery.rules.TeamAccess;
import dev.drover.gateway.access.HubRight;
import dev.drover.gateway.access.HubUser;
import dev.drover.gateway.access.HubUserReviewer;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.api.EdgeApiRequest;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Decides whether a user of the hub may make a read on an edge. The hub must allow the same read, and the user must
 * be allowed to get the EdgeCluster's subresource {@code proxy}, unless an EdgeGrant gives the namespace that edge.
 * Each result fails with the response for the caller. Any thread may call it.
 */
record ProxyAuthorizer(HubQueries hub, HubUserReviewer users, GrantedNamespaces grants, EdgeReaders readers) {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** What lets a caller read an edge: the right to its subresource {@code proxy}, or an EdgeGrant. */
    enum Access {
        BY_RIGHT,
        BY_GRANT
    }

    /** A stranger learns nothing about the edge, not even whether it exists. */
    CompletableFuture<Access> authorize(HubUser user, ProxyTarget target, EdgeApiRequest.Read read) {
        String edge = target.edge();
        CompletableFuture<Void> onHub = read instanceof EdgeApiRequest.OfResource resource
                ? users.require(user, rightTo(resource))
                : completedFuture(null);
        CompletableFuture<Void> toPreview =
                target.isPreview() ? users.require(user, HubRight.READ_ALL_COPIES) : completedFuture(null);
        return CompletableFuture.allOf(onHub, toPreview)
                .thenCombine(mayProxy(user, edge), (allowed, mayProxy) -> mayProxy)
                .thenCompose(mayProxy -> {
                    if (mayProxy && hub.edge(edge).isEmpty()) {
                        throw refusal(404, "the hub has no EdgeCluster " + edge + "; `drover status` lists the edges");
                    }
                    return mayProxy
                            ? completedFuture(Access.BY_RIGHT)
                            : requireGrant(user, edge, read).thenApply(granted -> Access.BY_GRANT);
                });
    }

    static HubRight rightTo(EdgeApiRequest.OfResource read) {
        return new HubRight(
                read.verb(), read.group(), read.resource(), read.subresource(), read.namespace(), read.name());
    }

    /** The right to every edge is asked first, since the requests of one command share that review. */
    private CompletableFuture<Boolean> mayProxy(HubUser user, String edge) {
        return users.allows(user, HubRight.toProxy(""))
                .thenCompose(mayAll -> mayAll ? completedFuture(true) : users.allows(user, HubRight.toProxy(edge)));
    }

    private CompletableFuture<Void> requireGrant(HubUser user, String edge, EdgeApiRequest.Read read) {
        String noRight = user.name() + " may not " + HubRight.toProxy(edge).describe() + " on the hub, and ";
        if (!(read instanceof EdgeApiRequest.OfResource resource)) {
            return grants.hasTeamOf(user, edge).thenAccept(isMember -> {
                if (!isMember) {
                    throw refusal(403, noRight + "is in no team that an EdgeGrant gives that edge");
                }
            });
        }
        String namespace = resource.namespace();
        if (!grants.gives(namespace, edge)) {
            throw refusal(
                    403,
                    noRight
                            + (namespace.isEmpty()
                                    ? "an EdgeGrant opens only a team's own namespace"
                                    : "no EdgeGrant gives that edge to the namespace " + namespace));
        }
        return completedFuture(edge)
                .thenCompose(same -> readers.of(edge).get(ApiPaths.namespace(namespace), TIMEOUT))
                .thenAccept(found -> requireOpen(found, edge, resource));
    }

    /** Someone else could create a Namespace that is absent, so no watch of it is begun. */
    private void requireOpen(ApiResponse found, String edge, EdgeApiRequest.OfResource read) {
        if (found.isAbsent(ObjectKey.ofNamespace(read.namespace()))) {
            if (read.isFollowing()) {
                throw refusal(404, "the edge " + edge + " has no Namespace " + read.namespace() + " yet");
            }
        } else if (!found.isOk()) {
            throw new DroverException(found.message());
        } else if (!Ownership.isOwnedBy(hub.id(), found.json())
                && !Ownership.label(found.json(), Teams.NAMESPACE_LABEL).equals(hub.id())) {
            throw refusal(403, TeamAccess.conflict(hub.id()).message());
        }
    }
}
