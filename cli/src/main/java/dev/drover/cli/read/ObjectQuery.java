package dev.drover.cli.read;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.api.EdgeApiRequest;
import java.util.Comparator;
import java.util.Optional;

/**
 * The objects of one kind that {@code drover get} asks each edge for.
 *
 * @param kind as the user spelled it
 * @param name empty for all
 * @param namespace empty for all. It counts only if the kind has one
 */
public record ObjectQuery(String kind, String name, String namespace, String labelSelector, String fieldSelector) {
    /** The kind that the name means on a server. As in kubectl, Kubernetes' own groups come before any other. */
    public Optional<ApiResource> resourceIn(ApiDiscovery discovery) {
        return discovery.named(kind).stream()
                .min(Comparator.comparing(resource -> !resource.kind().group().matches("[^.]*|.*\\.k8s\\.io")));
    }

    /**
     * Ends in {@code ?} or {@code &}. Throws for Secrets, which a command reads neither with the gateway nor without.
     */
    public String path(ApiResource resource) {
        if (resource.kind().equals(Kind.SECRET)) {
            throw new DroverException(EdgeApiRequest.NO_SECRETS);
        }
        String within = resource.isNamespaced() ? namespace : "";
        if (!name.isEmpty()) {
            return ApiPaths.object(resource, resource.preferredVersion(), new ObjectKey(resource.kind(), within, name))
                    + "?";
        }
        return ApiPaths.collection(resource, resource.preferredVersion(), within) + "?"
                + ApiPaths.selectors(labelSelector, fieldSelector);
    }
}
