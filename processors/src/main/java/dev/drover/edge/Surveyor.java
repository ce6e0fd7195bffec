package dev.drover.edge;

import dev.drover.kube.ApiServer;
import dev.drover.kube.Discovery;
import dev.drover.kube.Failures;
import dev.drover.model.Catalog;
import dev.drover.model.DroverException;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Resource;
import dev.drover.model.Text;
import dev.drover.plan.Contents;
import dev.drover.plan.Outcome;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** Lists all that a Namespace or a CRD holds on an edge. Anything short of a complete listing is doubt. */
final class Surveyor {
    /** Few enough to spare a small edge; enough that a survey over a slow link ends before its permit does. */
    private static final int AT_ONCE = 6;

    private Surveyor() {}

    static CompletableFuture<Outcome> survey(ApiServer server, ObjectKey container, String hubId) {
        return Discovery.whole(server)
                .thenCompose(catalog -> list(server, catalog, container, hubId))
                .exceptionally(failure -> new Outcome.Refused(
                        new Problem(
                                Failures.code(failure) == 403 ? Reason.FORBIDDEN : Reason.HELD,
                                "it stays, because what it holds cannot be listed: " + Failures.describe(failure)),
                        List.of()));
    }

    private static CompletableFuture<Outcome> list(
            ApiServer server, Catalog catalog, ObjectKey container, String hubId) {
        boolean isNamespace = container.is(Kind.NAMESPACE);
        List<Resource> resources = catalog.resources().values().stream()
                .filter(resource -> isNamespace
                        ? resource.isNamespaced() && Contents.counts(resource.kind())
                        : resource.definition().equals(container))
                .toList();
        if (resources.isEmpty()) {
            throw new DroverException("the edge does not serve its kind");
        }
        Collection<Contents.Item> items = new ConcurrentLinkedQueue<>();
        Function<Resource, CompletableFuture<Void>> judge = resource -> server.list(
                        resource, isNamespace ? container.name() : "")
                .thenAccept(objects -> objects.forEach(object ->
                        Contents.judge(container, object, catalog, hubId).ifPresent(items::add)));
        CompletableFuture<Void> listed = CompletableFuture.completedFuture(null);
        for (int from = 0; from < resources.size(); from += AT_ONCE) {
            List<Resource> batch = resources.subList(from, Math.min(from + AT_ONCE, resources.size()));
            listed = listed.thenCompose(previous -> isDecided(items)
                    ? CompletableFuture.completedFuture(null)
                    : CompletableFuture.allOf(batch.stream().map(judge).toArray(CompletableFuture<?>[]::new)));
        }
        return listed.thenApply(done -> {
            if (isNamespace && !catalog.failedGroups().isEmpty() && !isDecided(items)) {
                throw new DroverException(
                        "the API groups " + Text.few(new TreeSet<>(catalog.failedGroups())) + " are unavailable");
            }
            return new Outcome.Surveyed(List.copyOf(items));
        });
    }

    /** One object that stays settles it, whatever else there is. */
    private static boolean isDecided(Collection<Contents.Item> items) {
        return items.stream().anyMatch(item -> item.fate() == Contents.Fate.STAYS);
    }
}
