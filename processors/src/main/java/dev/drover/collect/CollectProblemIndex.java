package dev.drover.collect;

import dev.drover.collect.rules.CollectProblems;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.spi.CollectRule;
import dev.drover.spi.Policy;
import dev.drover.state.HubQueries;
import dev.drover.status.rules.TopProblems;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Holds the problems of collecting, by edge and policy, for the policies' status. An edge's exchange on
 * {@code work:collections} writes its entry, and any thread may read.
 */
public final class CollectProblemIndex {
    private final HubQueries hub;
    private final Map<String, Map<ObjectKey, List<ProblemEntry>>> byEdge = new ConcurrentHashMap<>();

    public CollectProblemIndex(HubQueries hub) {
        this.hub = hub;
    }

    boolean has(String edge) {
        return byEdge.containsKey(edge);
    }

    /** Replaces an edge's problems, and returns the policies whose status changes with that. */
    List<ObjectKey> put(String edge, Map<ObjectKey, List<ProblemEntry>> problems) {
        Map<ObjectKey, List<ProblemEntry>> before = byEdge.getOrDefault(edge, Map.of());
        byEdge.compute(edge, (same, old) -> problems.isEmpty() ? null : Map.copyOf(problems));
        return problems.keySet().stream()
                .filter(policy -> !problems.getOrDefault(policy, List.of()).equals(before.get(policy)))
                .toList();
    }

    /**
     * A policy's problems on its chosen edges. Those of an edge that has not reported since the start are the ones in
     * the stored status, so that a restart does not take them away and put them back.
     */
    public Stream<ProblemEntry> of(Policy policy, HubObject stored, Set<String> edges) {
        if (policy.collectRules().isEmpty() || edges.isEmpty()) {
            return Stream.empty();
        }
        Stream<ProblemEntry> reported = edges.stream()
                .flatMap(edge -> byEdge.getOrDefault(edge, Map.of()).getOrDefault(policy.key(), List.of()).stream());
        Stream<ProblemEntry> earlier = TopProblems.readFrom(stored.status().tree()).stream()
                .filter(entry -> CollectProblems.isOne(entry) && edges.contains(entry.edge()) && !has(entry.edge()));
        return Stream.of(
                        reported,
                        earlier,
                        ofWholePolicy(policy, edges.iterator().next()))
                .flatMap(each -> each);
    }

    /** These hold on every edge alike. A problem needs an edge, so they take the policy's first. */
    private Stream<ProblemEntry> ofWholePolicy(Policy policy, String firstEdge) {
        Stream<ProblemEntry> reserved = policy.collectRules().stream()
                .flatMap(rule -> rule.namespaces().stream())
                .filter(CollectRule::isReserved)
                .map(name -> new ProblemEntry(
                        firstEdge, ObjectKey.ofNamespace(name).toString(), CollectProblems.RESERVED_NAMESPACE));
        Stream<ProblemEntry> unlisted = CollectContext.HUB_KINDS.stream()
                .flatMap(kind -> Stream.ofNullable(hub.syncState(kind).problem()))
                .map(cause -> CollectProblems.of(ProblemReason.HELD, cause.message()))
                .map(problem -> new ProblemEntry(firstEdge, policy.key().toString(), problem));
        return Stream.concat(reserved, unlisted);
    }
}
