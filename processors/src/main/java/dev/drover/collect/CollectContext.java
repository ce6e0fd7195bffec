package dev.drover.collect;

import dev.drover.collect.rules.CollectDemand;
import dev.drover.collect.rules.CollectDemand.Standing;
import dev.drover.collect.rules.MirrorFormat;
import dev.drover.collect.rules.MirrorKey;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.delivery.EdgeReaders;
import dev.drover.placement.PlacementIndex;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/**
 * Answers what collecting asks of the engine's caches. Any thread may call it.
 *
 * @param executor continues an exchange after an edge has answered, since an event loop must take no lock here
 * @param isObserving whether Drover runs with {@code --observe}
 */
public record CollectContext(
        PlacementIndex placements,
        EdgeStateQueries edgeStates,
        EdgeReaders readers,
        Executor executor,
        Ticker ticker,
        boolean isObserving) {
    /** The kinds of the hub without whose lists no mirror can be planned. */
    static final List<Kind> HUB_KINDS = List.of(Kind.NAMESPACE, Kind.CONFIG_MAP, Kind.SECRET);

    HubQueries hub() {
        return placements.hub();
    }

    MirrorFormat format() {
        return new MirrorFormat(hub().id());
    }

    /** Whether the cache has every policy, edge and mirror. Until it does, the absence of a rule proves nothing. */
    boolean isHubListed() {
        return Stream.concat(Stream.of(Kind.PROPAGATION, Kind.EDGE), HUB_KINDS.stream())
                .allMatch(kind -> hub().syncState(kind).isComplete());
    }

    /** The edges that policies collect from, or did before their last edit. An edge may come more than once. */
    Stream<String> collectedEdges() {
        return hub().policyIndex().ofAdmins().collecting().stream()
                .flatMap(policy -> placements.decision(policy) instanceof PlacementDecision.Chosen chosen
                        ? chosen.edges().stream()
                        : hub().savedEdges(policy.key()).stream());
    }

    CollectDemand demandOf(String edge) {
        List<CollectDemand.Request> requests = new ArrayList<>();
        for (Policy policy : hub().policyIndex().ofAdmins().collecting()) {
            hub().edge(edge)
                    .flatMap(spec -> standing(policy, spec))
                    .ifPresent(standing -> policy.collectRules()
                            .forEach(rule -> requests.add(new CollectDemand.Request(policy.key(), rule, standing))));
        }
        return new CollectDemand(requests);
    }

    private Optional<Standing> standing(Policy policy, EdgeClusterSpec edge) {
        if (placements.decision(policy) instanceof PlacementDecision.Chosen chosen) {
            return chosen.edges().contains(edge.name()) ? Optional.of(Standing.CHOSEN) : Optional.empty();
        }
        if (hub().savedEdges(policy.key()).contains(edge.name())) {
            return Optional.of(Standing.CHOSEN_BEFORE);
        }
        return policy.mightChoose(edge) ? Optional.of(Standing.POSSIBLE) : Optional.empty();
    }

    EdgeHealth.State healthOf(String edge) {
        return edgeStates.get(edge).health().state();
    }

    /** ConfigMaps and Secrets have the same path on every cluster, so the hub's discovery serves for an edge too. */
    ApiResource resourceOf(Kind kind) {
        return hub().discovery().find(kind).orElseThrow(() -> new DroverException("the hub does not serve " + kind));
    }

    /** The metadata of a mirror in the hub's cache, if it has this hub's label. */
    Optional<HubObject> cachedMirror(MirrorKey key) {
        return hub().get(key.mirror()).filter(format()::isLabelled);
    }

    boolean hasMirror(MirrorKey key) {
        return cachedMirror(key).isPresent();
    }

    Stream<MirrorKey> cachedMirrorsOf(String edge) {
        List<ObjectKey> inNamespace = hub().keysIn(MirrorKey.namespaceOf(edge).name());
        return inNamespace.stream()
                .flatMap(key -> MirrorKey.ofMirror(key).stream())
                .filter(this::hasMirror);
    }
}
