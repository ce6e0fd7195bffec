package dev.drover.state;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.spi.DialectSet;
import dev.drover.spi.Policy;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The hub's policies, each parsed by its dialect when it is edited. The {@link HubCache} writes it under its own lock,
 * and any thread may read it.
 *
 * <p>Identity is the version here: the map is replaced whenever any policy changes, and a {@link Policy} whenever that
 * policy does. Readers compare both with {@code ==} to tell whether what they have cached is still valid.
 */
final class PolicyCache {
    private final DialectSet dialects;
    private volatile Map<ObjectKey, Policy> all = Map.of();
    private volatile List<Policy> withDependencies = List.of();
    private volatile List<Policy> withRollout = List.of();

    PolicyCache(DialectSet dialects) {
        this.dialects = dialects;
    }

    /** Parses an object if it is a policy, and checks the kinds that it names. The object is null once deleted. */
    void update(ObjectKey key, @Nullable HubObject object, ApiDiscovery servedKinds) {
        dialects.of(key.kind()).ifPresent(dialect -> {
            Map<ObjectKey, Policy> next = new TreeMap<>(all);
            Policy parsed = object == null ? null : dialect.policy(object).checkedAgainst(servedKinds);
            next.compute(key, (same, old) -> parsed);
            withDependencies =
                    next.values().stream().filter(Policy::sendsDependencies).toList();
            withRollout = next.values().stream()
                    .filter(policy ->
                            policy.rollout().isPresent() || !policy.after().isEmpty())
                    .toList();
            all = Collections.unmodifiableMap(next);
        });
    }

    Map<ObjectKey, Policy> all() {
        return all;
    }

    List<Policy> withDependencies() {
        return withDependencies;
    }

    List<Policy> withRollout() {
        return withRollout;
    }
}
