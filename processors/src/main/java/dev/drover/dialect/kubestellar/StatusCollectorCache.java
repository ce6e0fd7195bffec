package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.dialect.kubestellar.cel.CompiledStatusCollector;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Compiles each revision of a KubeStellar StatusCollector once, and remembers which collectors are costly to run. The
 * threads of the status and query queues share it.
 */
final class StatusCollectorCache {
    /** A CombinedStatus is costly above this many steps. A plain collector takes a few dozen for each edge. */
    private static final int COSTLY_STEPS = 100_000;

    private static final int MAX_COSTLY_LISTS = 10_000;

    private record Compiled(String revision, CompiledStatusCollector collector) {}

    private final Map<ObjectKey, Compiled> compiled = new ConcurrentHashMap<>();

    /** Keyed by the revisions of a CombinedStatus's collectors, so that an edited collector is measured again. */
    private final Cache<List<String>, Boolean> costly = Caffeine.newBuilder()
            .maximumSize(MAX_COSTLY_LISTS)
            .executor(Runnable::run)
            .build();

    /** Records the steps that these collectors have just taken for one object. */
    void recordCost(List<String> names, long steps, HubView hub) {
        if (steps > COSTLY_STEPS) {
            costly.put(revisions(names, hub), true);
        }
    }

    /** Whether the current revisions of these collectors have been costly for some object. */
    boolean areCostly(List<String> names, HubView hub) {
        return costly.getIfPresent(revisions(names, hub)) != null;
    }

    private static List<String> revisions(List<String> names, HubView hub) {
        return names.stream()
                .flatMap(name -> hub.get(new ObjectKey(KubeStellarKinds.COLLECTOR, "", name)).stream())
                .map(HubObject::revision)
                .toList();
    }

    /** The compiled collector. Empty if the hub has none of that name, or if it has errors. */
    Optional<CompiledStatusCollector> usable(String name, HubView hub) {
        return find(new ObjectKey(KubeStellarKinds.COLLECTOR, "", name), hub)
                .map(this::compile)
                .filter(collector -> collector.errors().isEmpty());
    }

    /** Reads a StatusCollector, and drops its compiled form if the hub has lost it. */
    private Optional<HubObject> find(ObjectKey key, HubView hub) {
        Optional<HubObject> object = hub.get(key);
        if (object.isEmpty()) {
            compiled.remove(key);
        }
        return object;
    }

    private CompiledStatusCollector compile(HubObject object) {
        Compiled cached = compiled.get(object.key());
        if (cached == null || !cached.revision().equals(object.revision())) {
            String name = object.key().name();
            cached = new Compiled(object.revision(), CompiledStatusCollector.of(name, object.at("/spec")));
            compiled.put(object.key(), cached);
        }
        return cached.collector();
    }

    HubWrite nextWrite(ObjectKey key, HubView hub) {
        HubObject object = find(key, hub).orElse(null);
        if (object == null) {
            return new HubWrite.None();
        }
        ObjectNode status = Json.object().put("observedGeneration", object.generation());
        List<String> errors = compile(object).errors();
        errors.forEach(error -> status.withArrayProperty("errors").add(error));
        return HubWrite.Status.unlessStored(object, CanonicalJson.of(status), List.of());
    }
}
