package dev.drover.kamelet;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.spi.Policy;
import dev.drover.state.HubQueries;
import dev.drover.state.Store;
import java.util.Collections;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Drover's copies as an application without a pipeline can tell them: from the policies' rules and saved choices. */
final class SelectedCopies implements ExpectedCopies {
    private final Supplier<Store> followHub;

    /** The supplier starts the watches of the hub that this needs. It is called only once an edge is asked about. */
    SelectedCopies(Supplier<Store> followHub) {
        this.followHub = followHub;
    }

    @Override
    public Stream<Entry> on(String edge) {
        Store store = followHub.get();
        HubQueries hub = store.hubCache();
        Set<ObjectKey> policies = hub.policies().values().stream()
                .filter(policy -> !policy.sendsNamespaces()) // Its copies are in Namespaces with other names.
                .map(Policy::key)
                .filter(policy -> hasChosen(hub, policy, edge))
                .collect(Collectors.toSet());
        return hub.keys()
                .filter(key ->
                        !Collections.disjoint(store.placements().selections().policiesSelecting(key), policies))
                .flatMap(key -> hub.catalog().find(key.kind()).stream()
                        .map(resource -> new Entry(new CopyKey(edge, key), resource.preferredVersion())));
    }

    private static boolean hasChosen(HubQueries hub, ObjectKey policy, String edge) {
        return hub.get(policy)
                .flatMap(object -> hub.dialects().of(policy.kind()).map(dialect -> dialect.savedChoice(object)))
                .filter(edges -> edges.contains(edge))
                .isPresent();
    }
}
