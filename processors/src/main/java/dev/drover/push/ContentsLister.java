package dev.drover.push;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.CascadeCheck;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.http.KubeClient;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** Lists all that a Namespace or a CRD holds on an edge. Anything short of a complete listing is doubt. */
final class ContentsLister {
    /** Few enough to spare a small edge; enough that a survey over a slow link ends before its permit does. */
    private static final int AT_ONCE = 6;

    private ContentsLister() {}

    static CompletableFuture<RequestOutcome> survey(KubeClient server, ObjectKey container, String hubId) {
        return DiscoveryClient.whole(server)
                .thenCompose(discovery -> list(server, discovery, container, hubId))
                .exceptionally(failure -> new RequestOutcome.Refused(
                        new Problem(
                                ClientExceptions.code(failure) == 403 ? ProblemReason.FORBIDDEN : ProblemReason.HELD,
                                "it stays, because what it holds cannot be listed: "
                                        + ClientExceptions.describe(failure)),
                        List.of()));
    }

    private static CompletableFuture<RequestOutcome> list(
            KubeClient server, ApiDiscovery discovery, ObjectKey container, String hubId) {
        boolean isNamespace = container.is(Kind.NAMESPACE);
        List<ApiResource> resources = discovery.resources().values().stream()
                .filter(resource -> isNamespace
                        ? resource.isNamespaced() && CascadeCheck.counts(resource.kind())
                        : resource.definition().equals(container))
                .toList();
        if (resources.isEmpty()) {
            throw new DroverException("the edge does not serve its kind");
        }
        Collection<CascadeCheck.Item> items = new ConcurrentLinkedQueue<>();
        Function<ApiResource, CompletableFuture<Void>> judge = resource -> server.list(
                        resource, isNamespace ? container.name() : "")
                .thenAccept(objects -> objects.forEach(object ->
                        CascadeCheck.judge(container, object, discovery, hubId).ifPresent(items::add)));
        CompletableFuture<Void> listed = CompletableFuture.completedFuture(null);
        for (int from = 0; from < resources.size(); from += AT_ONCE) {
            List<ApiResource> batch = resources.subList(from, Math.min(from + AT_ONCE, resources.size()));
            listed = listed.thenCompose(previous -> isDecided(items)
                    ? CompletableFuture.completedFuture(null)
                    : CompletableFuture.allOf(batch.stream().map(judge).toArray(CompletableFuture<?>[]::new)));
        }
        return listed.thenApply(done -> {
            if (isNamespace && !discovery.failedGroups().isEmpty() && !isDecided(items)) {
                throw new DroverException("the API groups " + MessageText.few(new TreeSet<>(discovery.failedGroups()))
                        + " are unavailable");
            }
            return new RequestOutcome.Surveyed(List.copyOf(items));
        });
    }

    /** One object that stays settles it, whatever else there is. */
    private static boolean isDecided(Collection<CascadeCheck.Item> items) {
        return items.stream().anyMatch(item -> item.fate() == CascadeCheck.Fate.STAYS);
    }
}
