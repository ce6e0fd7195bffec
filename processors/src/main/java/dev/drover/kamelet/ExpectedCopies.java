package dev.drover.kamelet;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.placement.PolicyMatchIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.HubQueries;
import java.util.Collections;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lists the copies that an edge is meant to hold. {@code edge-source} reports these as unreachable if the edge has not
 * answered a list request since the start.
 */
@FunctionalInterface
public interface ExpectedCopies {
    /** A copy, and the API version in which a message names it. */
    record Entry(CopyKey copy, String version) {
        @Override
        public String toString() {
            return copy.toString();
        }
    }

    Stream<Entry> on(String edge);

    /** The copies that the pipeline wants, for a route inside {@code drover run}. */
    static ExpectedCopies wanted(HubQueries hub, CopyQueries copies) {
        return edge -> inPreferredVersion(hub, copies.on(edge, (key, copy) -> copy.isWanted()));
    }

    /**
     * The copies that follow from the policies' rules and saved edges, for an application that runs no pipeline.
     *
     * @param startHubWatches starts the watches that fill the hub cache. It first runs when an edge is asked about
     */
    static ExpectedCopies selected(HubQueries hub, Runnable startHubWatches) {
        PolicyMatchIndex matches = new PolicyMatchIndex(hub);
        return edge -> {
            startHubWatches.run();
            Set<ObjectKey> policies = hub.policies().values().stream()
                    .filter(policy -> !policy.sendsNamespaces()) // Its copies are in Namespaces with other names.
                    .filter(policy -> PreviousPolicies.hasChosen(hub, policy, edge))
                    .map(Policy::key)
                    .collect(Collectors.toSet());
            Predicate<ObjectKey> isSelected = key -> !Collections.disjoint(matches.policiesSelecting(key), policies);
            return inPreferredVersion(hub, hub.keys().filter(isSelected).map(key -> new CopyKey(edge, key)));
        };
    }

    private static Stream<Entry> inPreferredVersion(HubQueries hub, Stream<CopyKey> copies) {
        return copies.flatMap(copy -> hub.discovery().find(copy.object().kind()).stream()
                .map(resource -> new Entry(copy, resource.preferredVersion())));
    }
}
